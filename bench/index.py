"""How indexing and queries grow with the index, and what signatures save on templated text."""

import argparse
import itertools
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from harness import NEARKIN, make_corpus, measure, query_latency, read_texts, run


def write_texts(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def growth(source: Path, scratch: Path, documents: int, words: int) -> None:
    corpus = make_corpus(source, scratch / "corpus.jsonl", documents, words, 0)
    index = scratch / f"index-{documents}"
    built = run([NEARKIN, "index", index, corpus])
    size = sum(p.stat().st_size for p in index.rglob("*") if p.is_file()) / corpus.stat().st_size
    sample = itertools.islice(read_texts(corpus), 0, None, max(1, documents // 2000))
    queries = write_texts(scratch / "queries.jsonl", (text[len(text) // 10 :] for text in sample))
    first, second = query_latency(index, queries)
    one = write_texts(scratch / "one.jsonl", itertools.islice(read_texts(queries), 1))
    command = measure([NEARKIN, "query", index, one], runs=21)
    print(
        f"{documents:,} documents, {corpus.stat().st_size / 1e6:,.0f} MB: indexed in "
        f"{built.seconds:.1f} s and {built.peak_mib:.0f} MiB, {size:.2f} of the input; a query "
        f"{first['microseconds']} us, again {second['microseconds']} us; "
        f"one command {1000 * command.seconds:.1f} ms"
    )


def templated(source: Path, scratch: Path) -> None:
    """Pages of which a third is one template: Jaccard 0.2 between any two."""
    frame, *own = read_texts(make_corpus(source, scratch / "own.jsonl", 5001, 600, 0))
    pages = [frame[: len(frame) // 2] + text for text in own]
    run([NEARKIN, "index", scratch / "pages", write_texts(scratch / "pages.jsonl", pages)])
    _, result = query_latency(scratch / "pages", write_texts(scratch / "some.jsonl", pages[:200]))
    print(
        f"5,000 templated pages: {result['candidates']:.0f} candidates a query, "
        f"{result['fetched']:.1f} fetched, {result['microseconds']} us"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL whose words the documents are made of")
    parser.add_argument("--documents", type=int, nargs="*", default=[20_000, 200_000, 2_000_000])
    parser.add_argument("--words", type=int, default=1000)
    arguments = parser.parse_args()
    for documents in arguments.documents:
        with tempfile.TemporaryDirectory() as scratch:
            growth(arguments.source, Path(scratch), documents, arguments.words)
    with tempfile.TemporaryDirectory() as scratch:
        templated(arguments.source, Path(scratch))


if __name__ == "__main__":
    main()
