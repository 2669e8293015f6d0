"""Takes the pictures of docs/teachers.md from the sample class. It needs Chromium and Pillow."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image

import browser
from application import ROOT, create, signed_in

FOLDER = ROOT / "docs" / "pictures"


def save(page: browser.Browser, name: str, height: int = 800) -> None:
    page.act("pointer", [{"type": "pointerMove", "x": 0, "y": 0}])
    page.script("() => document.querySelectorAll('.toast').forEach((toast) => toast.remove())")
    picture = Image.open(io.BytesIO(page.picture())).convert("RGB")
    picture = picture.crop((0, 0, picture.width, height))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        FOLDER / f"{name}.png", optimize=True
    )


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        browser.start("chromium", 1200, 1000) as page,
        signed_in(page),
    ):
        create(page, "Create a course", "English 10")
        create(page, "New assignment", "The Keeper of Gull Island")
        essays = shutil.make_archive(f"{scratch}/class", "zip", ROOT / "data/class")
        page.choose("#choose-essays", Path(essays))
        page.choose("#choose-template", ROOT / "data/template.txt")
        page.choose("#choose-readings", ROOT / "data/sources/the-keeper-of-gull-island.txt")
        page.choose("#choose-sources", ROOT / "data/sources/study-guide.txt")
        page.resize(1200, 1060)
        save(page, "upload", 1060)
        page.resize(1200, 800)
        page.click("#send")
        page.wait("#class")
        save(page, "class")
        page.click("#class a", "study-guide")
        page.wait("#source-name")
        page.script("() => scrollTo(0, 0)")
        save(page, "reading")
        page.click("#home")
        page.click(".tabs a", "Who wrote what")
        page.click(".listing summary")
        save(page, "who-wrote-what", 600)


if __name__ == "__main__":
    main()
