"""The loop that runs moves, for commands, hunts and the ladder alike.

The driver asks its caller for tasks while the executor has room for them, and hands back a report
as each task ends. Batches that run side by side share the memory, so a heavy puzzle may fail to
finish in its share. The driver then runs that puzzle again alone, with all the memory of a machine.
If that fails too and the move offers a slower fallback, the driver warns the user and runs the
fallback. Only then does it report the puzzle as refused.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from typing import Any, Generic, cast

import numpy as np

from cluehunt.compute.executor import Executor
from cluehunt.compute.move import BatchFunction, BatchResult, Result
from cluehunt.core.batch import Batch, Indices
from cluehunt.errors import CluehuntError

_POLL_SECONDS = 0.1

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class Task(Generic[Result]):
    """A move to run on one batch, and the function that will handle the result."""

    move: BatchFunction[Result]
    batch: Batch
    ids: Indices  # The caller's number for each puzzle of the batch.
    # The driver never calls this function. The driver's caller does, with each report on the task.
    on_report: Callable[["Report[Result]"], Any]
    alone: bool = False  # Whether the task gets all the memory of the machine that runs it.


@dataclass(frozen=True)
class Report(Generic[Result]):
    """The result of a task that has ended.

    A puzzle whose id is in neither `finished` nor `refused` is being tried again, and will appear
    in a later report.
    """

    task: Task[Result]
    outcome: Result
    finished: Indices  # The ids of the puzzles whose results are all in `outcome`.
    refused: Indices  # The ids of the puzzles that exceeded a limit even when they ran alone.
    # The CPU time that the caller should aim at when it sizes its next batches.
    best_seconds: float

    def with_outcome(self, outcome: BatchResult) -> "Report[Any]":
        """Returns a copy of this report that holds `outcome` in place of the original outcome."""
        return replace(cast("Report[Any]", self), outcome=outcome)


class BatchSizer:
    """Estimates how many puzzles a batch of one move should hold to take the desired CPU time."""

    MOST = 4096  # The most puzzles in a batch.
    # A batch is at most this many times as large as the one before, because a few quick puzzles say
    # little about the next ones.
    _MOST_GROWTH = 4

    def __init__(self) -> None:
        self.size = 1

    def learn(self, report: Report[Any]) -> None:
        """Updates `size` so that a batch takes about `report.best_seconds` at the task's speed."""
        puzzles, seconds = len(report.task.ids), report.outcome.cpu_seconds
        fitting = int(report.best_seconds * puzzles / max(seconds, 1e-6))
        self.size = max(1, min(fitting, self._MOST_GROWTH * max(self.size, puzzles), self.MOST))


class Driver:
    """Keeps an executor busy with the tasks that `next_task` returns.

    `next_task` returns None when it has no task at the moment. `lengthen` lets the caller ask for
    longer batches: it is given the executor's `batch_seconds`, and returns the `best_seconds` to
    put in a report.
    """

    def __init__(
        self,
        executor: Executor,
        next_task: Callable[[], Task[Any] | None],
        lengthen: Callable[[float], float] = lambda seconds: seconds,
    ) -> None:
        self._executor, self._lengthen = executor, lengthen
        self._next_task = next_task
        self._in_flight: dict[Future[Any], Task[Any]] = {}
        self._retries: deque[Task[Any]] = deque()
        self._warned: set[str] = set()

    def run(
        self,
        should_stop: Callable[[], object],
        patience: Callable[[], float] = lambda: _POLL_SECONDS,
    ) -> Iterator[Report[Any] | None]:
        """Yields a report as each task ends, until no work is left or `should_stop()` is true.

        It yields None whenever `patience()` seconds pass and no task ends, so that the caller can
        show progress. Tasks that are still in flight when it stops are cancelled when the executor
        is closed.
        """
        while not should_stop() and self._fill():
            ended = wait(self._in_flight, patience(), FIRST_COMPLETED).done
            if not ended:
                yield None
            while ended:
                yield self._report(ended.pop())

    def _fill(self) -> bool:
        """Submits as many tasks as there is room for, and returns whether any is in flight."""
        while self._has_room():
            if not (task := self._retries.popleft() if self._retries else self._next_task()):
                break
            self._in_flight[self._executor.submit(task.move, task.batch, alone=task.alone)] = task
        return bool(self._in_flight)

    def _has_room(self) -> bool:
        if len(self._in_flight) >= self._executor.slots:
            return False
        if self._executor.isolates or not self._in_flight:
            return True
        # This executor does not clear the machine for a task that must run alone. So nothing is
        # submitted while such a task is running, or is waiting for the other tasks to end.
        return not self._retries and not any(task.alone for task in self._in_flight.values())

    def _report(self, future: Future[Any]) -> Report[Any]:
        """Returns the report on an ended task, and queues any retries of its unfinished puzzles."""
        task, outcome = self._in_flight.pop(future), _outcome(future)
        finished, refused = np.delete(task.ids, outcome.unfinished), task.ids[outcome.unfinished]
        if not task.alone:
            self._retries.extend(_alone(task, at) for at in outcome.unfinished)
            refused = refused[:0]
        elif outcome.fallback:
            self._warn_once(outcome.fallback.warning)
            self._retries.append(replace(task, move=outcome.fallback.move))
            refused = refused[:0]
        return Report(
            task, outcome, finished, refused, self._lengthen(self._executor.batch_seconds)
        )

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            _log.warning(warning)


def _alone(task: Task[Result], at: int) -> Task[Result]:
    """Returns a task that runs only the puzzle at index `at` of `task`, with all the memory."""
    one = slice(at, at + 1)
    return replace(task, batch=task.batch[one], ids=task.ids[one], alone=True)


def _outcome(future: Future[Result]) -> Result:
    """Returns the result of `future`. An unexpected exception becomes a `CluehuntError`."""
    try:
        return future.result()
    except (CluehuntError, MemoryError):
        raise
    except Exception as error:
        raise CluehuntError(f"a batch failed: {error!r}; if it fails again, report it") from error
