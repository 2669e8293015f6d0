"""Times stats and filter build against zstd -1 on one thread, and topics on 20,000 documents."""

import argparse
import itertools
import tempfile
from pathlib import Path

from harness import NEARKIN, Command, measure, zstd_seconds

TOPIC_DOCUMENTS = 20_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS.jsonl")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    print("| Corpus | Command | Threads | Seconds | Times zstd -1 | Peak MiB |")
    print("|---|---|---|---|---|---|")
    for corpus in arguments.corpora:
        with tempfile.TemporaryDirectory() as scratch, corpus.open("rb") as file:
            bloom, head = Path(scratch, "filter"), Path(scratch, "head.jsonl")
            lines = list(itertools.islice(file, TOPIC_DOCUMENTS))
            head.write_bytes(b"".join(lines))
            yardsticks = {path: zstd_seconds(path, arguments.runs) for path in (corpus, head)}
            jobs: list[tuple[str, Command, Path]] = [
                ("stats", ["stats"], corpus),
                ("filter build --counting", ["filter", "build", "--counting", bloom], corpus),
                ("filter build", ["filter", "build", bloom], corpus),
                ("filter test", ["filter", "test", bloom], corpus),
                (f"topics -k 20, {len(lines):,} documents", ["topics", "-k", 20], head),
            ]
            for (name, command, source), threads in itertools.product(jobs, ("1", "all")):
                limit = [] if threads == "all" else ["--threads", threads]
                cost = measure([NEARKIN, *command, source, *limit], arguments.runs)
                print(
                    f"| {corpus.name} | {name} | {threads} | {cost.seconds:.2f} "
                    f"| {cost.seconds / yardsticks[source]:.2f} | {cost.peak_mib:.0f} |"
                )


if __name__ == "__main__":
    main()
