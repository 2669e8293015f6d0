"""Each job through each interface: the command, C++, Python and HTTP. Needs the Python package.

Prints a table for each corpus, in milliseconds. A call's time is what its caller waits: the
command's includes starting it, and Python's and HTTP's making arguments and reading the answer.
"""

import argparse
import http.client
import itertools
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from harness import NEARKIN, read_texts, write_lines, write_texts

import nearkin

Door = dict[str, Callable[[], object]]
Request = tuple[str, dict[str, Any], dict[str, Any]]  # A job's name, arguments and options.

MOST_ESSAYS = 300
MOST_BOOK_BYTES = 1 << 20
SINGLE_CALLS = 20
PER_CALL = ["query one", "add one", "remove one"]


class Sample:
    """A corpus in each form that a job takes, and the places that jobs write to."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self.texts = list(read_texts(source))
        self.essays = {str(i): text for i, text in enumerate(self.texts[:MOST_ESSAYS])}
        self.corpus = write_texts(scratch / "corpus.jsonl", self.texts)
        self.course = write_texts(scratch / "class.jsonl", self.texts[:MOST_ESSAYS])
        # The second book has every other text of the first.
        self.books = ["\n\n".join(self.texts[::step])[:MOST_BOOK_BYTES] for step in (1, 2)]
        self.a, self.b = scratch / "a.txt", scratch / "b.txt"
        for path, book in zip((self.a, self.b), self.books, strict=True):
            path.write_text(book)
        self.single = self.texts[:: max(1, len(self.texts) // SINGLE_CALLS)][:SINGLE_CALLS]
        self.out, self.served = scratch / "out", scratch / "served"
        self.token = command("user", "add", self.served, "bench").decode().strip()
        self.index = self.served / "indexes/bench/held"
        command("index", self.index, self.corpus)
        self.filter = scratch / "held.filter"
        command("filter", "build", self.filter, self.corpus)
        self.added: list[str] = []
        self.numbers = itertools.count()

    def new_id(self) -> str:
        self.added.append(f"new-{next(self.numbers)}")
        return self.added[-1]

    def requests(self) -> dict[str, Request]:
        corpus, out, index = {"inputs": self.corpus}, self.out, {"folder": self.index}
        return {
            "dedup": ("dedup", corpus, {"output": out}),
            "pairs": ("pairs", corpus, {}),
            "trim": ("trim", corpus, {"output": out}),
            "index": ("index", {"folder": out, **corpus}, {}),
            "add-new": ("add-new", {"folder": out, **corpus}, {}),
            "query": ("query", index | corpus, {}),
            "export": ("export", index, {}),
            "backup": ("backup", {**index, "copy": out}, {}),
            "verify": ("verify", index, {}),
            "compare": ("compare", {"a": self.a, "b": self.b}, {}),
            "check": ("check", {"inputs": self.course}, {}),
            "tune": ("tune", corpus, {}),
            "stats": ("stats", corpus, {}),
            "filter build": ("filter", {"action": "build", "file": out, **corpus}, {}),
            "filter test": ("filter", {"action": "test", "file": self.filter, **corpus}, {}),
            "topics": ("topics", corpus, {"topics": 5}),
        }


def command(*words: object, keep: bool = True) -> bytes:
    output = subprocess.PIPE if keep else subprocess.DEVNULL
    line = list(map(str, [NEARKIN, *words]))
    done = subprocess.run(line, stdout=output, stderr=subprocess.PIPE)
    assert done.returncode in (0, 1), done.stderr  # 1 says that some document has no words.
    return done.stdout


def door_for(sample: Sample, run: Callable[[Request], object]) -> Door:
    """For the interfaces that take any job as a request."""
    index, one = {"folder": sample.index}, sample.a.with_name("one.jsonl")

    def add(text: str) -> None:
        write_lines(one, [{"id": sample.new_id(), "text": text}])
        run(("index", {**index, "inputs": one}, {}))

    def bound(request: Request) -> Callable[[], object]:
        return lambda: run(request)

    return {job: bound(request) for job, request in sample.requests().items()} | {
        "query one": lambda: [run(("query", index, {"text": t[:30_000]})) for t in sample.single],
        "add one": lambda: list(map(add, sample.single)),
        "remove one": lambda: [
            run(("remove", {**index, "ids": sample.added.pop()}, {})) for _ in sample.single
        ],
    }


@contextmanager
def shell(sample: Sample) -> Iterator[Door]:
    def run(request: Request) -> None:
        name, arguments, options = request
        flags = [f"--{option}={value}" for option, value in options.items()]
        command(name, *arguments.values(), *flags, "--json", keep=False)

    yield door_for(sample, run)


@contextmanager
def library(sample: Sample) -> Iterator[Door]:
    program, pipe = NEARKIN.parent / "bench" / "job", subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True) as child:

        def run(request: Request) -> None:
            assert child.stdin and child.stdout
            name, arguments, options = request
            print(name, json.dumps(arguments | options, default=str), file=child.stdin, flush=True)
            assert child.stdout.readline()

        yield door_for(sample, run)


def python_door(sample: Sample, held: nearkin.Index, documents: Any) -> Door:
    def fill(add: Callable[[nearkin.Index, Any], object]) -> None:
        with nearkin.Index(sample.out) as index:
            add(index, documents)

    return {
        "pairs": lambda: nearkin.pairs(documents),
        "index": lambda: fill(nearkin.Index.add_many),
        "add-new": lambda: fill(nearkin.Index.add_new_many),
        "query": lambda: held.query_many(documents),
    }


@contextmanager
def python_files(sample: Sample) -> Iterator[Door]:
    with nearkin.Index(sample.index) as held:
        yield python_door(sample, held, sample.corpus) | {
            "dedup": lambda: nearkin.dedup(sample.corpus, sample.out),
            "trim": lambda: nearkin.trim(sample.corpus, sample.out),
            "backup": lambda: held.backup(sample.out),
            "compare": lambda: nearkin.compare(sample.a, sample.b),
            "check": lambda: nearkin.check(sample.course),
            "tune": lambda: nearkin.tune(sample.corpus),
        }


@contextmanager
def python_strings(sample: Sample) -> Iterator[Door]:
    with nearkin.Index(sample.index) as held:
        yield python_door(sample, held, sample.texts) | {
            "dedup": lambda: nearkin.dedup(sample.texts),
            "trim": lambda: nearkin.trim(sample.texts),
            "export": lambda: [held.get(id) for id in held.ids()],
            "compare": lambda: nearkin.compare(sample.books[0], sample.books[1]),
            "check": lambda: nearkin.check(sample.essays),
            "query one": lambda: [held.query(text[:30_000]) for text in sample.single],
            "add one": lambda: [held.add(sample.new_id(), text) for text in sample.single],
            "remove one": lambda: [held.remove(sample.added.pop()) for _ in sample.single],
        }


def http_door(sample: Sample, connection: http.client.HTTPConnection) -> Door:
    def call(method: str, path: str, body: object = None) -> bytes:
        lines = isinstance(body, Path)
        headers = {
            "Authorization": f"Bearer {sample.token}",
            "Content-Type": "application/x-ndjson" if lines else "application/json",
        }
        sent = body.read_bytes() if isinstance(body, Path) else json.dumps(body).encode()
        connection.request(method, f"/v1/{path}", sent if body else None, headers)
        reply = connection.getresponse()
        answer = reply.read()
        assert reply.status < 300, answer
        return answer

    def fill(options: str) -> None:
        name = f"indexes/made-{next(sample.numbers)}"
        call("PUT", name, {"threshold": 0.5})
        call("POST", f"{name}/documents{options}", sample.corpus)

    def check() -> None:
        documents = [{"id": id, "text": text} for id, text in sample.essays.items()]
        place = f"checks/{json.loads(call('POST', 'checks', {'documents': documents}))['id']}"
        while json.loads(call("GET", place))["state"] in ("queued", "running"):
            time.sleep(0.002)
        call("GET", f"{place}/result")

    held = "indexes/held"
    return {
        "index": lambda: fill(""),
        "add-new": lambda: fill("?unless_near=true"),
        "query": lambda: call("POST", f"{held}/queries", sample.corpus),
        "export": lambda: call("GET", f"{held}/export"),
        "backup": lambda: call("GET", f"{held}/backup"),
        "compare": lambda: call("POST", "compare", dict(zip("ab", sample.books, strict=True))),
        "check": check,
        "query one": lambda: [
            call("POST", f"{held}/query", {"text": text[:30_000]}) for text in sample.single
        ],
        "add one": lambda: [
            call("PUT", f"{held}/documents/{sample.new_id()}", {"text": t}) for t in sample.single
        ],
        "remove one": lambda: [
            call("DELETE", f"{held}/documents/{sample.added.pop()}") for _ in sample.single
        ],
    }


@contextmanager
def server(sample: Sample) -> Iterator[Door]:
    line: list[str | Path] = [NEARKIN, "serve", sample.served, "--port", "0", "--json"]
    with ExitStack() as stack:
        child = stack.enter_context(
            subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        )
        stack.callback(child.terminate)
        assert child.stdout
        address = json.loads(child.stdout.readline())["url"].removeprefix("http://")
        connection = http.client.HTTPConnection(address)
        stack.callback(connection.close)
        yield http_door(sample, connection)


DOORS = {
    "Command": shell,
    "C++": library,
    "Python, files": python_files,
    "Python, strings": python_strings,
    "HTTP": server,
}


def milliseconds(sample: Sample, job: str, work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        shutil.rmtree(sample.out) if sample.out.is_dir() else sample.out.unlink(missing_ok=True)
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return 1e3 * statistics.median(times) / (len(sample.single) if job in PER_CALL else 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="JSONL with a text field")
    parser.add_argument("--jobs", nargs="*", help="only these rows")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        with tempfile.TemporaryDirectory() as scratch:
            sample = Sample(corpus, Path(scratch))
            rows = {job: dict.fromkeys(DOORS, "") for job in arguments.jobs or []} or {
                job: dict.fromkeys(DOORS, "") for job in [*sample.requests(), *PER_CALL]
            }
            for name, opened in DOORS.items():
                with opened(sample) as door:
                    for job in filter(door.__contains__, rows):
                        taken = milliseconds(sample, job, door[job], arguments.runs)
                        rows[job][name] = f"{taken:,.0f}" if taken >= 10 else f"{taken:.2g}"
        print(f"\n| {corpus.stem} | {' | '.join(DOORS)} |\n{'|---' * (len(DOORS) + 1)}|")
        for job, cells in rows.items():
            print(f"| {job} | {' | '.join(cells.values())} |", flush=True)


if __name__ == "__main__":
    main()
