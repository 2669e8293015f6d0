"""Runs a job's tasks on a Dask cluster. Only their numbers pass through it, never documents."""

import contextlib
import logging
import os
import queue
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any

from nearkin import _native

CONNECT_SECONDS = 10
POLL_SECONDS = 0.1
NO_WORKER_SECONDS = 5
# A driver that is killed cannot tell the workers to forget its run.
MOST_ATTACHED_RUNS = 4

# Plain values, since a worker of another version must be able to read them.
Run = dict[str, Any]


def _pyarrow_version() -> str:
    from importlib import metadata

    try:
        return metadata.version("pyarrow")
    except metadata.PackageNotFoundError:
        return "none"


def _make_entry() -> Callable[[int, str, Run], None]:
    # A nested function is pickled by value, so the scheduler needs no nearkin, and a worker that
    # lacks this version can say so.
    def entry(task: int, stage: str, run: Run) -> None:
        from distributed import get_worker

        worker = get_worker()
        try:
            try:
                from nearkin import __version__ as version
            except ImportError:
                version = "none"
            if version != run["nearkin"]:
                raise ValueError(
                    f"its version of nearkin is {version}, and this one is {run['nearkin']}."
                    " Install the same on every worker."
                )
            from nearkin._cluster import attach

            memory_limit = worker.memory_manager.memory_limit or 0
            attach(run, worker.state.nthreads, memory_limit).run(stage, task)
        except (OSError, ValueError) as error:
            raise type(error)(f"worker {worker.address}: {error}") from None

    return entry


_attached: dict[str, _native.TaskWorker] = {}
_attaching = threading.Lock()


def attach(run: Run, threads: int, memory_limit: int) -> _native.TaskWorker:
    """On a worker: lists the inputs and plans the job, once for all its tasks."""
    with _attaching:
        if run["id"] in _attached:
            return _attached[run["id"]]
        try:
            worker = _native.TaskWorker(run["request"], run["folder"], threads, memory_limit)
        except (FileNotFoundError, PermissionError) as error:
            raise type(error)(
                f"{str(error).rstrip('.')}. Every worker must see the inputs and the output folder"
                " under the same paths."
            ) from None
        # Each version writes other bytes.
        if worker.reads_parquet() and (version := _pyarrow_version()) != run["pyarrow"]:
            raise ValueError(
                f"its version of pyarrow is {version}, and this one is {run['pyarrow']}."
                " Install the same on every worker."
            )
        if len(_attached) == MOST_ATTACHED_RUNS:
            del _attached[next(iter(_attached))]
        _attached[run["id"]] = worker
        return worker


def _make_forget() -> Callable[[str], None]:
    def forget(run_id: str) -> None:
        import sys

        getattr(sys.modules.get("nearkin._cluster"), "_attached", {}).pop(run_id, None)

    return forget


def describe_run(request: bytes) -> Run:
    """`request` is what AttachToRun() in service/attach.h takes."""
    return {
        "id": uuid.uuid4().hex,
        "request": request,
        "folder": os.getcwdb(),
        "nearkin": _native.version,
        "pyarrow": _pyarrow_version(),
    }


class Cluster:
    """The driver's connection for one run."""

    def __init__(self, address: str, request: bytes) -> None:
        try:
            import distributed
        except ImportError:
            raise ValueError("`scheduler` needs Dask. Run: pip install distributed") from None
        self._address = address
        self._run = describe_run(request)
        try:
            self._client: Any = distributed.Client(
                address, timeout=_connect_seconds(), set_as_default=False, name="nearkin"
            )
        except (OSError, ValueError) as error:
            raise ConnectionError(
                f"{address}: cannot reach a Dask scheduler there ({error}). Give the address that"
                " `dask scheduler` prints."
            ) from None

    def run(self, stage: str, tasks: list[int]) -> Iterator[int | str]:
        """Yields, several times a second, how many more tasks are done, or a note for the user."""
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # A stage can run twice, and Dask would not repeat a task whose key it remembers.
        call = uuid.uuid4().hex
        keys = [f"nearkin-{stage}-{call}-{task}" for task in tasks]
        running = set(self._client.map(_make_entry(), tasks, key=keys, stage=stage, run=self._run))
        for future in running:
            future.add_done_callback(ended.put)
        quiet_since, told = time.monotonic(), False
        while running:
            try:
                future = ended.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if self._client.status != "running":
                    raise self._lost("the connection is closed") from None
                if not told and time.monotonic() - quiet_since > NO_WORKER_SECONDS:
                    quiet_since, told = time.monotonic(), not self._client.nthreads()
                    if told:
                        yield f"{self._address}: waiting for a worker to join."
                yield 0
                continue
            self._check(future)
            # The result is a file. Once released, the task is not run again if its worker is lost.
            running.remove(future)
            future.release()
            quiet_since, told = time.monotonic(), False
            yield 1

    def _check(self, future: Any) -> None:
        import concurrent.futures

        from distributed import KilledWorker

        if future.status == "finished":
            return
        try:
            future.result()
        except KilledWorker as error:
            raise OSError(
                f"every worker that ran {error.task} died. Give the workers more memory, or lower"
                " `memory`; the same command then resumes."
            ) from None
        except concurrent.futures.CancelledError as error:
            raise self._lost(getattr(error, "reason", "cancelled")) from None

    def _lost(self, cause: str) -> ConnectionError:
        return ConnectionError(
            f"{self._address}: lost the scheduler ({cause}). The same command resumes the run."
        )

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.closing(self._client):
                self._client.run(_make_forget(), self._run["id"], on_error="ignore")
            return
        # Closing cancels Dask's attempt to reconnect, of which it would log a long traceback.
        log = logging.getLogger("distributed.client")
        was_disabled, log.disabled = log.disabled, True
        try:
            self._client.close()
        finally:
            log.disabled = was_disabled


def _connect_seconds() -> Any:
    # Dask's own 30 seconds are a long wait for a mistyped address.
    return os.environ.get("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", CONNECT_SECONDS)
