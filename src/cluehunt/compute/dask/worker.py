"""The functions that run on Dask's workers, to check a worker and to run a batch on it.

A task carries all that it needs, so the machines share no disk.

Moves may use half of a worker's `--memory-limit`. A batch normally gets that half divided by the
worker's threads, and a batch that runs alone gets the whole half. The worker's copy of a shared
filter takes at most another fifth of the limit.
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
# A copy of a filter may take this fraction of the moves' memory, in addition to that memory. The
# moves get half of the worker's limit, so this is a fifth of the limit.
_FILTER_SHARE = 0.4
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # The parameter numbers of `mallopt`, from malloc.h.


@functools.cache
def version() -> str:
    """Returns a line of text with the versions of cluehunt and Dask on this machine.

    It includes a digest of the Python source, since two checkouts may share a version number.
    """
    code, dask = source_digest(_PACKAGE_FOLDER), metadata.version("distributed")
    return f"cluehunt {__version__} (source {code}) on Dask {dask}"


def source_digest(folder: Path) -> str:
    """Returns a digest of the Python files under `folder`, which is the same on every system.

    On Windows, Git may end lines with CRLF, and `Path` objects sort without regard to case. So line
    ends are normalised, and the files are sorted by the strings that make up their paths.
    """
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*.py"), key=lambda path: path.parts):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]


@functools.cache
def fingerprint() -> str:
    """Returns the fingerprint that `cluehunt bench` would print on this machine.

    If it differs between two machines with the same source, one has a faulty build or CPU.
    """
    return run_workload(min(thread_count(None), _FINGERPRINT_THREADS))


async def describe(dask_worker: Any) -> dict[str, Any]:
    """Prepares this worker for batches, and returns its version, fingerprint, threads and memory.

    The answer holds only built-in types, so that a client of another version can read it.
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
    """Adds the fingerprints in `parts` to this worker's copies of the shared filters."""
    learn(parts, int(_memory(distributed.get_worker()) * _FILTER_SHARE))


def run_move(
    move: BatchFunction[Result],
    batch: Batch,
    alone: bool,
    expected: tuple[str, str],
    parts: list[LogPart],
) -> Result:
    """Runs `move` on `batch` on this worker, after adding `parts` to the shared filters.

    `expected` is the client's version and fingerprint. If `alone`, the batch gets all the worker's
    threads, and all the memory that moves may use.
    """
    # A worker may have been replaced by another at the same address since it was described.
    if (version(), fingerprint()) != expected:
        raise CluehuntError("it is no longer the worker that was checked")
    catch_up(parts)
    worker = distributed.get_worker()
    threads, memory = worker.state.nthreads, _memory(worker)
    limits = (threads, memory) if alone else (1, max(memory // threads, 1))
    # The move runs on a separate thread, so that this thread can watch whether the task is still
    # wanted. Leaving the `with` block cancels the move.
    with ThreadExecutor(*limits) as executor:
        running = executor.submit(move, batch, alone=alone)
        while not wait([running], _POLL_SECONDS).done:
            keep(parts)
            if not _is_wanted(worker):
                raise distributed.Reschedule
        return running.result()


def _keep_freed_memory() -> None:
    """Lets glibc keep the memory that a batch frees, so that the next batch can reuse it.

    Dask's nanny starts a worker with a low `MALLOC_TRIM_THRESHOLD_`, which makes glibc return freed
    memory to the system at once. The page faults that follow cost {+1}, the main move of `climb`, a
    third of its speed. This overrides that setting with the thresholds that glibc rises to when it
    is left alone: 32 MiB for using mmap, and 64 MiB for trimming the heap.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def _memory(worker: Any) -> int:
    """Returns the bytes that moves may use on `worker`.

    That is half of its memory limit, because Dask pauses a worker at 80%. A worker without a limit
    gets the default of `memory_limit`.
    """
    return memory_limit((worker.memory_manager.memory_limit or 0) // 2 or None)


def _is_wanted(worker: Any) -> bool:
    """Returns whether the client still wants the task that this thread is running.

    Dask cannot stop a running task. When the client leaves or is killed, Dask only marks the task
    as cancelled, so the task must look for that mark itself.
    """
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status in (Status.closing, Status.closed)
    return task is not None and task.state != "cancelled" and not is_closing
