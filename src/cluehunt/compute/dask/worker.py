"""What runs on the other machines. A task carries all that it needs, so they share no disk."""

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

import cluehunt
from cluehunt.compute.move import Move, Outcome
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import Batch
from cluehunt.errors import CluehuntError
from cluehunt.system.resources import memory_limit, thread_count

_POLL_SECONDS = 0.1
_BENCH_THREADS = 4
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From malloc.h.


@functools.cache
def version() -> str:
    """With a digest of the Python source, since two checkouts may share a version number."""
    digest = hashlib.sha256()
    for path in sorted(Path(cluehunt.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    code, dask = digest.hexdigest()[:8], metadata.version("distributed")
    return f"cluehunt {cluehunt.__version__} (source {code}) on Dask {dask}"


@functools.cache
def fingerprint() -> str:
    """That of `cluehunt bench`: it shows that this build, on this CPU, gets the same results."""
    return cluehunt.bench(threads=min(thread_count(None), _BENCH_THREADS)).fingerprint


async def describe(dask_worker: Any) -> dict[str, Any]:
    """Plain types only, so that any version can read the answer."""
    _keep_freed_memory()
    return {
        "version": version(),
        "fingerprint": await asyncio.to_thread(fingerprint),
        "threads": dask_worker.state.nthreads,
        "memory": _memory(dask_worker),
    }


def run_move(move: Move, batch: Batch, alone: bool, expected: tuple[str, str]) -> Outcome:
    # A worker may have been replaced by another at the same address since it was described.
    if (version(), fingerprint()) != expected:
        raise CluehuntError("it is no longer the worker that was checked")
    worker = distributed.get_worker()
    threads, memory = worker.state.nthreads, _memory(worker)
    limits = (threads, memory) if alone else (1, max(memory // threads, 1))
    with ThreadExecutor(*limits) as executor:
        running = executor.submit(move, batch, alone=alone)
        while not wait([running], _POLL_SECONDS).done:
            if not _is_wanted(worker):
                raise distributed.Reschedule
        return running.result()


def _keep_freed_memory() -> None:
    """A Dask nanny has glibc give memory back at once, and the page faults cost {+1} a third.

    These are the thresholds that glibc rises to when it is left alone.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def _memory(worker: Any) -> int:
    """Half of the worker's limit, as for a local process. Dask pauses a worker at 80%."""
    return memory_limit((worker.memory_manager.memory_limit or 0) // 2 or None)


def _is_wanted(worker: Any) -> bool:
    """Dask cannot stop a running task. It only marks one whose client has left, or was killed."""
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status in (Status.closing, Status.closed)
    return task is not None and task.state != "cancelled" and not is_closing
