"""What the driver needs of a place where moves run: local threads, or Dask workers."""

from concurrent.futures import Future
from typing import Protocol, Self

from cluehunt.compute.move import Move, Outcome
from cluehunt.core.batch import Batch


class Executor(Protocol):
    """Runs batches inside its `with` block, and gives a future for each."""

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

    def begun(self) -> float:
        """The sum of the shares done of the running batches, as far as it can see into them."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None:
        """Cancel what is still running."""
