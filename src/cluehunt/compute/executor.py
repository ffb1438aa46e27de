"""What the driver needs of a place where moves run: local threads, or Dask workers."""

from concurrent.futures import Future
from typing import Protocol, Self

from cluehunt.compute.move import BatchFunction, Result
from cluehunt.compute.shared_filter import SharedFilter
from cluehunt.core.batch import Batch


class Executor(Protocol):
    """Runs batches inside its `with` block, and gives a future for each."""

    @property
    def slots(self) -> int:
        """The number of batches in flight that keeps every core busy. It is never 0."""

    @property
    def batch_seconds(self) -> float:
        """The best CPU time for a batch. A shorter one has more overhead, and a longer one loses
        more work when it is interrupted.
        """

    @property
    def isolates(self) -> bool:
        """Whether the executor empties a machine for a batch that is `alone`.

        If it does not, the caller must wait for the other batches to end.
        """

    def submit(
        self, move: BatchFunction[Result], batch: Batch, *, alone: bool = False
    ) -> Future[Result]:
        """Starts a batch. A batch that is `alone` gets all the memory of its machine."""

    def new_filter(self, memory: int) -> SharedFilter:
        """Returns an empty filter that batches can read. It takes at most `memory` bytes."""

    def begun(self) -> float:
        """Adds up how far the running batches are. Two that are half done give 1.0."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None:
        """Cancels the batches that are still running."""
