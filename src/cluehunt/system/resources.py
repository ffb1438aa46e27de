"""The cores and the memory that this process may use, within a container's or a job's limits."""

import os
import resource

from cluehunt.system import cgroups


def thread_count(threads: int | None) -> int:
    """`threads`, or by default the cores that this process may use."""
    return _usable_cores() if threads is None else threads


def memory_limit(memory: int | None) -> int:
    """`memory`, or by default half of the bytes that this process may use."""
    return _usable_memory() // 2 if memory is None else memory


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *cgroups.core_limits()])


def _usable_memory() -> int:
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *cgroups.memory_limits()]
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            limits.append(limit)
    return min(limits)
