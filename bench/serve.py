"""Queries and durable adds over HTTP, measured with wrk, and the same with datasketch on Redis.

wrk and the server share the machine. Each query is an indexed document without its first tenth.
The race needs redis-server, and a Python with the peers of bench/peers/requirements.txt.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import NEARKIN, ROOT, make_corpus, read_texts, run, write_lines

WORDS = 1000  # About 6 KB.
QUERIES = 20_000
NEW_TEXTS = 60_000
WRITERS = 16


@dataclass(frozen=True)
class Load:
    """What wrk is to send."""

    url: str
    token: str
    seconds: int

    def start(self, path: str, clients: int, *arguments: object) -> "subprocess.Popen[bytes]":
        command = ["wrk", "-t1", f"-c{clients}", f"-d{self.seconds}s", "--timeout", "30s"]
        command += ["-H", f"Authorization: Bearer {self.token}", "-s", f"{ROOT}/bench/serve.lua"]
        command += [f"{self.url}/{path}", "--", *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def call(self, path: str, body: bytes | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(self.url + path, body, headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.load(reply)


def finish(wrk: "subprocess.Popen[bytes]", name: str) -> float:
    figures = json.loads(wrk.communicate()[0].splitlines()[-1])
    assert figures["errors"] == 0, figures
    print(
        f"{name}: {figures['rate']:,.0f} a second, median {figures['median']:.2f} ms, "
        f"p99 {figures['p99']:.2f} ms",
        flush=True,
    )
    return float(figures["rate"])


def prepare(source: Path, scratch: Path, documents: int) -> None:
    """Writes corpus.jsonl, queries.jsonl, and new.jsonl with texts that the corpus lacks."""
    whole = make_corpus(source, scratch / "corpus.jsonl", documents + NEW_TEXTS, WORDS, 0)
    write_lines(scratch / "new.jsonl", itertools.islice(read_texts(whole), documents, None))
    sample = itertools.islice(read_texts(whole), 0, documents, max(1, documents // QUERIES))
    write_lines(scratch / "queries.jsonl", ({"text": text[len(text) // 10 :]} for text in sample))
    with whole.open("r+b") as file:
        file.truncate(sum(map(len, itertools.islice(file, documents))))


@contextmanager
def serving(scratch: Path, seconds: int) -> Iterator[Load]:
    data = scratch / "served"
    token = subprocess.check_output([NEARKIN, "user", "add", data, "bench"], text=True).strip()
    run([NEARKIN, "index", data / "indexes/bench/news", scratch / "corpus.jsonl"])
    command: list[str | Path] = [NEARKIN, "serve", data, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            url = json.loads(server.stdout.readline())["url"]
            yield Load(f"{url}/v1/indexes/news", token, seconds)
        finally:
            server.terminate()


def measure(load: Load, scratch: Path, clients: list[int]) -> dict[str, float]:
    queries, new = scratch / "queries.jsonl", scratch / "new.jsonl"
    with queries.open("rb") as lines:
        assert all(load.call("/query", line)["matches"] for line in itertools.islice(lines, 200))
    finish(load.start("query", clients[0], queries), "queries, warming up")
    rates = [finish(load.start("query", n, queries), f"queries, {n} clients") for n in clients]

    writer = load.start("documents", 1, new, "beside")
    finish(load.start("query", clients[0], queries), f"queries, {clients[0]} clients and a writer")
    finish(writer, "that writer's adds")
    time.sleep(3)  # It folds its journal.
    before = load.call("")["documents"]
    adds = finish(load.start("documents", WRITERS, new, "new"), f"adds, {WRITERS} clients")
    assert load.call("")["documents"] - before > 0.95 * adds * load.seconds
    return {"queries": rates[0], "adds": adds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL whose words the documents are made of")
    parser.add_argument("--documents", type=int, default=200_000)
    parser.add_argument("--seconds", type=int, default=10, help="of each measurement")
    parser.add_argument("--clients", type=int, nargs="+", default=[16, 1, 64])
    parser.add_argument("--peer", metavar="PYTHON", help="race datasketch, with this Python")
    parser.add_argument("--peer-documents", type=int, default=200_000, help="loading is slow")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        prepare(arguments.source, scratch, arguments.documents)
        with serving(scratch, arguments.seconds) as load:
            ours = measure(load, scratch, arguments.clients)
        if not arguments.peer:
            return
        peer = [arguments.peer, ROOT / "bench/peers/redis_lsh.py", scratch]
        peer += [min(arguments.peer_documents, arguments.documents), arguments.seconds, WRITERS]
        for name, rate in json.loads(subprocess.check_output(list(map(str, peer)))).items():
            ahead = ours[name.partition(",")[0]] / rate
            print(f"datasketch on Redis, {name}: {rate:,.0f} a second; nearkin {ahead:.1f} times")


if __name__ == "__main__":
    main()
