"""Near-duplicate documents and copied passages, exactly verified.

Keyword options are those of the `nearkin` command, with underscores for dashes.
"""

from nearkin import _native
from nearkin._corpus import Cut, Duplicates, Removal, Trimmed, dedup, pairs, signatures, trim, tune
from nearkin._documents import Documents
from nearkin._essays import check, compare
from nearkin._index import Added, Batch, Index, Listed, Match
from nearkin._messages import InputWarning
from nearkin._model import install_model, model_info

__version__: str = _native.version

__all__ = [
    "Added",
    "Batch",
    "Cut",
    "Documents",
    "Duplicates",
    "Index",
    "InputWarning",
    "Listed",
    "Match",
    "Removal",
    "Trimmed",
    "check",
    "compare",
    "dedup",
    "install_model",
    "model_info",
    "pairs",
    "signatures",
    "trim",
    "tune",
]
