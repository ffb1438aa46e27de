"""Feeds a stream of puzzles to one move, so that little is in memory at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from cluehunt.compute.driver import BatchSizer, Dispatcher, Report, Task
from cluehunt.compute.executor import Executor
from cluehunt.compute.move import Move
from cluehunt.core.batch import Batch, empty_batch

# After this many refusals the rest of the list is presumably no better, and the sweep stops.
MOST_REFUSALS = 5
_POLL_SECONDS = 0.25
_MOST_SHRINKING = 8
_BYTES_PER_RESULT = 256  # In the kernel's growing list, in the outcome, and as a key.
_RESULTS_PER_TASK = (1 << 10, 1 << 17)  # However little memory there is, and however much.


@runtime_checkable
class Divisible(Protocol):
    """A move that may have too many results for one source, and that never refuses any."""

    def results_per_source(self, batch: Batch) -> int:
        """At most."""

    def part(self, first: int, count: int) -> Move:
        """The move that makes only so many of each source's results."""


@dataclass(frozen=True)
class Step:
    results: Batch
    unique: NDArray[np.bool_]
    finished: Batch  # The inputs that have now given all their results.


class Sweep:
    """Inputs are numbered from 0. A step counts as finished once the next is asked for."""

    def __init__(
        self, move: Move, batches: Iterable[Batch], total: int, executor: Executor, memory: int
    ) -> None:
        self.finished = 0
        self.refused: dict[int, Batch] = {}
        self._move = move
        self._batches = batches
        self._total = total
        self._executor = executor
        self._memory = memory
        self._results_per_source = 1.0
        self._sizer = BatchSizer()
        self._next = 0
        self._started: set[int] = set()  # And not finished.
        self._flying: Counter[int] = Counter()  # Parts, by source.
        self._dividing: int | None = None  # The source that has parts yet to be started.

    def run(self) -> Iterator[Step]:
        """A step for each batch as it ends, and an empty one after a short silence."""
        tasks = self._tasks()
        dispatcher = Dispatcher(self._executor, lambda: next(tasks, None))
        while len(self.refused) < MOST_REFUSALS and dispatcher.fill():
            reports = list(dispatcher.reports(_POLL_SECONDS))
            if not reports:
                yield Step(empty_batch(), np.empty(0, np.bool_), empty_batch())
            while reports:
                yield from self._take(reports.pop())

    @property
    def leading(self) -> int:
        """How many inputs from the start are all finished."""
        return min(self._started, default=self._next)

    def unfinished(self) -> list[int]:
        """Those refused, and then the others."""
        others = sorted(self._started.difference(self.refused))
        return [*sorted(self.refused), *others, *range(self._next, self._total)]

    def _tasks(self) -> Iterator[Task[bool]]:
        """A task's label says whether it is a part of one source."""
        for batch in self._batches:
            most = self._move.results_per_source(batch) if isinstance(self._move, Divisible) else 0
            while len(batch):
                room = self._room()
                size = min(self._size(most, room), len(batch))
                taken, batch = batch[:size], batch[size:]
                ids = np.arange(self._next, self._next + size)
                self._started.update(ids.tolist())
                self._next += size
                task = Task(self._move, taken, ids, False, alone=self._total == 1)
                yield from self._parts(task, room) if most > room else [task]

    def _room(self) -> int:
        """For the results of one task. It shrinks as workers join."""
        least, most = _RESULTS_PER_TASK
        return min(max(self._memory // self._executor.slots // _BYTES_PER_RESULT, least), most)

    def _size(self, most_per_source: int, room: int) -> int:
        fitting = int(room / max(self._results_per_source, most_per_source))
        # Smaller batches at the end keep every thread busy, but tiny ones cost more than they gain.
        share = -(-(self._total - self._next) // self._executor.slots)
        least = self._sizer.size // _MOST_SHRINKING
        return max(1, min(self._sizer.size, fitting, max(share, least)))

    def _parts(self, whole: Task[bool], size: int) -> Iterator[Task[bool]]:
        assert isinstance(self._move, Divisible)
        source = int(whole.ids[0])
        total = max(self._move.results_per_source(whole.batch), 1)
        for first in range(0, total, size):
            self._dividing = source if first + size < total else None
            self._flying[source] += 1
            yield Task(self._move.part(first, size), whole.batch, whole.ids, True)

    def _take(self, report: Report[bool]) -> Iterator[Step]:
        task, outcome, finished = report.task, report.outcome, report.finished
        if not task.label:
            self._sizer.learn(report)
            self._results_per_source = max(len(outcome.puzzles) / len(task.ids), 1)
        elif not self._is_last_part(int(task.ids[0])):
            finished = finished[:0]
        yield Step(outcome.puzzles, outcome.unique, task.batch[finished - task.ids[0]])
        self._started.difference_update(finished.tolist())
        self.finished += len(finished)
        self.refused |= dict.fromkeys(report.refused.tolist(), task.batch)

    def _is_last_part(self, source: int) -> bool:
        self._flying -= Counter([source])
        return source not in self._flying and source != self._dividing
