"""Times `check` on a large class with an index, and `compare` on two books.

    bench/check.py ESSAYS.jsonl ARCHIVE.jsonl...

The class is the longest essays of the first corpus. Every tenth is given a paragraph of an
archived document, and the run fails unless those are found. The books are made of the archive.
"""

import argparse
import itertools
import json
import random
import tempfile
from pathlib import Path

from harness import NEARKIN, measure, read_texts, run, write_texts

PLANTED_WORDS = 60
BOOK_WORDS = 500_000


def write_class(folder: Path, essays: list[str], archive: list[str]) -> set[str]:
    """Returns the files that copy from the archive."""
    chance = random.Random(1)
    long_enough = [text for text in archive if len(text.split()) > 2 * PLANTED_WORDS]
    planted = set()
    folder.mkdir()
    for number, essay in enumerate(essays):
        path = folder / f"{number}.txt"
        if number % 10 == 0:
            words = chance.choice(long_enough).split()
            start = chance.randrange(len(words) - PLANTED_WORDS)
            essay += "\n\n" + " ".join(words[start : start + PLANTED_WORDS])
            planted.add(str(path))
        path.write_text(essay, encoding="utf8")
    return planted


def time_check(scratch: Path, essays: list[str], archive: list[str]) -> None:
    records = write_texts(scratch / "archive.jsonl", archive)
    run([NEARKIN, "index", scratch / "index", records])
    planted = write_class(scratch / "class", essays, archive)

    command = [NEARKIN, "check", scratch / "class", "--index", scratch / "index", "--json"]
    run(command, scratch / "result.jsonl")
    rows = map(json.loads, (scratch / "result.jsonl").read_bytes().splitlines())
    found = {row["id"] for row in rows if any(s["origin"] == "index" for s in row["sources"])}
    if planted - found:
        raise SystemExit(f"planted passages were missed in {sorted(planted - found)}")
    cost = measure([*command, "--report", scratch / "report.html"])
    words = sum(len(essay.split()) for essay in essays)
    print(
        f"check: {len(essays):,} essays ({words:,} words) against each other and {len(archive):,} "
        f"documents ({records.stat().st_size / 1e6:.0f} MB), with the report: "
        f"{cost.seconds:.2f} s, {cost.peak_mib:.0f} MiB"
    )


def time_books(scratch: Path, archive: list[str]) -> None:
    all_words = (word for text in archive for word in text.split())
    words = list(itertools.islice(all_words, 2 * BOOK_WORDS))
    first, second = words[: len(words) // 2], words[len(words) // 2 :]
    repeated = first[:40] * (len(first) // 40)
    books = {
        "different": (first, second),
        "every sixth word changed": (
            first,
            ["x" if i % 6 == 0 else w for i, w in enumerate(first)],
        ),
        "one paragraph repeated": (repeated, ["Preface", *repeated]),
    }
    paths = scratch / "a.txt", scratch / "b.txt"
    for name, pair in books.items():
        for path, book in zip(paths, pair, strict=True):
            path.write_text(" ".join(book), encoding="utf8")
        cost = measure([NEARKIN, "compare", *paths, "--json"])
        print(
            f"compare: two books of {len(first):,} words, {name}: "
            f"{cost.seconds:.2f} s, {cost.peak_mib:.0f} MiB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("essays", type=Path)
    parser.add_argument("archive", type=Path, nargs="+")
    parser.add_argument("--class-size", type=int, default=1000)
    parser.add_argument("--documents", type=int, default=20_000)
    arguments = parser.parse_args()

    essays = sorted(read_texts(arguments.essays), key=len, reverse=True)[: arguments.class_size]
    texts = (text for path in arguments.archive for text in read_texts(path) if text.strip())
    archive = list(itertools.islice(texts, arguments.documents))
    with tempfile.TemporaryDirectory() as scratch:
        time_check(Path(scratch), essays, archive)
        time_books(Path(scratch), archive)


if __name__ == "__main__":
    main()
