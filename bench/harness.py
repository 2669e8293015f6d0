"""What the benchmarks share: timing a command, the zstd yardstick, and corpora."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NEARKIN = Path(os.environ.get("NEARKIN", ROOT / "build" / "nearkin")).resolve()

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float
    processor_seconds: float = 0


def run(command: Command, output: Path | None = None, quiet: bool = False) -> Cost:
    """Runs a command once. GNU time reads its memory, since a child of Python starts as large."""
    with tempfile.NamedTemporaryFile("r") as usage, open(output or os.devnull, "wb") as out:
        started = time.perf_counter()
        timed = ["/usr/bin/time", "-f", "%M %U %S", "-o", usage.name, *map(str, command)]
        subprocess.run(timed, stdout=out, stderr=subprocess.DEVNULL if quiet else None, check=True)
        seconds = time.perf_counter() - started
        peak_kib, user, system = map(float, usage.read().split())
        return Cost(seconds, peak_kib / 1024, user + system)


def measure(command: Command, runs: int = 5, remove: Path | None = None) -> Cost:
    """The median times and the highest memory. `remove` is a folder to delete before each run."""
    costs = []
    for _ in range(runs):
        if remove:
            shutil.rmtree(remove, ignore_errors=True)
        costs.append(run(command))
    return Cost(
        statistics.median(c.seconds for c in costs),
        max(c.peak_mib for c in costs),
        statistics.median(c.processor_seconds for c in costs),
    )


def zstd_seconds(path: Path, runs: int = 5) -> float:
    return measure(["zstd", "-1", "--single-thread", "-qc", path], runs).seconds


def read_texts(path: Path) -> Iterator[str]:
    with path.open(encoding="utf8", newline="\n") as file:
        yield from (json.loads(line)["text"] for line in file if line.strip())


def write_lines(path: Path, values: Iterable[object]) -> Path:
    with path.open("w", encoding="utf8") as file:
        file.writelines(json.dumps(value, ensure_ascii=False) + "\n" for value in values)
    return path


def write_texts(path: Path, texts: Iterable[str], prefix: str = "") -> Path:
    """Each text's id is its position, after `prefix`."""
    return write_lines(path, ({"id": f"{prefix}{i}", "text": text} for i, text in enumerate(texts)))


def make_corpus(source: Path, path: Path, documents: int, *shape: object) -> Path:
    """A corpus of made-up documents with the words of `source`; see make_corpus.cc."""
    run([NEARKIN.parent / "bench" / "make_corpus", source, documents, *shape], path)
    return path


def query_latency(index: Path, queries: Path, *metric: str) -> list[dict[str, float]]:
    """The first and second pass of query_latency.cc."""
    command = [NEARKIN.parent / "bench" / "query_latency", index, queries, *metric]
    output = subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


@dataclass(frozen=True)
class Result:
    """One tool's run in the side-by-side benchmark."""

    task: str
    corpus: str
    tool: str
    threads: int
    cost: Cost
    quality: str
