"""Reads the memory and CPU limits of Linux's control groups, which containers and SLURM set.

Version 2 of control groups has one tree of groups, and version 1 has a tree for each controller. In
both, a process is bound by the limits of its own group and of every ancestor, so we read them all.
Inside a container, the process's group may be mounted as the root of the tree, while
/proc/self/cgroup gives a longer path that does not exist there. Reading every ancestor up to the
root covers that case too.
"""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_TREES = Path("/sys/fs/cgroup")
_OWN_GROUPS = Path("/proc/self/cgroup")


def memory_limits() -> Iterator[int]:
    """Yields every memory limit that applies to this process, in bytes.

    `memory.high` counts as a limit. A process that passes it is not killed, but is slowed almost to
    a stop.
    """
    for group in _groups("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            yield from map(int, filter(str.isdigit, _words(group / name)))


def core_limits() -> Iterator[int]:
    """Yields every CPU quota that applies to this process, rounded up to whole cores.

    A group without a quota has `max` (version 2) or -1 (version 1) in its file, and is skipped.
    """
    for group in _groups("cpu"):
        old = _words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us")
        for words in (_words(group / "cpu.max"), old):
            if len(words) == 2 and words[0].isdigit():
                yield -(-int(words[0]) // int(words[1]))


def _groups(controller: str) -> Iterator[Path]:
    """Yields the directories of this process's groups for `controller`, and of their ancestors."""
    for line in _read_if_there(_OWN_GROUPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            tree, own = _TREES / (controllers and controller), PurePosixPath(name.lstrip("/"))
            yield from (tree / group for group in (own, *own.parents))


def _words(path: Path) -> list[str]:
    return _read_if_there(path).split()


def _read_if_there(path: Path) -> str:
    try:
        return path.read_text(errors="surrogateescape")
    except OSError:
        return ""
