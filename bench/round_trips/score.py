"""Compares what nearkin and three other programs read in the files of render.py with their texts.

    bench/round_trips/score.py FOLDER [--only GLOB] [--ocr] [--misses] [--time]

The measure is the Jaccard of 5-word shingles, by `nearkin compare`. What each program read is left
in FOLDER/read, where that of the other programs is used again.
"""

import argparse
import json
import logging
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import pymupdf
from pdfminer.high_level import extract_text
from samples import Sample

sys.path.append(str(Path(__file__).resolve().parent.parent))
from harness import NEARKIN


def output(*command: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf8")


PEERS: dict[str, Callable[[Path], str]] = {
    "pdftotext": lambda path: output("pdftotext", path, "-").stdout,
    "PyMuPDF": lambda path: "\n".join(page.get_text() for page in pymupdf.open(path)),
    "pdfminer.six": extract_text,
}


def read_with_nearkin(files: Sequence[Path], out: Path, options: Sequence[str]) -> set[Path]:
    """Returns the files that it calls partial or unread."""
    with tempfile.TemporaryDirectory() as scratch:
        problems = output(NEARKIN, "index", f"{scratch}/index", *files, *options).stderr
        lines = output(NEARKIN, "export", f"{scratch}/index").stdout.split("\n")[:-1]
    texts = {Path(row["id"]).name: row["text"] for row in map(json.loads, lines)}
    for path in files:
        (out / f"{path.name}.txt").write_text(texts.get(path.name, ""), encoding="utf8")
    return {path for path in files if f"{path}: " in problems}


def jaccards(files: Sequence[Path], read: Path) -> dict[Path, float]:
    best = dict.fromkeys(files, 0.0)
    by_reading = {str(read / f"{path.name}.txt"): path for path in files}
    with tempfile.TemporaryDirectory() as scratch:
        pairs = []
        for reading, path in by_reading.items():
            for number, text in enumerate(Sample(*path.name.split(".")[:2]).right_readings()):
                truth = Path(scratch, f"{path.name}.{number}.txt")
                truth.write_text(text, encoding="utf8")
                pairs.append(f"{reading}\t{truth}\n")
        Path(scratch, "pairs").write_text("".join(pairs), encoding="utf8")
        compared = output(NEARKIN, "compare", "--pairs", f"{scratch}/pairs", "--json").stdout
    for row in map(json.loads, compared.split("\n")[:-1]):
        path = by_reading[row["a"]]
        best[path] = max(best[path], row["jaccard"])
    return best


def print_table(scores: dict[str, dict[Path, float]], marked: set[Path]) -> None:
    groups = defaultdict(list)
    for path in scores["nearkin"]:
        text, layout, program, extension = path.name.split(".")
        keys = [(0, "All PDF"), (1, program), (2, layout), (3, text)]
        for key in keys if extension == "pdf" else [(4, extension.upper())]:
            groups[key].append(path)
    print("Share of files at 0.98 or more (mean Jaccard)\n")
    print("| Files | Count |", " | ".join(scores), "|\n|---|---|" + "---|" * len(scores))
    for (_, name), paths in sorted(groups.items()):
        columns = ([tool[path] for path in paths if path in tool] for tool in scores.values())
        cells = (
            f"{statistics.mean(j >= 0.98 for j in c):.1%} ({statistics.mean(c):.3f})" if c else ""
            for c in columns
        )
        print(f"| {name} | {len(paths)} |", " | ".join(cells), "|")
    silent = (
        sum(j < 0.9 and not (name == "nearkin" and path in marked) for path, j in tool.items())
        for name, tool in scores.items()
    )
    print("| Below 0.9 without a word | |", " | ".join(map(str, silent)), "|")
    print(f"\nnearkin calls {len(marked)} partial or unread.")


def processor_seconds(commands: Sequence[Sequence[object]]) -> float:
    """The least of three runs, with the time of the commands' own children."""

    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        for command in commands:
            output(*command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(3))


def print_times(pdfs: Sequence[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        book = Path(scratch, "book.pdf")
        output("pdfunite", *pdfs, book)
        for name, files in ((f"{len(pdfs)} files", pdfs), ("The same as one file", [book])):
            ours = processor_seconds([[NEARKIN, "stats", "--threads", 1, *files]])
            theirs = processor_seconds([["pdftotext", path, "-"] for path in files])
            print(f"{name}: nearkin {ours:.2f} s, pdftotext {theirs:.2f} s; {ours / theirs:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*", help="such as 'ar.*.pdf'")
    parser.add_argument("--ocr", action="store_true", help="let nearkin use OCR")
    parser.add_argument("--misses", action="store_true", help="list nearkin's files below 0.98")
    parser.add_argument("--time", action="store_true", help="also time nearkin and pdftotext")
    parser.add_argument("--read", type=Path, help="where to leave what nearkin read")
    arguments = parser.parse_args()
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    folder = arguments.folder.resolve()
    files = sorted((folder / "files").glob(arguments.only))
    pdfs = [path for path in files if path.suffix == ".pdf"]

    read = (arguments.read or folder / "read" / "nearkin").resolve()
    read.mkdir(parents=True, exist_ok=True)
    marked = read_with_nearkin(files, read, ["--ocr"] if arguments.ocr else [])
    scores = {"nearkin": jaccards(files, read)}
    for name, reader in PEERS.items():
        read = folder / "read" / name
        read.mkdir(parents=True, exist_ok=True)
        for path in pdfs:
            kept = read / f"{path.name}.txt"
            if not kept.exists() or kept.stat().st_mtime < path.stat().st_mtime:
                kept.write_text(reader(path), encoding="utf8", errors="replace")
        scores[name] = jaccards(pdfs, read)
    print_table(scores, marked)
    for path, jaccard in scores["nearkin"].items():
        if arguments.misses and jaccard < 0.98:
            print(f"{jaccard:.3f} {path.name}{' (partial)' if path in marked else ''}")
    if arguments.time:
        print_times(pdfs)


if __name__ == "__main__":
    main()
