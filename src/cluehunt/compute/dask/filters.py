"""The `SharedFilter` on Dask: a log of fingerprints on the client, and a table on each worker.

Each task carries the part of the log that its worker has not been sent yet. A worker that has just
joined is first sent the whole log, in parts. Every fingerprint goes to every worker process, so a
few processes with many threads cost less than many processes with one thread each.

The log takes 8 bytes for a fingerprint, where a full table takes 4. So in the same memory, the log
holds half as many fingerprints as the filter of a hunt on threads.
"""

from __future__ import annotations

import threading
import time
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

import numpy as np

from cluehunt.compute.shared_filter import Fingerprints
from cluehunt.errors import CluehuntError
from cluehunt.system.variant import kernel

if TYPE_CHECKING:
    from cluehunt._kernel import Filter

# The most fingerprints in one `LogPart`. They take 4 MB, and Dask warns of a task over 10 MB.
MOST_IN_A_PART = 1 << 19
# A worker is not told when a hunt is killed, so it drops a copy that has been idle this long.
_IDLE_SECONDS = 60


class LogPart(NamedTuple):
    """Some fingerprints of one filter, on their way to a worker."""

    token: str  # The id of the filter.
    memory: int  # The filter's memory limit, in bytes.
    fingerprints: Fingerprints
    is_first: bool  # Whether the worker must start a new, empty copy before it adds them.


class RemoteFilter:
    """A log of the latest fingerprints that fit in `memory` bytes.

    Only `token` is pickled. On a worker, `table` uses it to find that worker's copy of the filter.
    """

    def __init__(self, memory: int) -> None:
        self.token, self._memory = uuid4().hex, memory
        # Each fingerprint has a serial number. `_starts[i]` is the number of the first fingerprint
        # in `_arrays[i]`, and the last entry of `_starts` is the number that the next one will get.
        self._arrays: list[Fingerprints] = []
        self._starts = [0]
        # The hunt's thread adds to the log while the event loop's thread reads it.
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return {"token": self.token}

    def add(self, fingerprints: Fingerprints) -> None:
        with self._lock:
            self._arrays.append(fingerprints)
            self._starts.append(self._starts[-1] + len(fingerprints))
            room = self._memory // fingerprints.itemsize
            too_old = max(bisect_right(self._starts, self._starts[-1] - room) - 1, 0)
            del self._arrays[:too_old], self._starts[:too_old]

    def part_from(self, number: int | None) -> tuple[LogPart, int]:
        """Returns the next part for a worker that has had the fingerprints before `number`.

        `number` is None for a worker that has no copy yet. The second result is the `number` to
        pass for that worker next time.
        """
        with self._lock:
            start = max(number or 0, self._starts[0])
            stop = min(start + MOST_IN_A_PART, self._starts[-1])
            first, last = (bisect_right(self._starts, one) - 1 for one in (start, stop))
            held = zip(self._starts[first : last + 1], self._arrays[first : last + 1], strict=False)
            slices = [array[max(start - at, 0) : stop - at] for at, array in held]
        fingerprints = np.concatenate([np.empty(0, np.uint64), *slices])
        return LogPart(self.token, self._memory, fingerprints, number is None), stop

    def table(self) -> Filter:
        return _copies[self.token].table


@dataclass
class _Copy:
    table: Filter
    last_used: float = field(default_factory=time.monotonic)


_copies: dict[str, _Copy] = {}  # This worker process's copies of the filters, by their tokens.


def learn(parts: list[LogPart], memory: int) -> None:
    """Adds `parts` to this worker's copies of the filters. A new copy gets up to `memory` bytes."""
    for part in parts:
        if part.is_first:
            _copies[part.token] = _Copy(kernel().new_filter(min(part.memory, memory)))
            threading.Thread(target=_drop_when_idle, args=[part.token], daemon=True).start()
        if not (copy := _copies.get(part.token)):
            raise CluehuntError("it was idle, and has dropped its copy of the walks' filter")
        copy.table.add(part.fingerprints)
    keep(parts)


def keep(parts: list[LogPart]) -> None:
    """Marks the copies that `parts` belong to as in use, so that they are not dropped as idle."""
    for copy in filter(None, (_copies.get(part.token) for part in parts)):
        copy.last_used = time.monotonic()


def _drop_when_idle(token: str) -> None:
    while token in _copies and time.monotonic() < _copies[token].last_used + _IDLE_SECONDS:
        time.sleep(_IDLE_SECONDS / 10)
    _copies.pop(token, None)
