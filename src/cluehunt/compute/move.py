"""What a move is: a pure function from a batch of puzzles to the puzzles that they lead to.

A move keeps no state and touches no file. So it can run on any thread or machine, and can run
again after a crash.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch, Indices, empty_batch
from cluehunt.core.symmetry import subcanon

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    """What a move made of a batch."""

    puzzles: Batch  # The results, in subcanon form unless they are wanted in place.
    sources: Indices  # For each result, the index in the batch of the puzzle that it came from.
    unique: NDArray[np.bool_]  # For each result, whether it is known to have one solution.
    unfinished: Indices  # The sources that passed a limit. None of their results is listed.
    cpu_seconds: float
    # In a hunt, each result's score under the campaign's objective.
    scores: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp))
    # In a hunt with stored scores, each result's family. Its score is found later.
    families: Batch = field(default_factory=empty_batch)
    fault: str | None = None  # Why an outside rater has left some puzzles without a score.
    # A slower way to finish the unfinished sources, if there is one that needs less memory.
    fallback: "Fallback | None" = None

    def only(self, chosen: NDArray[np.bool_]) -> "Outcome":
        """The outcome with just the chosen results, before they are scored."""
        puzzles, sources, unique = self.puzzles[chosen], self.sources[chosen], self.unique[chosen]
        return replace(self, puzzles=puzzles, sources=sources, unique=unique)

    def wrap_fallback(self, wrap: Callable[[Any], "Move"]) -> "Outcome":
        """A move that wraps another must wrap its fallback too, or the results would differ."""
        if not self.fallback:
            return self
        return replace(self, fallback=self.fallback._replace(move=wrap(self.fallback.move)))


class Workspace:
    """Working memory that one batch of a move leaves to the next, since fresh pages are slow."""

    def __init__(self) -> None:
        self._kept: Any = None

    def get(self, make: Callable[[], T]) -> T:
        """What an earlier batch made, or else a new one. No result may depend on which."""
        kept: T = make() if self._kept is None else self._kept
        self._kept = kept
        return kept


class MoveContext:
    """What one run of a move may use: some memory, and any thread that has nothing else to do."""

    def __init__(
        self,
        memory: int,
        cancel: CancelToken,
        pool: ThreadPoolExecutor,
        spare: int,
        workspace: Workspace | None = None,
    ) -> None:
        self.memory = memory
        self.cancel = cancel
        self.spare_threads = spare
        self.in_place = False  # Whether the results are to stay as they lie.
        # A long move may replace this. Another thread calls it, for the share of the batch done.
        self.progress: Callable[[], float] = float
        self.workspace = workspace or Workspace()
        self._pool = pool
        self._started = time.thread_time()
        self._helpers_seconds: list[float] = []

    @property
    def cpu_seconds(self) -> float:
        """The time that this run has taken so far, on its own thread and on those that helped."""
        return time.thread_time() - self._started + sum(self._helpers_seconds)

    def share(self, stage: Callable[[CancelToken], T]) -> list[T]:
        """Call `stage` here and on each idle thread. It divides its work between its callers."""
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
        """The outcome of a move whose results are all unique, and in subcanon form."""
        unique = np.ones(len(puzzles), np.bool_)
        return Outcome(
            puzzles, sources.astype(np.intp), unique, unfinished.astype(np.intp), self.cpu_seconds
        )

    def canonical_outcome(
        self, puzzles: Batch, sources: NDArray[np.integer], unfinished: NDArray[np.integer]
    ) -> Outcome:
        """As `outcome`, for results that are not in subcanon form yet."""
        forms = puzzles if self.in_place else subcanon(puzzles, self.cancel)
        return self.outcome(forms, sources, unfinished)

    def _help(self, stage: Callable[[CancelToken], T]) -> T:
        started = time.thread_time()
        result = stage(self.cancel)
        self._helpers_seconds.append(time.thread_time() - started)
        return result


class Move(Protocol):
    """A pure function of a batch. It must pickle, as Dask sends it to other machines."""

    @property
    def limit(self) -> str:
        """What to tell the user about a source that was left unfinished: the cause and the cure."""

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome: ...


class Fallback(NamedTuple):
    """A move that gives the same results as another, and what to tell the user before it runs."""

    move: Move
    warning: str
