"""Prints the texts, scans and photographs them in simulation, and checks each against its text.

    bench/round_trips/scans.py FOLDER [--only GLOB] [-- OPTIONS OF CHECK]

Every file is wholly copied, so the right score is 100%. The files stay in FOLDER/scans.
"""

import argparse
import io
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter
from render import convert
from samples import LANGUAGES, Sample
from sources import flat_odt

sys.path.append(str(Path(__file__).resolve().parent.parent))
from harness import NEARKIN

ENGLISH = ("en", "en-bees", "en-clocks")
EXIF_ORIENTATION = 0x112


def printed(pdf: Path, dpi: int) -> Image.Image:
    """Each text fits one page of A4."""
    command = ["pdftoppm", "-gray", "-singlefile", "-r", str(dpi), str(pdf)]
    return Image.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))


def worn(page: Image.Image, blur: float, noise: float) -> Image.Image:
    grain = Image.frombytes("L", page.size, random.Random(1).randbytes(page.width * page.height))
    return Image.blend(page.filter(ImageFilter.GaussianBlur(blur)), grain, noise)


def scanned(pdf: Path, dpi: int = 200, degrees: float = 1.5, blur: float = 0.6) -> Image.Image:
    page = printed(pdf, dpi).rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)
    return worn(page, blur, 0.1)


def photographed(pdf: Path) -> Image.Image:
    """On a dark table, tilted, in perspective, and with one side in shadow."""
    page = printed(pdf, 250)
    width, height = page.size
    corners = (-260, -120, -60, height + 200, width + 160, height + 60, width + 330, -260)
    page = page.transform(
        page.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=50
    )
    light = Image.linear_gradient("L").rotate(90).resize(page.size).point(lambda v: 90 + v * 0.6)
    return worn(ImageChops.multiply(page, light), 1.0, 0.05)


def save_photograph(pdf: Path, path: Path) -> None:
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 6
    photographed(pdf).rotate(90, expand=True).save(path, exif=exif, quality=80)


def save_scan(**how: float) -> Callable[[Path, Path], None]:
    turn, dpi = how.pop("turn", 0), int(how.pop("dpi", 200))
    return lambda pdf, path: (
        scanned(pdf, dpi, **how).rotate(turn, expand=True).save(path, resolution=dpi, quality=75)
    )


KINDS: dict[str, Callable[[Path, Path], None]] = {
    "200-dpi.pdf": save_scan(),
    "upside-down.pdf": save_scan(turn=180),
    "sideways.pdf": save_scan(turn=270),
    "skewed.jpg": save_scan(degrees=-7),
    "100-dpi.pdf": save_scan(dpi=100),
    "blurred.pdf": save_scan(blur=2.2),
    "very-blurred.pdf": save_scan(blur=2.7),
    "photograph.jpg": save_photograph,
    "screenshot.png": lambda pdf, path: printed(pdf, 96).save(path),
    "dark-screenshot.png": lambda pdf, path: ImageChops.invert(printed(pdf, 120)).save(path),
    "bilevel.tif": lambda pdf, path: (
        scanned(pdf).point(lambda v: 255 * (v > 160), "1").save(path, compression="group4")
    ),
}


def render(folder: Path) -> None:
    texts = dict.fromkeys((*ENGLISH, *LANGUAGES))
    paper = ("210mm", "297mm")
    convert({text: flat_odt(Sample(text, "plain"), paper) for text in texts}, "pdf", folder.parent)
    folder.mkdir()
    for text in texts:
        original = folder.parent / f"{text}.pdf"
        original.with_suffix(".txt").write_text(Sample(text, "plain").right_readings()[0], "utf8")
        for kind, save in KINDS.items():
            if text in ENGLISH or kind == "200-dpi.pdf":
                save(original, folder / f"{text}.{kind}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*")
    parser.add_argument("options", nargs="*")
    arguments = parser.parse_intermixed_args()
    folder = arguments.folder.resolve() / "scans" / "files"
    if not folder.exists():
        render(folder)
    files = sorted(folder.glob(arguments.only))
    sources = [f"--sources={path}" for path in folder.parent.glob("*.txt")]
    command: list[str | Path] = [
        NEARKIN,
        "check",
        "--no-peers",
        "--json",
        *sources,
        *arguments.options,
        *files,
    ]
    started = time.perf_counter()
    lines = subprocess.run(command, capture_output=True, encoding="utf8").stdout.split("\n")[:-1]
    print(f"{len(files)} pages in {time.perf_counter() - started:.1f} s\n")
    print("| File | Status | Score | Jaccard | Flags |\n|---|---|---|---|---|")
    for row in map(json.loads, lines):
        jaccard = max((source["jaccard"] for source in row["sources"]), default=0)
        flags = " ".join(flag["kind"] for flag in row["flags"])
        name, score = Path(row["id"]).name, row["score"] or 0
        print(f"| {name} | {row['status']} | {score:.1%} | {jaccard:.2f} | {flags} |")


if __name__ == "__main__":
    main()
