"""What this process may use: a variant of the kernel, cores and memory."""

from __future__ import annotations

import os
import resource
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt import _kernel
from cluehunt._kernel import Cancel
from cluehunt.errors import InputError

if TYPE_CHECKING:
    from cluehunt._kernel import Variant

MOST_THREADS = 4096
MOST_MEMORY = 1 << 60

_CGROUPS = Path("/sys/fs/cgroup")
_LEAST_SLICE = 64  # Puzzles. Fewer are solved sooner than a thread starts.
_PARTS_AHEAD = 4

Part = TypeVar("Part")
Result = TypeVar("Result")
Scalar = TypeVar("Scalar", bound=np.generic)


def variant_name() -> str:
    """The widest instruction set that the CPU has, unless CLUEHUNT_SIMD names another."""
    name = os.environ.get("CLUEHUNT_SIMD") or list(_kernel.variants)[-1]
    if name not in _kernel.variants:
        choices = ", ".join(_kernel.variants)
        raise InputError(f"CLUEHUNT_SIMD is {name!r}, but this CPU runs only: {choices}")
    return name


def kernel() -> Variant:
    return _kernel.variants[variant_name()]


def thread_count(threads: int | None) -> int:
    """`threads`, or by default the cores that this process may use."""
    if threads is None:
        return _usable_cores()
    if not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    return threads


def memory_limit(memory: int | None) -> int:
    """`memory`, or by default half of the bytes that this process may use."""
    if memory is None:
        return _usable_memory() // 2
    if memory < 1:
        raise InputError(f"memory must be a positive number of bytes, not {memory}")
    return min(int(memory), MOST_MEMORY)


def map_slices(
    work: Callable[[NDArray[Any], Cancel], NDArray[Scalar]],
    rows: NDArray[Any],
    threads: int | None,
    least: int = _LEAST_SLICE,
) -> NDArray[Scalar]:
    """Run a kernel function that gives one row for each row in, on slices side by side."""
    if len(rows) < 2 * least and threads is None:
        return work(rows, Cancel())
    threads = thread_count(threads)
    slices = min(8 * threads, len(rows) // least)
    if threads == 1 or slices < 2:
        return work(rows, Cancel())
    return np.concatenate(list(side_by_side(work, np.array_split(rows, slices), threads)))


def side_by_side(
    work: Callable[[Part, Cancel], Result], parts: Iterable[Part], threads: int | None
) -> Generator[Result, None, None]:
    """The result of each part, in order. Only a few parts run ahead of the one awaited."""
    from concurrent.futures import Future, ThreadPoolExecutor

    threads, cancel = thread_count(threads), Cancel()
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for part in parts:
                running.append(pool.submit(work, part, cancel))
                if len(running) > _PARTS_AHEAD * threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            cancel.request()
            pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = (text.split() for text in _cgroup_settings("cpu.max"))
    limits = [-(-int(quota) // int(period)) for quota, period in quotas if quota.isdigit()]
    return min([cores or 1, *limits])


def _usable_memory() -> int:
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        limits += [int(text) for text in _cgroup_settings(name) if text.isdigit()]
    address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_space != resource.RLIM_INFINITY:
        limits.append(address_space)
    return min(limits)


def _cgroup_settings(name: str) -> Iterator[str]:
    """A setting of our control group and of those above it. Containers and SLURM set them."""
    own = _read_if_there(Path("/proc/self/cgroup")).rpartition("0::/")[2].partition("\n")[0]
    for group in (Path(own), *Path(own).parents):
        if text := _read_if_there(_CGROUPS / group / name).strip():
            yield text


def _read_if_there(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
