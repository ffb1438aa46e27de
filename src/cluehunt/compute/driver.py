"""Keeps an executor busy, in batches of a sensible size, and retries what lacked memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from cluehunt.compute.executor import Executor
from cluehunt.compute.move import Move, Outcome
from cluehunt.core.batch import Batch, Indices
from cluehunt.errors import CluehuntError

Label = TypeVar("Label")


class BatchSizer:
    """Sizes a move's batches, so that each takes the time that suits the executor."""

    MOST = 4096

    def __init__(self) -> None:
        self.size = 1

    def learn(self, report: Report[Any]) -> None:
        puzzles, seconds = len(report.task.ids), report.outcome.cpu_seconds
        fitting = int(report.best_seconds * puzzles / max(seconds, 1e-6))
        self.size = max(1, min(fitting, 4 * max(self.size, puzzles), self.MOST))


@dataclass(frozen=True)
class Task(Generic[Label]):
    move: Move
    batch: Batch
    ids: Indices  # The caller's number for each puzzle.
    label: Label
    alone: bool = False


@dataclass(frozen=True)
class Report(Generic[Label]):
    task: Task[Label]
    outcome: Outcome
    finished: Indices  # Ids. One that is in neither array will be reported again.
    refused: Indices
    best_seconds: float  # For a batch on this executor, as it is now.


class Dispatcher(Generic[Label]):
    """Draws tasks from `next_task`, which gives None when it has none at the moment."""

    def __init__(self, executor: Executor, next_task: Callable[[], Task[Label] | None]) -> None:
        self._executor = executor
        self._next_task = next_task
        self._flying: dict[Future[Outcome], Task[Label]] = {}
        self._retries: deque[Task[Label]] = deque()

    def fill(self) -> bool:
        """Submit what there is room for. False once there is nothing left to wait for."""
        while self._has_room():
            if not (task := self._retries.popleft() if self._retries else self._next_task()):
                break
            self._submit(task)
        return bool(self._flying)

    def reports(self, timeout: float) -> Iterator[Report[Label]]:
        """Wait for tasks to end, and report those that have."""
        for future in wait(self._flying, timeout, FIRST_COMPLETED).done:
            yield self._report(self._flying.pop(future), _outcome(future))

    def _has_room(self) -> bool:
        if self._executor.isolates or not self._flying:
            return len(self._flying) < self._executor.slots
        needs_quiet = self._retries or any(task.alone for task in self._flying.values())
        return not needs_quiet and len(self._flying) < self._executor.slots

    def _submit(self, task: Task[Label]) -> None:
        self._flying[self._executor.submit(task.move, task.batch, alone=task.alone)] = task

    def _report(self, task: Task[Label], outcome: Outcome) -> Report[Label]:
        left = task.ids[outcome.unfinished]
        finished = np.delete(task.ids, outcome.unfinished)
        if task.alone:
            return Report(task, outcome, finished, left, self._executor.batch_seconds)
        for at in outcome.unfinished:
            one = slice(at, at + 1)
            self._retries.append(
                replace(task, batch=task.batch[one], ids=task.ids[one], alone=True)
            )
        return Report(task, outcome, finished, left[:0], self._executor.batch_seconds)


def _outcome(future: Future[Outcome]) -> Outcome:
    try:
        return future.result()
    except (CluehuntError, MemoryError):
        raise
    except Exception as error:
        raise CluehuntError(f"a batch failed: {error!r}; if it fails again, report it") from error
