"""trim from file to file, at scale and on awkward shapes, beside `zstd -1`."""

import argparse
import itertools
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import NEARKIN, make_corpus, measure, read_texts, write_texts, zstd_seconds

Maker = Callable[[Path, Path], object]


def made_up(documents: int, *shape: object) -> Maker:
    return lambda source, path: make_corpus(source, path, documents, *shape)


def passage(source: Path) -> str:
    words = next(text for text in read_texts(source) if len(text) > 2000).split()
    return " ".join(words[:60]).rstrip(".") + "."


def copies(source: Path, path: Path) -> None:
    write_texts(path, itertools.repeat(passage(source), 1_000_000))


def copies_within(source: Path, path: Path) -> None:
    """Each between two sentences that no other document has."""
    own, middle = (
        make_corpus(source, path.with_name("own.jsonl"), 2_000_000, 30, 0),
        passage(source),
    )
    texts = read_texts(own)
    write_texts(path, (f"{a}. {middle} {b}." for a, b in zip(texts, texts, strict=True)))


# Nearly a third of the documents of the first four are edited copies.
SHAPES: dict[str, Maker] = {
    "100MB": made_up(100_000, 162, 0.3),
    "300MB": made_up(300_000, 162, 0.3),
    "1GB": made_up(1_000_000, 162, 0.3),
    "10GB": made_up(10_000_000, 162, 0.3),
    "short": made_up(1_000_000, 60, 0.3),
    "copies": copies,
    "copies-within": copies_within,
    "one-document": made_up(1, 16_500_000, 0),
    "one-word": lambda _, path: write_texts(path, ["again " * 16_500_000]),
    "site": made_up(100_000, "site"),
    "form": made_up(100_000, "form"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL whose words the documents are made of")
    parser.add_argument("--shapes", nargs="*", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--threads", type=int, nargs="*", default=[1, 2])
    parser.add_argument("--memory", default="1G")
    parser.add_argument("--unit", default="sentence")
    parser.add_argument("--corpus-in", help="a folder such as /dev/shm, to keep it in memory")
    arguments = parser.parse_args()
    for name in arguments.shapes:
        with (
            tempfile.TemporaryDirectory(dir=arguments.corpus_in) as inputs,
            tempfile.TemporaryDirectory() as scratch,
        ):
            corpus, out = Path(inputs, "corpus.jsonl"), Path(scratch, "out")
            SHAPES[name](arguments.source, corpus)
            size = corpus.stat().st_size
            yardstick = zstd_seconds(corpus, 1)
            for threads in arguments.threads:
                command = [NEARKIN, "trim", corpus, "-o", out, "--memory", arguments.memory]
                command += ["--threads", threads, "--unit", arguments.unit]
                cost = measure(command, 3 if size < 1.1e9 else 1, remove=out)
                summary = json.loads((out / "summary.json").read_text())
                print(
                    f"{name}, {size / 1e6:,.0f} MB, {threads} threads: {cost.seconds:.2f} s, "
                    f"{cost.seconds / yardstick:.2f} of zstd's time, "
                    f"{cost.processor_seconds / size * 1e9:.1f} ns of processor time a byte, "
                    f"{cost.peak_mib:.0f} MiB, "
                    f"{summary['cut_words'] / summary['words']:.1%} of the words cut",
                    flush=True,
                )


if __name__ == "__main__":
    main()
