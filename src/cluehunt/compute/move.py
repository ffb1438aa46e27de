"""What a worker runs: a pure function of a batch of puzzles.

Most such functions are moves, which lead from puzzles to other puzzles. The others rate puzzles.
None keeps any state, so a batch can run on any thread or machine, and can run again after a crash.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch, Indices
from cluehunt.core.symmetry import subcanon

T = TypeVar("T")


@dataclass(frozen=True)
class BatchResult:
    """The part of a worker's result that the driver reads. Each kind of result is a subclass."""

    # The indices of the inputs that passed a limit. The result holds nothing from those inputs.
    unfinished: Indices
    cpu_seconds: float
    # A slower way to finish the unfinished inputs, if there is one that needs less memory.
    fallback: "Fallback | None" = field(default=None, kw_only=True)

    def wrap_fallback(self, wrap: Callable[[Any], "BatchFunction[Any]"]) -> Self:
        """Wraps the fallback as the move itself was wrapped, so that both give the same results."""
        if not self.fallback:
            return self
        return replace(self, fallback=self.fallback._replace(move=wrap(self.fallback.move)))


Result = TypeVar("Result", bound=BatchResult)
Result_co = TypeVar("Result_co", bound=BatchResult, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Outcome(BatchResult):
    """The puzzles that a move found from a batch."""

    puzzles: Batch  # The results, in subcanon form unless they are wanted in place.
    sources: Indices  # For each result, the index in the batch of the puzzle that it came from.
    unique: NDArray[np.bool_]  # For each result, whether it is known to have one solution.
    # The sources of which a part was left out, because no machine could search it. They count as
    # finished, so that they are not tried again, but a hunt then claims no closure.
    passed_over: Indices = field(default_factory=lambda: np.empty(0, np.intp))

    def only(self, chosen: NDArray[np.bool_] | Indices) -> "Outcome":
        """Returns an outcome that has only the `chosen` results."""
        return Outcome(
            self.unfinished,
            self.cpu_seconds,
            fallback=self.fallback,
            puzzles=self.puzzles[chosen],
            sources=self.sources[chosen],
            unique=self.unique[chosen],
            passed_over=self.passed_over,
        )


class Workspace:
    """Working memory that one batch of a move leaves to the next, since fresh pages are slow."""

    def __init__(self) -> None:
        self._kept: Any = None

    def get(self, make: Callable[[], T]) -> T:
        """Returns the object that an earlier batch made, or else calls `make` for a new one.

        A move's results must be the same in both cases.
        """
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
        # Another thread calls this to learn the share of the batch that is done. A long move
        # replaces it with a function of its own.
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
        """Calls `stage` on this thread and each idle one. The stage divides its own work."""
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
        return Outcome(
            unfinished.astype(np.intp),
            self.cpu_seconds,
            puzzles=puzzles,
            sources=sources.astype(np.intp),
            unique=np.ones(len(puzzles), np.bool_),
        )

    def canonical_outcome(
        self, puzzles: Batch, sources: NDArray[np.integer], unfinished: NDArray[np.integer]
    ) -> Outcome:
        """Puts the results into subcanon form, and then does the same as `outcome`."""
        forms = puzzles if self.in_place else subcanon(puzzles, self.cancel)
        return self.outcome(forms, sources, unfinished)

    def _help(self, stage: Callable[[CancelToken], T]) -> T:
        started = time.thread_time()
        result = stage(self.cancel)
        self._helpers_seconds.append(time.thread_time() - started)
        return result


class BatchFunction(Protocol[Result_co]):
    """A pure function of a batch. It must pickle, because Dask sends it to other machines."""

    @property
    def limit(self) -> str:
        """What to tell the user about a source that was left unfinished: the cause and the cure."""

    def __call__(self, batch: Batch, context: MoveContext) -> Result_co: ...


Move: TypeAlias = BatchFunction[Outcome]


class Fallback(NamedTuple):
    """A move that gives the same results as another, and what to tell the user before it runs."""

    move: BatchFunction[Any]
    warning: str
