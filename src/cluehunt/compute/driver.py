"""The one loop that runs moves, for commands, hunts and the ladder alike.

The driver asks its caller for tasks while the executor has room for them, and hands back a report
as each ends. Batches that run side by side share the memory, so a heavy puzzle may fail to finish
in its share. The driver then runs that puzzle again alone. If that fails too, it tries the move's
slower fallback, with a warning, and only then reports the puzzle as refused.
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
    """One move on one batch, with the function that takes its result."""

    move: BatchFunction[Result]
    batch: Batch
    ids: Indices  # The caller's number for each puzzle of the batch.
    on_report: Callable[["Report[Result]"], Any]  # The driver's caller passes it each report.
    alone: bool = False  # Whether it gets all the memory of its machine.


@dataclass(frozen=True)
class Report(Generic[Result]):
    """A task that has ended. An id that is neither finished nor refused comes in a later report."""

    task: Task[Result]
    outcome: Result
    finished: Indices  # The ids whose results are all in the outcome.
    refused: Indices  # The ids that passed a limit even when they ran alone.
    best_seconds: float  # The CPU time that a batch should take.

    def with_outcome(self, outcome: BatchResult) -> "Report[Any]":
        """Returns the same report with an outcome that the caller has worked on further."""
        return replace(cast("Report[Any]", self), outcome=outcome)


class BatchSizer:
    """Learns how many puzzles of one move make a batch of the length that suits the executor."""

    MOST = 4096
    _MOST_GROWTH = 4  # A few quick puzzles say little about the next ones.

    def __init__(self) -> None:
        self.size = 1

    def learn(self, report: Report[Any]) -> None:
        puzzles, seconds = len(report.task.ids), report.outcome.cpu_seconds
        fitting = int(report.best_seconds * puzzles / max(seconds, 1e-6))
        self.size = max(1, min(fitting, self._MOST_GROWTH * max(self.size, puzzles), self.MOST))


class Driver:
    """Keeps an executor busy with tasks from `next_task`, which gives None if it has none now.

    `lengthen` turns the seconds for a batch that suit the executor into those that reports ask for.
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
        """Reports each task as it ends, until no work is left or `should_stop` says so.

        It also yields None after a silence of `patience()` seconds, so that the caller can show
        progress. Tasks that are in flight when it stops are cancelled as the executor closes.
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
        # This executor does not clear the machine for a task that is to run alone, so we do.
        return not self._retries and not any(task.alone for task in self._in_flight.values())

    def _report(self, future: Future[Any]) -> Report[Any]:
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
    one = slice(at, at + 1)
    return replace(task, batch=task.batch[one], ids=task.ids[one], alone=True)


def _outcome(future: Future[Result]) -> Result:
    try:
        return future.result()
    except (CluehuntError, MemoryError):
        raise
    except Exception as error:
        raise CluehuntError(f"a batch failed: {error!r}; if it fails again, report it") from error
