"""The Python package beside the command and the C++ interface. Needs the parquet extra."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
from harness import NEARKIN, make_corpus, measure, query_latency, read_texts

import nearkin


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def self_join(corpus: Path, threads: int, runs: int) -> None:
    texts = list(read_texts(corpus))
    inputs = {"a list of strings": texts, "an Arrow column": pa.chunked_array([texts])}
    command = [NEARKIN, "pairs", corpus, "--json", "--threads", threads]
    native = []
    taken: dict[str, list[float]] = {name: [] for name in inputs}
    for _ in range(runs):
        native.append(measure(command, 1).seconds)
        for name, documents in inputs.items():
            taken[name].append(seconds(nearkin.pairs, documents, threads=threads))
    yardstick = statistics.median(native)
    print(f"pairs of {corpus.name}, {threads} threads: the command takes {yardstick:.3f} s")
    for name, times in taken.items():
        print(f"  {name}: {statistics.median(times) / yardstick:.2f} of that")


def single_calls(source: Path, scratch: Path, runs: int) -> None:
    texts = list(read_texts(source))

    def query_each(index: nearkin.Index) -> None:
        for text in texts:
            index.query(text)

    with nearkin.Index(scratch / "index") as index:
        index.add_many(texts)
        query_each(index)
        native, python = [], []
        for _ in range(runs):
            native.append(query_latency(scratch / "index", source)[1]["microseconds"])
            python.append(seconds(query_each, index) / len(texts) * 1e6)
        print(f"a query: {min(python):.1f} us from Python, {min(native):.1f} us from C++")
        adds = [seconds(index.add, f"new {i}", text) for i, text in enumerate(texts[:100])]
        print(f"a durable add: {statistics.median(adds) * 1e3:.1f} ms")

    def add_if_new(index: nearkin.Index) -> None:
        with index.batch() as batch:
            for i, text in enumerate(texts):
                if not index.query(text):
                    batch.add(i, text)

    with nearkin.Index(scratch / "batched") as index:
        each = seconds(add_if_new, index) / len(texts)
    print(f"a query and then an add in a batch: {each * 1e6:.0f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL of real texts")
    parser.add_argument("--documents", type=int, default=300_000, help="in the made-up corpus")
    parser.add_argument("--threads", type=int, nargs="*", default=[1, 2])
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "made-up.jsonl")
        make_corpus(arguments.source, made, arguments.documents, 162, 0.3)
        for corpus in arguments.source, made:
            for threads in arguments.threads:
                self_join(corpus, threads, arguments.runs)
        single_calls(arguments.source, Path(scratch), arguments.runs)


if __name__ == "__main__":
    main()
