"""Times `check --meaning` on a class of 300 essays of 500 words, alone and against an archive.

    bench/leads_speed.py DATA ARCHIVE

DATA holds essays.jsonl and news.jsonl, whose texts are joined and cut into pieces of 500 words. The
archive has the essays that are not in the class, and is filled up to 20,000 with news. It is made
in the folder ARCHIVE unless that exists, which takes some minutes.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import NEARKIN, Command, read_texts, run, write_texts

WORDS, CLASS, ARCHIVE = 500, 300, 20_000


def recut(texts: Iterable[str]) -> Iterator[str]:
    words: list[str] = []
    for text in texts:
        words += f"{text}\n".split(" ")
        while len(words) >= WORDS:
            yield " ".join(words[:WORDS])
            del words[:WORDS]


def show(name: str, command: Command) -> None:
    cost = run(command, quiet=True)
    used = cost.processor_seconds
    print(f"| {name} | {cost.seconds:.1f} s | {used:.1f} s | {cost.peak_mib:.0f} MiB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("archive", type=Path)
    arguments = parser.parse_args()
    essays = list(recut(read_texts(arguments.data / "essays.jsonl")))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["XDG_CACHE_HOME"] = str(cache := scratch / "cache")
        if not arguments.archive.exists():
            news = read_texts(arguments.data / "news.jsonl")
            earlier = itertools.chain(essays[CLASS + 1 :], recut(news))
            texts = write_texts(scratch / "earlier.jsonl", itertools.islice(earlier, ARCHIVE))
            run([NEARKIN, "index", arguments.archive, texts, "--meaning"])

        first = write_texts(scratch / "class.jsonl", essays[:CLASS], "class-")
        late = write_texts(scratch / "late.jsonl", [essays[CLASS]], "late-")
        check, archive = [NEARKIN, "check", first, "--json"], ["--index", arguments.archive]
        print("| Check | Time | Processor time | Memory |\n|---|---|---|---|")
        show("By words", check)
        show("By words, with the archive", [*check, *archive])
        show("With `--meaning`", [*check, "--meaning"])
        show("Again, with one more essay", [*check, late, "--meaning"])
        show("Again, with the archive", [*check, "--meaning", *archive])
        shutil.rmtree(cache)
        show("For the first time, with the archive", [*check, "--meaning", *archive])
        recall = NEARKIN.parent / "bench" / "near_sentences"
        subprocess.run([recall, arguments.archive, first], check=True)


if __name__ == "__main__":
    main()
