"""Runs one move over a stream of puzzles, so that little is in memory at a time.

A sweep cuts the stream into tasks for the driver, and records which inputs are finished. Each task
holds as many inputs as fit both the CPU time of a batch and the memory for its results. If a single
input has too many results, it is run in several parts. For example, deleting 5 clues from a 39-clue
puzzle gives over half a million results.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from cluehunt.compute.driver import BatchSizer, Driver, Report, Task
from cluehunt.compute.executor import Executor
from cluehunt.compute.move import Move, Outcome
from cluehunt.core.batch import Batch, Indices, empty_batch

# An input is refused if it exceeds a limit even when it runs alone. After this many refusals the
# sweep stops, since the rest of the list is presumably no better.
MOST_REFUSALS = 5
_MOST_SHRINKING = 8  # A list's last batches are up to this many times smaller than the others.
_BYTES_PER_RESULT = 256  # A result is held in the kernel's list, in the outcome, and as a key.
# The bounds on the results that one task is allowed, however little or much memory there is.
_FEWEST_RESULTS, _MOST_RESULTS = 1 << 10, 1 << 17


@runtime_checkable
class Divisible(Protocol):
    """A move that can produce the results of one input in parts. It always finishes an input."""

    def results_per_source(self, batch: Batch) -> int:
        """Returns the largest number of results that any one puzzle of `batch` has."""

    def part(self, first: int, count: int) -> Move:
        """Returns a move that makes only `count` results of each input, from number `first` on."""


@dataclass(frozen=True)
class SweepOutput:
    """The results of one task of a sweep."""

    results: Batch
    unique: NDArray[np.bool_]  # For each result, whether it is known to have one solution.
    finished: Batch  # The inputs that have now given all their results.


class Sweep:
    """Runs `move` on the `total` puzzles in `batches`, which are numbered from 0 in their order.

    The results of the tasks in flight should fit in `memory` bytes.

    An input counts as finished only once the caller has taken its output and asks for the next. So
    after an interruption, the caller has had the results of every finished input.
    """

    def __init__(
        self, move: Move, batches: Iterable[Batch], total: int, executor: Executor, memory: int
    ) -> None:
        self.finished = 0  # The number of finished inputs.
        self.refused: dict[int, Batch] = {}  # Each refused input, as a batch of one, by its number.
        self._move = move
        self._batches = batches
        self._total = total
        self._executor = executor
        self._memory = memory
        self._results_per_source = 1.0  # The mean number of results per input in the latest task.
        self._sizer = BatchSizer()
        self._next = 0  # The number of the first input that has not been started.
        self._running: set[int] = set()  # The inputs that are started but not finished.
        self._parts_in_flight: Counter[int] = Counter()  # The keys are the inputs' numbers.
        self._being_divided: int | None = None  # The input that has parts yet to be started.

    def run(self) -> Iterator[SweepOutput]:
        """Yields the output of each task as it ends.

        While no task ends, it yields empty outputs, so that the caller can show progress.
        """
        tasks = self._tasks()
        driver = Driver(self._executor, lambda: next(tasks, None))
        for report in driver.run(lambda: len(self.refused) >= MOST_REFUSALS):
            if report:
                yield from report.task.on_report(report)
            else:
                yield SweepOutput(empty_batch(), np.empty(0, np.bool_), empty_batch())

    @property
    def leading(self) -> int:
        """Returns how many inputs at the start of the list are finished without a gap."""
        return min(self._running, default=self._next)

    def unfinished(self) -> list[int]:
        """Returns the numbers of all the unfinished inputs.

        The refused inputs, which exceeded a limit even when they ran alone, come first.
        """
        others = sorted(self._running.difference(self.refused))
        return [*sorted(self.refused), *others, *range(self._next, self._total)]

    def _tasks(self) -> Iterator[Task[Outcome]]:
        for batch in self._batches:
            most = self._move.results_per_source(batch) if isinstance(self._move, Divisible) else 0
            while len(batch):
                room = self._room_for_results()
                size = min(self._batch_size(most, room), len(batch))
                taken, batch = batch[:size], batch[size:]
                ids = np.arange(self._next, self._next + size)
                self._running.update(ids.tolist())
                self._next += size
                task = Task(self._move, taken, ids, self._take_batch, alone=self._total == 1)
                yield from self._parts(task, room) if most > room else [task]

    def _room_for_results(self) -> int:
        """Returns how many results one task may give. The number shrinks as more workers join."""
        fitting = self._memory // self._executor.slots // _BYTES_PER_RESULT
        return min(max(fitting, _FEWEST_RESULTS), _MOST_RESULTS)

    def _batch_size(self, most_per_source: int, room: int) -> int:
        """Returns how many inputs the next task takes, if it may give `room` results.

        `most_per_source` is the most results that an input has, or 0 if the move cannot tell.
        """
        fitting = int(room / max(self._results_per_source, most_per_source))
        # Smaller batches at the end keep every thread busy, but tiny ones cost more than they gain.
        share = -(-(self._total - self._next) // self._executor.slots)
        least = self._sizer.size // _MOST_SHRINKING
        return max(1, min(self._sizer.size, fitting, max(share, least)))

    def _parts(self, whole: Task[Outcome], size: int) -> Iterator[Task[Outcome]]:
        """Divides `whole`, a task of one input, into tasks of at most `size` results each."""
        assert isinstance(self._move, Divisible)
        source = int(whole.ids[0])
        total = max(self._move.results_per_source(whole.batch), 1)
        for first in range(0, total, size):
            self._being_divided = source if first + size < total else None
            self._parts_in_flight[source] += 1
            yield Task(self._move.part(first, size), whole.batch, whole.ids, self._take_part)

    def _take_batch(self, report: Report[Outcome]) -> Iterator[SweepOutput]:
        self._sizer.learn(report)
        self._results_per_source = max(len(report.outcome.puzzles) / len(report.task.ids), 1)
        return self._output(report, report.finished)

    def _take_part(self, report: Report[Outcome]) -> Iterator[SweepOutput]:
        is_last = self._end_part(int(report.task.ids[0]))
        return self._output(report, report.finished if is_last else report.finished[:0])

    def _output(self, report: Report[Outcome], finished: Indices) -> Iterator[SweepOutput]:
        task, outcome = report.task, report.outcome
        yield SweepOutput(outcome.puzzles, outcome.unique, task.batch[finished - task.ids[0]])
        self._running.difference_update(finished.tolist())
        self.finished += len(finished)
        self.refused |= dict.fromkeys(report.refused.tolist(), task.batch)

    def _end_part(self, source: int) -> bool:
        """Counts one part of the input `source` as ended, and returns whether it was the last."""
        self._parts_in_flight -= Counter([source])
        return source not in self._parts_in_flight and source != self._being_divided
