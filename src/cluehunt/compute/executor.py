"""The interface that the driver needs from a place where moves run: threads or Dask workers."""

from concurrent.futures import Future
from typing import Protocol, Self

from cluehunt.compute.move import BatchFunction, Result
from cluehunt.compute.shared_filter import SharedFilter
from cluehunt.core.batch import Batch


class Executor(Protocol):
    """Runs batches inside its `with` block, and returns a future for each batch."""

    @property
    def slots(self) -> int:
        """Returns how many batches must be in flight to keep every core busy. It is never 0."""

    @property
    def batch_seconds(self) -> float:
        """Returns the CPU time that a batch should take.

        Shorter batches have more overhead, and longer ones lose more work when they are
        interrupted.
        """

    @property
    def isolates(self) -> bool:
        """Returns whether the executor itself clears a machine for a batch that is `alone`.

        If not, the caller must wait for all other batches to end before it submits that batch.
        """

    def submit(
        self, move: BatchFunction[Result], batch: Batch, *, alone: bool = False
    ) -> Future[Result]:
        """Starts `move` on `batch`. If `alone`, the batch gets all the memory of its machine."""

    def new_filter(self, memory: int) -> SharedFilter:
        """Returns an empty set of fingerprints that batches can read, in at most `memory` bytes."""

    def begun(self) -> float:
        """Returns the sum of the running batches' progress. Two half-done batches give 1.0.

        An executor that cannot see the progress of its batches returns 0.
        """

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None:
        """Cancels the batches that are still running."""
