"""Races dedup of embeddings against SemHash, and holds both and the index to exhaustive cosine.

    python bench/embeddings.py news.jsonl news.npy && python bench/vectors.py news.npy

They need onnxruntime, tokenizers, huggingface_hub, semhash and the nearkin package. Both tools get
the same matrix in memory, and one core.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # Before the libraries count the cores.

import numpy  # noqa: E402

import nearkin  # noqa: E402

Pairs = dict[tuple[int, int], float]
QUERIES = 1000


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """Processor seconds, system time included."""
    started = time.process_time()
    return work(), time.process_time() - started


def exhaustive(vectors: numpy.ndarray, threshold: float) -> Pairs:
    """Floats find what is close, and doubles decide."""
    pairs = {}
    for first in range(0, len(vectors), 1024):
        block = vectors[first : first + 1024] @ vectors[: first + 1024].T
        for row, earlier in numpy.argwhere(block >= threshold - 1e-4).tolist():
            if earlier < first + row:
                a, b = vectors[[earlier, first + row]].astype("float64")
                pairs[earlier, first + row] = a @ b / numpy.sqrt((a @ a) * (b @ b))
    return pairs


def greedy(pairs: list[tuple[int, int]]) -> set[int]:
    removed: set[int] = set()
    for earlier, later in sorted(pairs, key=lambda pair: pair[1]):
        if earlier not in removed:
            removed.add(later)
    return removed


def by_semhash(vectors: numpy.ndarray, threshold: float) -> set[int]:
    from semhash import SemHash

    names = [str(i) for i in range(len(vectors))]
    result = SemHash.from_embeddings(vectors, names, model=None).self_deduplicate(threshold)
    return {int(duplicate.record) for duplicate in result.filtered}


def report(tool: str, seconds: float, removed: set[int], truth: set[int]) -> None:
    recall = len(removed & truth) / max(1, len(truth))
    print(
        f"  {tool:8} {seconds:7.2f} s  removed {recall:.5f} of them,",
        f"and {len(removed - truth)} others",
        flush=True,
    )


def race(vectors: numpy.ndarray, threshold: float, close: Pairs, peer: bool) -> None:
    pairs = [pair for pair, cosine in close.items() if cosine >= threshold]
    truth = greedy(pairs)
    found = {(a, b) for a, b, _ in nearkin.pairs(vectors, threshold=threshold, threads=1)}
    print(
        f"at {threshold}: {len(truth):,} duplicates; of {len(pairs):,} pairs",
        f"nearkin misses {len(set(pairs) - found)} and adds {len(found - set(pairs))}",
    )
    ours, seconds = timed(lambda: nearkin.dedup(vectors, threshold=threshold, threads=1))
    report("nearkin", seconds, {removal.document for removal in ours.removed}, truth)
    if peer:
        removed, seconds = timed(lambda: by_semhash(vectors, threshold))
        report("SemHash", seconds, removed, truth)


def search(vectors: numpy.ndarray) -> None:
    stored, queries = vectors[:-QUERIES], vectors[-QUERIES:]
    cosines = queries @ stored.T
    with (
        tempfile.TemporaryDirectory() as folder,
        nearkin.Index(folder, dimensions=vectors.shape[1], threads=1) as index,
    ):
        seconds = timed(lambda: index.add_many(stored))[1]
        print(f"index: {seconds:.2f} s, {index.info()['bytes'] / len(stored):.0f} bytes a vector")
        for threshold in (0.9, 0.7, 0.5):
            query = partial(index.query, threshold=threshold)
            answers, seconds = timed(partial(list, map(query, queries)))
            together = timed(partial(index.query_many, queries, threshold=threshold))[1]
            due = numpy.minimum((cosines >= threshold).sum(axis=1), 10)
            bars = numpy.maximum(numpy.partition(cosines, -10)[:, -10], threshold) - 1e-6
            right = sum(
                m.similarity >= bar for found, bar in zip(answers, bars, strict=True) for m in found
            )
            print(
                f"  top 10 at {threshold}: {seconds / QUERIES * 1e6:.0f} µs a query,",
                f"{together / QUERIES * 1e6:.0f} µs in a batch, {right:,} of {due.sum():,} matches",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path, help="a .npy file of unit rows")
    parser.add_argument("--thresholds", type=float, nargs="+", default=[0.8, 0.9, 0.99])
    parser.add_argument("--count", type=int, help="use only the first rows")
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    vectors = numpy.load(arguments.vectors)[: arguments.count]
    close, seconds = timed(lambda: exhaustive(vectors, min(arguments.thresholds)))
    print(f"{len(vectors):,} vectors of {vectors.shape[1]}; all pairs by NumPy: {seconds:.1f} s")
    for threshold in arguments.thresholds:
        race(vectors, threshold, close, not arguments.no_peer)
    search(vectors)


if __name__ == "__main__":
    main()
