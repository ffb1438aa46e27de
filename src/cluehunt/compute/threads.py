"""The `Executor` that runs moves on the threads of this process."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from cluehunt._kernel import CancelToken
from cluehunt.compute.move import Move, MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.system.resources import memory_limit, thread_count


class ThreadExecutor:
    """Runs moves on this machine. Each thread gets an equal share of the memory."""

    batch_seconds = 0.2
    isolates = False

    def __init__(self, threads: int | None = None, memory: int | None = None) -> None:
        self._threads = thread_count(threads)
        self._memory = memory_limit(memory)
        self._cancel = CancelToken()
        self._pool = ThreadPoolExecutor(self._threads, "cluehunt")

    @property
    def slots(self) -> int:
        # A few batches wait in the pool, so that no thread idles while the caller stores results.
        return self._threads + 1 + self._threads // 4

    def submit(self, move: Move, batch: Batch, *, alone: bool = False) -> Future[Outcome]:
        memory = self._memory if alone else self._memory // self._threads
        resources = memory, self._cancel, self._pool, self._threads - 1
        return self._pool.submit(lambda: move(batch, MoveContext(*resources)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel.request()
        self._pool.shutdown(cancel_futures=True)
