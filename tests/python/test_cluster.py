"""A real scheduler and real workers, on loopback."""

import contextlib
import gzip
import json
import os
import random
import socket
import subprocess
import sys
import time
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client

import nearkin as nk

# Makes a worker hang in its first write task, once the task's output exists.
STALL = """
import pathlib, time, nearkin._cluster as cluster
attach = cluster.attach

class Stalling:
    def __init__(self, *arguments):
        self.worker = attach(*arguments)

    def run(self, stage, task):
        self.worker.run(stage, task)
        if stage == "write":
            pathlib.Path(signal).touch()
            time.sleep(600)

cluster.attach = Stalling
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The workers' own folder is not the driver's."""
    folder = tmp_path_factory.mktemp("cluster")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", "scheduler.json"]
    with contextlib.ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, *common]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = stack.enter_context(Client(scheduler_file=folder / "scheduler.json", timeout=60))
        client.wait_for_workers(2, timeout=60)
        by_pid = {worker.pid: worker for worker in workers}
        client.processes = {name: by_pid[pid] for name, pid in client.run(os.getpid).items()}
        yield client


@pytest.fixture
def arguments(nearkin, texts, prose, monkeypatch):
    """Every kind of input, and every option that holds a path, all relative."""
    monkeypatch.chdir(nearkin.folder)
    lines = [json.dumps({"text": text}) + "\n" for text in texts]
    filler = "".join(json.dumps({"text": f"{i}", "pad": "." * 9000}) + "\n" for i in range(1000))
    nearkin.write("in/split.jsonl", "".join(lines[:20]) + filler + "{broken\n" + "".join(lines))
    nearkin.write("in/more.jsonl.gz", gzip.compress("".join(lines[10:30] + [lines[0]]).encode()))
    for i in range(3):
        nearkin.write(f"in/single/{i}.txt", prose(50))
    with zipfile.ZipFile("in/some.zip", "w") as archive:
        archive.writestr("a.txt", texts[0])
        archive.writestr("b.txt", prose(50))
    pq.write_table(pa.table({"text": [prose(50), *texts[40:]]}), "rows.parquet")
    nearkin.write("old.txt", texts[3])
    nearkin.write("benchmark.txt", texts[6][:200])
    nearkin.run("index", "index", nearkin.write("indexed.txt", texts[9]))
    paths = ["--reference", "old.txt", "--decontaminate", "benchmark.txt", "--index", "index"]
    return ["dedup", "rows.parquet", "./in", *paths]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_an_unreachable_scheduler_is_named(command, nearkin):
    nearkin.write("in.jsonl", {"a": "b"})
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unserved.getsockname()[1]}"
        words = ["dedup", "in.jsonl", "-o", "out", "--scheduler", address]
        impatient = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
        assert f"{address}: cannot reach a Dask scheduler" in command.error(*words, env=impatient)
        assert 'pip install ".[cluster]"' in nearkin.error(*words)
    assert not (nearkin.folder / "out").exists()


def test_a_worker_of_another_version_is_refused_and_the_run_resumes(cluster, nearkin, texts):
    source = nearkin.folder / nearkin.write("in.jsonl", dict(enumerate(texts)))
    options = {"output": nearkin.folder / "out", "scheduler": cluster.scheduler.address}
    cluster.run(exec, "import nearkin; nearkin.__version__ = '0.0.1'", {})
    try:
        with pytest.raises(ValueError, match="worker tcp://.*version of nearkin is 0.0.1"):
            nk.dedup(source, **options)
    finally:
        cluster.run(exec, f"import nearkin; nearkin.__version__ = '{nk.__version__}'", {})
    assert nk.dedup(source, **options) == nk.dedup(source, nearkin.folder / "local")
    held = cluster.run(eval, "len(__import__('nearkin._cluster')._cluster._attached)", {})
    assert set(held.values()) == {0}


def test_a_path_that_a_worker_cannot_see_is_named(cluster, nearkin, monkeypatch):
    monkeypatch.chdir(nearkin.folder)
    path = "/proc/self/cwd/" + nearkin.write("in.jsonl", {"a": "b"})  # Differs by process.
    with pytest.raises(FileNotFoundError, match=f"worker tcp://.*{path}.*Every worker must see"):
        nk.dedup(path, "out", scheduler=cluster.scheduler.address)


@pytest.mark.parametrize("job", [["trim"], ["dedup", "--trim"]])
def test_trimming_gives_the_output_of_a_local_run(cluster, command, arguments, job):
    words = [*job, "rows.parquet", "./in", "--reference", "old.txt", "--words", 8, "--unit", "word"]
    command.run(*words, "-o", "local", code=1)
    command.run(*words, "-o", "remote", "--scheduler", cluster.scheduler.address, code=1)
    assert (command.folder / "local/cuts.jsonl").stat().st_size > 0
    assert contents(command.folder / "remote") == contents(command.folder / "local")


@pytest.mark.parametrize("measure", [["--vector-field", "v"], ["--metric", "containment"]])
def test_vectors_and_containment_give_the_output_of_a_local_run(cluster, command, prose, measure):
    chance = random.Random(1)
    old = [{"text": prose(60), "v": [chance.gauss(0, 1) for _ in range(16)]} for _ in range(60)]
    parts = [{"text": r["text"][:160], "v": [2 * x for x in r["v"]]} for r in old[::3]]
    command.write("a.jsonl", "".join(json.dumps(record) + "\n" for record in old))
    pq.write_table(pa.Table.from_pylist(parts), command.folder / "b.parquet")
    words = ["dedup", "a.jsonl", "b.parquet", *measure]
    assert command.json(*words, "-o", "local")[0]["removed"] == len(parts)
    command.run(*words, "-o", "remote", "--scheduler", cluster.scheduler.address)
    assert contents(command.folder / "remote") == contents(command.folder / "local")


def test_the_output_is_that_of_a_local_run_though_a_worker_is_killed(cluster, command, arguments):
    local = command.run(*arguments, "-o", "local", "--json", code=1)
    assert all(json.loads(local.stdout)[kind] for kind in ("removed", "in_index", "contaminated"))

    victim, stalled = next(iter(cluster.processes)), command.folder / "stalled"
    cluster.run(exec, STALL, {"signal": str(stalled)}, workers=[victim])
    words = [*arguments, "-o", "remote", "--json", "--scheduler", cluster.scheduler.address]
    with subprocess.Popen([command.path, *words], stdout=subprocess.PIPE) as driver:
        try:
            deadline = time.monotonic() + 60
            while not stalled.exists():
                assert driver.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            cluster.processes[victim].kill()
            assert (driver.communicate(timeout=60)[0], driver.returncode) == (local.stdout, 1)
        finally:
            driver.kill()
    assert contents(command.folder / "remote") == contents(command.folder / "local")
