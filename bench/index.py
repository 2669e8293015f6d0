"""How indexing and queries grow with the index, on ordinary text and on its hardest shapes."""

import argparse
import functools
import itertools
import json
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import NEARKIN, make_corpus, measure, query_latency, read_texts, run, write_texts

QUERIES = 100
NEW_DOCUMENTS = 120_000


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


def crowd_shapes(source: Path) -> dict[str, Callable[[int], str]]:
    """Makers of the i-th text of corpora in which every query has very many candidates."""
    pick = random.Random(1)
    words = " ".join(itertools.islice(read_texts(source), 100)).split()

    def prose(count: int) -> list[str]:
        return pick.choices(words, k=count)

    letter, frames = prose(200), [prose(165) for _ in range(40)]

    def edited(changes: int) -> str:
        changed = {pick.randrange(len(letter)): word for word in prose(changes)}
        return " ".join(changed.get(i, word) for i, word in enumerate(letter))

    thread: list[list[str]] = []

    def mail(i: int) -> str:
        """Threads of 30 on each list. A reply quotes some or all of an earlier message."""
        if i % 30 == 0:
            thread[:] = [[]]
        quoted = pick.choice(thread)[: pick.choice([50, 150, 1000])]
        thread.append(prose(pick.randint(10, 80)) + quoted)
        return " ".join(frames[i // 30 % 40][:100] + thread[-1])

    return {
        "mail": mail,
        "copies": lambda _: edited(0),
        "one word changed": lambda _: edited(1),
        "five words changed": lambda _: edited(5),
        "pages of one site": lambda _: " ".join(frames[0] + prose(135)),
        "pages of 40 sites": lambda i: " ".join(frames[i % 40] + prose(135)),
    }


def report(name: str, index: Path, texts: list[str], *metric: str) -> None:
    queries = write_texts(index.parent / "queries.jsonl", texts)
    first, second = query_latency(index, queries, *metric)
    alone, _ = query_latency(index, write_texts(queries, texts[:1]), *metric)
    print(
        f"{name}: {second['candidates']:,.0f} candidates, {second['fetched']:,.0f} compared; "
        f"the first query {alone['microseconds'] / 1000:.1f} ms, each of {len(texts)} "
        f"{first['microseconds'] / 1000:.2f} ms, again {second['microseconds'] / 1000:.2f} ms",
        flush=True,
    )


def crowds(source: Path, scratch: Path, documents: int) -> None:
    """The best ten for new texts of each shape."""
    for name, make in crowd_shapes(source).items():
        index = scratch / name
        corpus = write_texts(scratch / "corpus.jsonl", map(make, range(documents)))
        run([NEARKIN, "index", index, corpus])
        report(f"{documents:,}, {name}", index, [make(i) for i in range(QUERIES)])


def bytes_written(command: list[object]) -> int:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock
    run(command)
    return 512 * (resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock - before)


def needles(source: Path, scratch: Path, documents: int) -> None:
    """Short containment queries, and the erasing of one document, among texts of 1 KB."""
    corpus = make_corpus(source, scratch / "corpus.jsonl", documents, 170, 0)
    index = scratch / "needles"
    run([NEARKIN, "index", index, corpus])
    sample = list(itertools.islice(read_texts(corpus), 0, None, documents // QUERIES))
    for length in 3, 8, 12, 20, 60:
        # The shortest let many documents through, and a few of them show that.
        some = sample if length >= 20 else sample[:10]
        parts = [" ".join(text.split()[10 : 10 + length]) for text in some]
        report(f"{documents:,}, containment of {length} words", index, parts, "containment")
    with corpus.open() as lines:
        ids = [json.loads(line)["id"] for line in itertools.islice(lines, 0, None, documents // 5)]
    most = max(bytes_written([NEARKIN, "remove", index, name]) for name in ids)
    print(f"{documents:,}: removing one writes up to {most / 1e6:.1f} MB")


def service(source: Path, scratch: Path, documents: int) -> None:
    """The loads of open_index.cc, on articles of 6 KB. Each query is nine tenths of one."""
    corpus = make_corpus(source, scratch / "corpus.jsonl", documents + NEW_DOCUMENTS, 1000, 0)
    texts = read_texts(corpus)
    new = write_texts(scratch / "new.jsonl", itertools.islice(texts, NEW_DOCUMENTS))
    stored = write_texts(scratch / "stored.jsonl", texts)
    run([NEARKIN, "index", scratch / "index", stored])
    sample = itertools.islice(read_texts(stored), 0, None, max(1, documents // 20_000))
    queries = write_texts(scratch / "queries.jsonl", (text[len(text) // 10 :] for text in sample))
    program = NEARKIN.parent / "bench" / "open_index"
    subprocess.run([program, scratch / "index", queries, new], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL whose words the documents are made of")
    parser.add_argument("--documents", type=int, nargs="*", default=[20_000, 200_000, 2_000_000])
    parser.add_argument("--words", type=int, default=1000)
    parser.add_argument("--crowds", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--needles", type=int, nargs="*", default=[200_000, 2_000_000])
    parser.add_argument("--service", type=int, nargs="*", default=[200_000])
    parser.add_argument("--write", type=Path, help="only write the crowds here, for side-by-side")
    arguments = parser.parse_args()
    if arguments.write:
        arguments.write.mkdir(parents=True, exist_ok=True)
        for name, make in crowd_shapes(arguments.source).items():
            for documents in arguments.crowds:
                path = arguments.write / f"{name.replace(' ', '-')}-{documents}.jsonl"
                write_texts(path, map(make, range(documents)))
        return
    for job, sizes in (
        (functools.partial(growth, words=arguments.words), arguments.documents),
        (crowds, arguments.crowds),
        (needles, arguments.needles),
        (service, arguments.service),
    ):
        for documents in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                job(arguments.source, Path(scratch), documents)


if __name__ == "__main__":
    main()
