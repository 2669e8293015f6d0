"""A new server with its administrator signed in, for bench/app.py and scripts/pictures.py."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from browser import ENTER, TAB, Browser, running

ROOT = Path(__file__).resolve().parent.parent
NEARKIN = Path(os.environ.get("NEARKIN", ROOT / "build" / "nearkin")).resolve()


@contextlib.contextmanager
def signed_in(page: Browser) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(NEARKIN), "serve", f"{folder}/school", "--port", "0"]
        with running(command, Path(folder, "log"), r"(http\S+#welcome/\w+)\W") as link:
            page.open(link)
            page.wait("form")
            page.press("Sample Teacher", TAB, "teacher", TAB, os.urandom(8).hex(), ENTER)
            page.wait("h1", "Courses")
            yield


def create(page: Browser, button: str, name: str) -> None:
    """Makes a course or an assignment, and opens it."""
    page.click("button", button)
    page.press(name, ENTER)
    page.wait("h1", name)
