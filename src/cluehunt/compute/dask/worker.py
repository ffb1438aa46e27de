"""The functions that run on Dask's workers: one to check a worker, and one to run a batch.

A task carries all that it needs, so the machines share no disk.
"""

import asyncio
import ctypes
import functools
import hashlib
import platform
from concurrent.futures import wait
from importlib import metadata
from pathlib import Path
from typing import Any

import distributed
from distributed.core import Status

from cluehunt.compute.dask.filters import LogPart, keep, learn
from cluehunt.compute.dask.outages import outlast_outages
from cluehunt.compute.fingerprint import fingerprint as run_workload
from cluehunt.compute.move import BatchFunction, Result
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import Batch
from cluehunt.errors import CluehuntError
from cluehunt.system.resources import memory_limit, thread_count
from cluehunt.system.version import __version__

_PACKAGE_FOLDER = Path(__file__).parents[2]
_POLL_SECONDS = 0.1
_FINGERPRINT_THREADS = 4
_FILTER_SHARE = 0.4  # A filter gets this much on top of the moves' memory: a fifth of the limit.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From malloc.h.


@functools.cache
def version() -> str:
    """The versions of cluehunt and Dask on this machine, in words.

    It includes a digest of the Python source, since two checkouts may share a version number.
    """
    code, dask = source_digest(_PACKAGE_FOLDER), metadata.version("distributed")
    return f"cluehunt {__version__} (source {code}) on Dask {dask}"


def source_digest(folder: Path) -> str:
    """A digest of the Python files under `folder`, which is the same on every system.

    Git may end a checkout's lines with CRLF on Windows, where paths also sort without their case.
    """
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*.py"), key=lambda path: path.parts):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]


@functools.cache
def fingerprint() -> str:
    """The fingerprint that `cluehunt bench` would print here. It shows a faulty build or CPU."""
    return run_workload(min(thread_count(None), _FINGERPRINT_THREADS))


async def describe(dask_worker: Any) -> dict[str, Any]:
    """Prepare a worker for batches, and say what it runs and what it has.

    The answer holds only plain types, so that a client of another version can read it.
    """
    _keep_freed_memory()
    outlast_outages()
    return {
        "version": version(),
        "fingerprint": await asyncio.to_thread(fingerprint),
        "threads": dask_worker.state.nthreads,
        "memory": _memory(dask_worker),
    }


def catch_up(parts: list[LogPart]) -> None:
    """The task that adds to this worker's copies of the shared filters."""
    learn(parts, int(_memory(distributed.get_worker()) * _FILTER_SHARE))


def run_move(
    move: BatchFunction[Result],
    batch: Batch,
    alone: bool,
    expected: tuple[str, str],
    parts: list[LogPart],
) -> Result:
    """The task for one batch. `expected` is the client's version and fingerprint."""
    # A worker may have been replaced by another at the same address since it was described.
    if (version(), fingerprint()) != expected:
        raise CluehuntError("it is no longer the worker that was checked")
    catch_up(parts)
    worker = distributed.get_worker()
    threads, memory = worker.state.nthreads, _memory(worker)
    limits = (threads, memory) if alone else (1, max(memory // threads, 1))
    # The move runs on a thread of its own, so that this one can cancel it by leaving the block.
    with ThreadExecutor(*limits) as executor:
        running = executor.submit(move, batch, alone=alone)
        while not wait([running], _POLL_SECONDS).done:
            keep(parts)
            if not _is_wanted(worker):
                raise distributed.Reschedule
        return running.result()


def _keep_freed_memory() -> None:
    """Let glibc keep the memory that a batch frees, for the next batch.

    A Dask nanny tells glibc to give memory back at once, and the page faults then cost the {+1}
    move a third of its speed. These are the thresholds that glibc rises to when it is left alone.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def _memory(worker: Any) -> int:
    """The bytes that moves may use: half of the worker's limit, as Dask pauses a worker at 80%."""
    return memory_limit((worker.memory_manager.memory_limit or 0) // 2 or None)


def _is_wanted(worker: Any) -> bool:
    """Whether anyone still waits for the task that this thread runs.

    Dask cannot stop a running task. When its client leaves or is killed, Dask only marks it.
    """
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status in (Status.closing, Status.closed)
    return task is not None and task.state != "cancelled" and not is_closing
