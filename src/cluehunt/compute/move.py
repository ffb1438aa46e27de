"""Moves, and where they run. Commands and campaigns all submit their work to an `Executor`."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch, Indices
from cluehunt.core.symmetry import subcanon

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    """What a move made of a batch."""

    puzzles: Batch  # In subcanon form.
    sources: Indices  # For each result, the index of the puzzle that it came from.
    unique: NDArray[np.bool_]
    unfinished: Indices  # Sources that passed a limit; none of their results is listed.
    cpu_seconds: float


class MoveContext:
    """What one run of a move may use: some memory, and any thread that has nothing else to do."""

    def __init__(
        self, memory: int, alone: bool, cancel: CancelToken, pool: ThreadPoolExecutor, spare: int
    ) -> None:
        self.memory = memory
        self.alone = alone  # If not, what is left unfinished is run again with all the memory.
        self.cancel = cancel
        self.spare_threads = spare
        self._pool = pool
        self._started = time.thread_time()
        self._helped: list[float] = []

    def share(self, stage: Callable[[CancelToken], T]) -> list[T]:
        """Call a stage that divides its work between however many threads call it."""
        helpers = [self._pool.submit(self._help, stage) for _ in range(self.spare_threads)]
        try:
            own = stage(self.cancel)
        finally:
            # Helpers still queued behind other batches are not waited for, so nothing deadlocks.
            helpers = [helper for helper in helpers if not helper.cancel()]
            wait(helpers)
        return [own, *(helper.result() for helper in helpers)]

    def outcome(
        self, puzzles: Batch, sources: NDArray[np.integer], unfinished: NDArray[np.integer]
    ) -> Outcome:
        """The record of a move whose results are all unique."""
        seconds = time.thread_time() - self._started + sum(self._helped)
        unique = np.ones(len(puzzles), np.bool_)
        return Outcome(
            puzzles, sources.astype(np.intp), unique, unfinished.astype(np.intp), seconds
        )

    def canonical_outcome(
        self, puzzles: Batch, sources: NDArray[np.integer], unfinished: NDArray[np.integer]
    ) -> Outcome:
        """The same, for results that are not in subcanon form yet."""
        return self.outcome(subcanon(puzzles, self.cancel), sources, unfinished)

    def _help(self, stage: Callable[[CancelToken], T]) -> T:
        started = time.thread_time()
        result = stage(self.cancel)
        self._helped.append(time.thread_time() - started)
        return result


class Move(Protocol):
    """A pure function of a batch."""

    @property
    def limit(self) -> str:
        """Why a source may be left unfinished, and the cure."""

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome: ...
