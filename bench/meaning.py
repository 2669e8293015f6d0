"""Measures `--meaning` on whole documents: what each threshold finds, and what it takes wrongly.

    python bench/meaning.py --pairs rewrites.jsonl translations.jsonl --distinct essays.jsonl

A record of --pairs has a "set", an "original" and its "rewrite". The texts of --distinct are by
different people, and are on one subject as far as the part of their ids before "/" is the same.
They are also joined, ten at a time, into long texts.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import NEARKIN

THRESHOLDS = [0.6, 0.7, 0.8, 0.9, 0.95]
JOINED = 10


def read_groups(paths: list[Path], field: str, most: int) -> dict[str, list[dict[str, Any]]]:
    groups = defaultdict(list)
    for path in paths:
        for record in map(json.loads, path.read_bytes().splitlines()):
            groups[record[field].split("/")[0]].append(record)
    return {name: records[:most] for name, records in groups.items()}


def find_pairs(texts: list[str]) -> list[tuple[int, int, float]]:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps({"id": i, "text": text}) + "\n" for i, text in enumerate(texts))
        file.flush()
        options = ["--meaning", "--exhaustive", "--json", f"--threshold={THRESHOLDS[0]}"]
        done = subprocess.run(
            [str(NEARKIN), "pairs", file.name, *options], capture_output=True, check=True
        )
    pairs = map(json.loads, done.stdout.splitlines())
    return [(int(pair["a"]), int(pair["b"]), pair["similarity"]) for pair in pairs]


def print_row(name: str, texts: list[str], best: dict[int, float], total: int) -> None:
    shares = (sum(value >= bar for value in best.values()) / total for bar in THRESHOLDS)
    characters = sum(map(len, texts)) // len(texts)
    print(f"| {name} | {total} | {characters:,} |", *(f"{share:.0%} |" for share in shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=Path, nargs="*", default=[])
    parser.add_argument("--distinct", type=Path, nargs="*", default=[])
    parser.add_argument("--most", type=int, default=100, help="pairs of a set; 3 times the texts")
    arguments = parser.parse_args()

    print("| Set | Count | Characters |", *(f"{bar} |" for bar in THRESHOLDS))
    print("|---" * (3 + len(THRESHOLDS)) + "|")
    for name, records in read_groups(arguments.pairs, "set", arguments.most).items():
        texts = [record[side] for record in records for side in ("original", "rewrite")]
        own = {b: similarity for a, b, similarity in find_pairs(texts) if a // 2 == b // 2}
        print_row(f"Found: {name}", texts, own, len(records))
    for name, records in read_groups(arguments.distinct, "id", 3 * arguments.most).items():
        short = [record["text"] for record in records]
        long = ["\n\n".join(short[i : i + JOINED]) for i in range(0, len(short), JOINED)]
        for kind, texts in ("", short), (", joined", long):
            best: dict[int, float] = defaultdict(float)
            for _, later, similarity in find_pairs(texts):
                best[later] = max(best[later], similarity)
            print_row(f"Wrongly matched: {name}{kind}", texts, best, len(texts))


if __name__ == "__main__":
    main()
