"""dedup from file to file, at scale and on awkward shapes, beside `zstd -1`."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import NEARKIN, make_corpus, measure, zstd_seconds

# Documents, words in each, and the share that are near-duplicates; or documents and a named shape.
SHAPES: dict[str, tuple[int, *tuple[object, ...]]] = {
    "1GB": (1_000_000, 162, 0.3),
    "10GB": (10_000_000, 162, 0.3),
    "short": (2_000_000, 20, 0.3),
    "duplicates": (200_000, 162, 0.95),
    "one-document": (1, 16_500_000, 0.0),
    **{
        f"{kind}-{pages}": (pages, kind)
        for kind in ("site", "edited", "form")
        for pages in (30_000, 300_000, 1_000_000)
    },
    "sentences-120000": (120_000, "sentences"),
    "sentences-1200000": (1_200_000, "sentences"),
    "simhash-40000": (40_000, 450, 0.1),
    "simhash-400000": (400_000, 450, 0.1),
}
OPTIONS = {"sentences": ["--chars", "3"], "simhash": ["--hash", "simhash", "--metric", "cosine"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL whose words the documents are made of")
    parser.add_argument("--shapes", nargs="*", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--threads", type=int, nargs="*", default=[1, 2])
    parser.add_argument("--containment", action="store_true", help="compare by that metric")
    arguments = parser.parse_args()
    for name in arguments.shapes:
        with tempfile.TemporaryDirectory() as scratch:
            corpus, out = Path(scratch, "corpus.jsonl"), Path(scratch, "out")
            size = make_corpus(arguments.source, corpus, *SHAPES[name]).stat().st_size
            runs = 3 if size < 1.1e9 else 1
            yardstick = zstd_seconds(corpus, 1)
            for threads in arguments.threads:
                command = [NEARKIN, "dedup", corpus, "-o", out, "--memory", "1G"]
                command += OPTIONS.get(name.split("-")[0], [])
                command += ["--metric", "containment"] if arguments.containment else []
                cost = measure([*command, "--threads", threads], runs, remove=out)
                removed = json.loads((out / "summary.json").read_text())["removed"]
                print(
                    f"{name}, {size / 1e6:,.0f} MB, {threads} threads: {cost.seconds:.2f} s, "
                    f"{cost.seconds / size * 1e9:.2f} ns a byte, {cost.seconds / yardstick:.2f} of "
                    f"zstd's time, {cost.processor_seconds:.2f} s of processor time, "
                    f"{cost.peak_mib:.0f} MiB, {removed:,} removed"
                )


if __name__ == "__main__":
    main()
