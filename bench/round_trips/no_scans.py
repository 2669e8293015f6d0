"""Times `check` on classes that have no scans, to show what looking for them costs.

    bench/round_trips/no_scans.py FOLDER PROGRAM...

Each class has 30 essays of 1,500 words. An illustrated essay has its own chart and photograph.
"""

import argparse
import io
import random
import resource
import subprocess
import zipfile
from pathlib import Path

import pymupdf
from PIL import Image, ImageDraw
from samples import Sample

ESSAYS, PAGES, WORDS_A_PAGE = 30, 3, 500


def encoded(image: Image.Image, kind: str) -> bytes:
    out = io.BytesIO()
    image.save(out, kind)
    return out.getvalue()


def pictures(chance: random.Random) -> list[bytes]:
    chart = Image.new("RGB", (1200, 800), "white")
    pen = ImageDraw.Draw(chart)
    for left in range(100, 1100, 100):
        pen.rectangle((left, chance.randrange(100, 700), left + 60, 720), fill="navy")
        pen.text((left, 730), f"Isle {left}", fill="black", font_size=18)
    blots = Image.frombytes("RGB", (80, 60), chance.randbytes(80 * 60 * 3))
    return [encoded(chart, "PNG"), encoded(blots.resize((2000, 1500)), "JPEG")]


def save_docx(pages: list[str], images: list[bytes], path: Path) -> None:
    runs = [f"<w:t>{page}</w:t>" for page in pages]
    runs += [f'<a:blip r:embed="{i}"/>' for i in range(len(images))]
    body = "".join(f"<w:p><w:r>{run}</w:r></w:p>" for run in runs)
    links = "".join(f'<r Id="{i}" Target="media/{i}"/>' for i in range(len(images)))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f"<w:document><w:body>{body}</w:body></w:document>")
        archive.writestr("word/_rels/document.xml.rels", f"<x>{links}</x>")
        for i, image in enumerate(images):
            archive.writestr(f"word/media/{i}", image)


def save_pdf(pages: list[str], images: list[bytes], path: Path) -> None:
    document = pymupdf.open()
    for i, text in enumerate(pages):
        page = document.new_page()
        page.insert_textbox((72, 72, 523, 560), text, fontsize=9)
        if i < len(images):
            page.insert_image((150, 570, 450, 770), stream=images[i])
    document.save(path, deflate=True)


def make_class(folder: Path, extension: str, illustrated: bool) -> None:
    chance = random.Random(1)
    words = [word for word in Sample("en", "plain").right_readings()[0].split() if word.isalpha()]
    save = save_pdf if extension == "pdf" else save_docx
    folder.mkdir(parents=True)
    for i in range(ESSAYS):
        pages = [" ".join(chance.choices(words, k=WORDS_A_PAGE)) for _ in range(PAGES)]
        save(pages, pictures(chance) if illustrated else [], folder / f"essay-{i}.{extension}")


def processor_seconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("programs", nargs="+")
    arguments = parser.parse_args()
    print("Seconds of processor time, the least of three runs, for", *arguments.programs)
    for name in ("plain-docx", "illustrated-docx", "plain-pdf", "illustrated-pdf"):
        folder = arguments.folder / "no-scans" / name
        if not folder.exists():
            make_class(folder, name.split("-")[1], name.startswith("illustrated"))
        least = [
            min(processor_seconds([program, "check", folder]) for _ in range(3))
            for program in arguments.programs
        ]
        print(f"{name:18}", *(f"{seconds:6.2f}" for seconds in least))


if __name__ == "__main__":
    main()
