"""The model that compares texts by meaning."""

from typing import Any

from nearkin import _native
from nearkin._options import Path


def install_model(model: Path | None = None) -> dict[str, Any]:
    """Downloads the default model (223 MB), unless it is there, and returns `model_info()`.

    It goes into the folder `model`, or else `NEARKIN_MODEL`, or else the user's data folder.
    """
    return _native.run("model", {"action": "install", "model": model}, None)[0]


def model_info(model: Path | None = None) -> dict[str, Any]:
    """The fields of `nearkin model show --json`. `installed` says whether there is a model."""
    return _native.run("model", {"action": "show", "model": model}, None)[0]
