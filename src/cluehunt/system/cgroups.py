"""The limits that Linux's control groups put on this process. Containers and SLURM set them.

Version 2 has one tree of groups, and version 1 a tree for each controller. In both, the limits of
every group above ours hold too. A container may see its own group as the root of a tree, under a
longer name that leads nowhere; going up to the root finds that as well.
"""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_TREES = Path("/sys/fs/cgroup")
_OWN_GROUPS = Path("/proc/self/cgroup")


def memory_limits() -> Iterator[int]:
    """Each limit in bytes. Above `memory.high` a process is not killed, but all but stopped."""
    for group in _groups("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            yield from map(int, filter(str.isdigit, _words(group / name)))


def core_limits() -> Iterator[int]:
    """Each quota of CPU time, in whole cores. A group with none has `max`, or -1."""
    for group in _groups("cpu"):
        old = _words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us")
        for words in (_words(group / "cpu.max"), old):
            if len(words) == 2 and words[0].isdigit():
                yield -(-int(words[0]) // int(words[1]))


def _groups(controller: str) -> Iterator[Path]:
    """The folders of our groups for that controller, and of those above them."""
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
