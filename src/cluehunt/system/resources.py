"""The cores and the memory that this process may use, within a container's or a job's limits."""

import os
import sys

from cluehunt.system import cgroups


def thread_count(threads: int | None) -> int:
    """Returns `threads`, or if that is None, the number of cores that this process may use."""
    return _usable_cores() if threads is None else threads


def memory_limit(memory: int | None) -> int:
    """Returns `memory`, or if that is None, half of the bytes that this process may use."""
    return _usable_memory() // 2 if memory is None else memory


if sys.platform == "win32":
    import psutil

    def _usable_cores() -> int:
        """Counts the cores in this process's affinity mask, or all cores if there are over 64.

        On Windows, an affinity mask covers only one processor group, of at most 64 cores.
        """
        every = os.cpu_count() or 1
        return every if every > 64 else len(psutil.Process().cpu_affinity())

    def _usable_memory() -> int:
        return int(psutil.virtual_memory().total)

else:
    import resource

    def _usable_cores() -> int:
        if sys.platform == "linux":
            return min([len(os.sched_getaffinity(0)), *cgroups.core_limits()])
        return os.cpu_count() or 1

    def _usable_memory() -> int:
        limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
        for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                limits.append(limit)
        return min([*limits, *cgroups.memory_limits()])
