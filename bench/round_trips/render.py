"""Renders the texts of the round trips, for score.py.

    bench/round_trips/render.py FOLDER [--texts second|third]
        [libreoffice] [chromium] [pdflatex] [office]

Each file is FOLDER/files/TEXT.LAYOUT.PROGRAM.EXTENSION. packages.txt and requirements.txt list
what it needs.
"""

import argparse
import base64
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from samples import HYPHENATED, Sample, samples
from selenium import webdriver
from sources import flat_odt, latex, web_page


def convert(documents: dict[str, str], extension: str, out: Path) -> None:
    """Converts flat ODT files, given by name, in one run of LibreOffice."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{name}.fodt") for name in documents]
        for path, markup in zip(paths, documents.values(), strict=True):
            path.write_text(markup, encoding="utf8")
        profile = f"-env:UserInstallation=file://{scratch}/profile"
        subprocess.run(
            ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", out, *paths],
            check=True,
            stdout=subprocess.DEVNULL,
        )


def libreoffice(chosen: Sequence[Sample], out: Path) -> None:
    convert({f"{sample.name}.libreoffice": flat_odt(sample) for sample in chosen}, "pdf", out)


def office(chosen: Sequence[Sample], out: Path) -> None:
    # These formats record a layout and do not carry it out, so fewer languages need all of them.
    kept = [s for s in chosen if s.language in ("en", "ar", "zh") or s.layout == "footnotes"]
    for extension in ("docx", "odt", "rtf", "doc"):
        convert({f"{sample.name}.office": flat_odt(sample) for sample in kept}, extension, out)


def chromium(chosen: Sequence[Sample], out: Path) -> None:
    options = webdriver.ChromeOptions()
    for argument in ("--headless", "--no-sandbox"):
        options.add_argument(argument)
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as browser, tempfile.TemporaryDirectory() as scratch:
        for sample in chosen:
            page = Path(scratch, f"{sample.name}.html")
            page.write_text(web_page(sample), encoding="utf8")
            browser.get(page.as_uri())
            printed = browser.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})
            (out / f"{sample.name}.chromium.pdf").write_bytes(base64.b64decode(printed["data"]))


def pdflatex(chosen: Sequence[Sample], out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for sample in (sample for sample in chosen if sample.language in HYPHENATED):
            Path(scratch, "paper.tex").write_text(latex(sample), encoding="utf8")
            command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
            done = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
            if done.returncode != 0:
                raise SystemExit(f"{sample.name}: {done.stdout[-1000:]}")
            shutil.move(Path(scratch, "paper.pdf"), out / f"{sample.name}.pdflatex.pdf")
            Path(scratch, "paper.aux").unlink()


def main() -> None:
    programs = {each.__name__: each for each in (libreoffice, chromium, pdflatex, office)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("programs", nargs="*", default=list(programs))
    parser.add_argument("--texts", choices=("second", "third"), help="in place of the first")
    arguments = parser.parse_intermixed_args()
    out = arguments.folder.resolve() / "files"
    out.mkdir(parents=True, exist_ok=True)
    for name in arguments.programs:
        programs[name](samples(f"-{arguments.texts}" if arguments.texts else ""), out)


if __name__ == "__main__":
    main()
