"""datasketch's MinHashLSH on Redis, for bench/serve.py. Prints queries and adds a second.

redis_lsh.py SCRATCH DOCUMENTS SECONDS WRITERS

It has nearkin's bands. It keeps no text and verifies no candidate, and its clients call it in their
own process, without HTTP. Redis syncs each write before it answers, except in the figure that says
otherwise.
"""

import itertools
import json
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import orjson
import redis
import xxhash
from common import QUERY_R, QUERY_T, shingles
from datasketch import MinHash, MinHashLSH

SCRATCH = Path(sys.argv[1])
DOCUMENTS, SECONDS, WRITERS = map(int, sys.argv[2:5])
SOCKET = str(SCRATCH / "redis.socket")
PROCESSORS = len(os.sched_getaffinity(0))
BLANK = MinHash(num_perm=QUERY_R * QUERY_T, hashfunc=xxhash.xxh32_intdigest)


def sketch(text: str) -> Any:
    made = BLANK.copy()
    made.update_batch(shingles(text))
    return made


def share(name: str, end: int, part: int, parts: int) -> Iterator[tuple[int, Any]]:
    with (SCRATCH / name).open("rb") as lines:
        for i, line in itertools.islice(enumerate(lines), part, end, parts):
            yield i, orjson.loads(line)


def load(pickled: bytes, part: int) -> None:
    with pickle.loads(pickled).insertion_session() as session:
        for i, record in share("corpus.jsonl", DOCUMENTS, part, PROCESSORS):
            session.insert(str(i), sketch(record["text"]), check_duplication=False)


def query(pickled: bytes, part: int) -> float:
    tables, count = pickle.loads(pickled), 0
    records = share("corpus.jsonl", min(DOCUMENTS, 4000), part, PROCESSORS)
    texts = [record["text"][len(record["text"]) // 10 :] for _, record in records]
    started = time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS:
        assert tables.query(sketch(texts[count % len(texts)]))
        count += 1
    return count / seconds


def add(pickled: bytes, part: int) -> float:
    """A session for each document would be far slower, since each one connects anew."""
    tables, count = pickle.loads(pickled), 0
    texts = [text for _, text in share("new.jsonl", 5000, part, WRITERS)]
    started = time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS:
        made = sketch(texts[count % len(texts)])
        tables.insert(f"{started} {part} {count}", made, check_duplication=False)
        count += 1
    return count / seconds


def race() -> dict[str, float]:
    storage = {"type": "redis", "basename": b"news", "redis": {"unix_socket_path": SOCKET}}
    tables = MinHashLSH(
        num_perm=QUERY_R * QUERY_T, params=(QUERY_T, QUERY_R), storage_config=storage
    )
    pickled = pickle.dumps(tables)

    def everywhere(work: Any, parts: int) -> list[float]:
        with Pool(parts) as pool:
            return pool.starmap(work, [(pickled, part) for part in range(parts)], chunksize=1)

    everywhere(load, PROCESSORS)
    queries = sum(everywhere(query, PROCESSORS))
    unsynced = sum(everywhere(add, WRITERS))
    redis.Redis(unix_socket_path=SOCKET).config_set("appendfsync", "always")
    adds = sum(everywhere(add, WRITERS))
    return {"queries": queries, "adds": adds, "adds, synced once a second": unsynced}


def main() -> None:
    command = ["redis-server", "--port", "0", "--unixsocket", SOCKET, "--dir", str(SCRATCH)]
    command += ["--save", "", "--appendonly", "yes", "--auto-aof-rewrite-percentage", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            while not Path(SOCKET).exists():
                assert server.poll() is None, "redis-server did not start"
                time.sleep(0.05)
            print(json.dumps(race()))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
