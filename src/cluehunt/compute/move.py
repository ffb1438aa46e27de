"""Moves, and where they run. Commands and campaigns all submit their work to an `Executor`."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import Cancel
from cluehunt.core.batch import Batch, Indices
from cluehunt.core.symmetry import subcanon
from cluehunt.system.resources import memory_limit, thread_count

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    """What a move made of a batch."""

    puzzles: Batch  # In subcanon form.
    sources: Indices  # For each result, the index of the puzzle that it came from.
    unique: NDArray[np.bool_]
    unfinished: Indices  # Sources that passed a limit; none of their results is listed.
    cpu_seconds: float


class Workshop:
    """What one run of a move may use: some memory, and any thread that has nothing else to do."""

    def __init__(
        self, memory: int, alone: bool, cancel: Cancel, pool: ThreadPoolExecutor, spare: int
    ) -> None:
        self.memory = memory
        self.alone = alone  # If not, what is left unfinished is run again with all the memory.
        self.cancel = cancel
        self.spare_threads = spare
        self._pool = pool
        self._started = time.thread_time()
        self._helped: list[float] = []

    def share(self, stage: Callable[[Cancel], T]) -> list[T]:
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

    def _help(self, stage: Callable[[Cancel], T]) -> T:
        started = time.thread_time()
        result = stage(self.cancel)
        self._helped.append(time.thread_time() - started)
        return result


class Move(Protocol):
    """A pure function of a batch."""

    @property
    def limit(self) -> str:
        """Why a source may be left unfinished, and the cure."""

    def __call__(self, batch: Batch, workshop: Workshop) -> Outcome: ...


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many batches in flight keep it busy. It may change, but is never 0."""

    @property
    def batch_seconds(self) -> float:
        """CPU time for a batch: long enough to hide its handling, short enough to lose little."""

    @property
    def isolates(self) -> bool:
        """Whether it clears a machine for a batch that is `alone`. If not, the caller must."""

    def submit(self, move: Move, batch: Batch, *, alone: bool = False) -> Future[Outcome]:
        """Start a batch. One that is `alone` gets all the memory of its machine."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None:
        """Cancel what is still running."""


class ThreadExecutor:
    """Runs moves on this machine."""

    batch_seconds = 0.2
    isolates = False

    def __init__(self, threads: int | None = None, memory: int | None = None) -> None:
        self._threads = thread_count(threads)
        self._memory = memory_limit(memory)
        self._cancel = Cancel()
        self._pool = ThreadPoolExecutor(self._threads, "cluehunt")

    @property
    def slots(self) -> int:
        return self._threads + 1 + self._threads // 4

    def submit(self, move: Move, batch: Batch, *, alone: bool = False) -> Future[Outcome]:
        memory = self._memory if alone else self._memory // self._threads
        tools = memory, alone, self._cancel, self._pool, self._threads - 1
        return self._pool.submit(lambda: move(batch, Workshop(*tools)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel.request()
        self._pool.shutdown(cancel_futures=True)
