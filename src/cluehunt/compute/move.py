"""The functions that a worker runs on a batch of puzzles, with their resources and their results.

Most of these functions are moves, which lead from puzzles to other puzzles. The rest rate puzzles.
They are all pure functions, so a batch can run on any thread or machine, and can run again after a
crash.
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

    # The indices in the batch of the inputs that exceeded a limit, such as the memory. The result
    # holds nothing from those inputs.
    unfinished: Indices
    cpu_seconds: float
    # A slower way to finish the unfinished inputs, if there is one that needs less memory.
    fallback: "Fallback | None" = field(default=None, kw_only=True)

    def wrap_fallback(self, wrap: Callable[[Any], "BatchFunction[Any]"]) -> Self:
        """Returns this result with `wrap` applied to its fallback move, if it has a fallback.

        A move that wraps another move, for example to filter its results, calls this so that the
        fallback's results are filtered in the same way.
        """
        if not self.fallback:
            return self
        return replace(self, fallback=self.fallback._replace(move=wrap(self.fallback.move)))


Result = TypeVar("Result", bound=BatchResult)
Result_co = TypeVar("Result_co", bound=BatchResult, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Outcome(BatchResult):
    """The puzzles that a move found from a batch."""

    puzzles: Batch  # The results, in subcanon form unless `MoveContext.in_place` is set.
    sources: Indices  # For each result, the index in the batch of the puzzle that it came from.
    unique: NDArray[np.bool_]  # For each result, whether it is known to have one solution.
    # The indices of the inputs whose search was partly skipped, because it is too large for any
    # machine. They count as finished, so that they are not tried again, but a hunt then does not
    # claim to have searched everything.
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
    """Working memory that is reused from one batch of a move to the next.

    Reuse saves time, because the first access to newly allocated pages is slow.
    """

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
    """The resources for one run of a move on one batch.

    The move may use `memory` bytes, and must stop when `cancel` is requested. Through `share`, it
    may also use up to `spare` other threads of `pool`, when they are idle.
    """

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
        # Whether the results are left uncanonicalised, so that they line up with their inputs.
        self.in_place = False
        # Another thread calls this to learn what fraction of the batch is done. The default,
        # `float()`, returns 0.0. A long move replaces it with a function of its own.
        self.progress: Callable[[], float] = float
        self.workspace = workspace or Workspace()
        self._pool = pool
        self._started = time.thread_time()
        self._helpers_seconds: list[float] = []

    @property
    def cpu_seconds(self) -> float:
        """Returns the CPU time of this run so far, including that of the threads that helped."""
        return time.thread_time() - self._started + sum(self._helpers_seconds)

    def share(self, stage: Callable[[CancelToken], T]) -> list[T]:
        """Calls `stage` on this thread and on each idle thread, and returns all their results.

        All the calls get the same argument, so `stage` must divide the work between them itself.
        """
        helpers = [self._pool.submit(self._help, stage) for _ in range(self.spare_threads)]
        try:
            own = stage(self.cancel)
        finally:
            # Calls that have not started are cancelled. They may be queued behind other batches,
            # and waiting for them could deadlock.
            helpers = [helper for helper in helpers if not helper.cancel()]
            wait(helpers)
        return [own, *(helper.result() for helper in helpers)]

    def outcome(
        self, puzzles: Batch, sources: NDArray[np.integer], unfinished: NDArray[np.integer]
    ) -> Outcome:
        """Returns an `Outcome` for `puzzles`, which are taken as they are and marked as unique."""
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
        """Puts `puzzles` into subcanon form, unless `in_place` is set, and calls `outcome`."""
        forms = puzzles if self.in_place else subcanon(puzzles, self.cancel)
        return self.outcome(forms, sources, unfinished)

    def _help(self, stage: Callable[[CancelToken], T]) -> T:
        started = time.thread_time()
        result = stage(self.cancel)
        self._helpers_seconds.append(time.thread_time() - started)
        return result


class BatchFunction(Protocol[Result_co]):
    """A pure function of a batch. It must be picklable, because Dask sends it to other machines."""

    @property
    def limit(self) -> str:
        """Returns the message for an input that was left unfinished: the cause and the remedy."""

    def __call__(self, batch: Batch, context: MoveContext) -> Result_co: ...


Move: TypeAlias = BatchFunction[Outcome]


class Fallback(NamedTuple):
    """A slower move that gives the same results in less memory, and the warning to show first."""

    move: BatchFunction[Any]
    warning: str
