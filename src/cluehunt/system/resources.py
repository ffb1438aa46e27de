"""The cores and the memory that this process may use, within a container's or a job's limits."""

import os
import resource
from collections.abc import Iterator
from pathlib import Path

from cluehunt.errors import InputError

MOST_THREADS = 4096
MOST_MEMORY = 1 << 60

_CGROUPS = Path("/sys/fs/cgroup")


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
