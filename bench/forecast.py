"""Compares what `tune INPUT` predicts from a sample with a real index and real queries."""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from harness import NEARKIN, measure, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS.jsonl")
    parser.add_argument("--share", type=float, default=0.2, help="of each corpus, to sample")
    parser.add_argument("--hash", default="minhash")
    parser.add_argument("--threshold", default="0.5")
    arguments = parser.parse_args()
    options = ["--hash", arguments.hash, "--threshold", arguments.threshold, "--threads", 1]
    metric = ["--metric", "jaccard" if arguments.hash == "minhash" else "cosine"]
    print("| Corpus | Figure | Predicted | Real |\n|---|---|---|---|")
    for corpus in arguments.corpora:
        with tempfile.TemporaryDirectory() as scratch:
            index, output = Path(scratch, "index"), Path(scratch, "output")
            sample = int(arguments.share * corpus.stat().st_size)
            run([NEARKIN, "tune", corpus, "--sample", sample, "--json", *options], output)
            forecast = json.loads(output.read_bytes())["forecast"]
            indexing = measure([NEARKIN, "index", index, corpus, *options, *metric], 3, index)
            query = [NEARKIN, "query", index, corpus, "--explain", "--json", "--threads", 1]
            seconds = run(query, output).seconds
            answers = [json.loads(line)["explain"] for line in output.read_bytes().splitlines()]
            real = {
                "candidates": statistics.mean(answer["candidates"] - 1 for answer in answers),
                "matches": statistics.mean(answer["survived"] - 1 for answer in answers),
                "query_seconds": seconds / len(answers),
                "index_bytes": sum(f.stat().st_size for f in index.rglob("*") if f.is_file()),
                "index_seconds": indexing.seconds,
            }
            for name, value in real.items():
                print(f"| {corpus.name} | {name} | {forecast[name]:.3g} | {value:.3g} |")


if __name__ == "__main__":
    main()
