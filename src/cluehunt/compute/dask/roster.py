"""The workers that may be given work, and which of them gets the next batch."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

# One batch runs while the next is on its way, so that no thread waits for the network.
_BATCHES_PER_THREAD = 2
# Machines of the same make differ a little in the memory that they report.
_NEARLY = 0.9


@dataclass(eq=False)
class Worker:
    address: str
    threads: int
    memory: int
    load: int = 0  # Batches in flight.
    is_reserved: bool = False  # For a batch that needs all of its memory.
    gone: asyncio.Future[Any] = field(default_factory=asyncio.Future)

    @property
    def slots(self) -> int:
        return _BATCHES_PER_THREAD * self.threads


class Roster:
    """It belongs to one event loop; other threads only read `slots`."""

    def __init__(self) -> None:
        self.workers: dict[str, Worker] = {}
        self.slots = 0
        self._changed = asyncio.Event()

    def add(self, worker: Worker) -> None:
        self.workers[worker.address] = worker
        self.slots += worker.slots
        self._wake()

    def remove(self, worker: Worker) -> None:
        if not worker.gone.done():
            del self.workers[worker.address]
            self.slots -= worker.slots
            worker.gone.set_result(None)
            self._wake()

    @asynccontextmanager
    async def place(self, alone: bool) -> AsyncIterator[Worker]:
        """Wait for room. A batch that is `alone` has one of the largest workers to itself."""
        while not (candidates := self._largest() if alone else self._with_room()):
            await self._changed.wait()
        worker = min(candidates, key=lambda each: each.load / each.threads)
        worker.load += 1
        worker.is_reserved = alone
        try:
            while alone and worker.load > 1:
                await self._changed.wait()
            yield worker
        finally:
            worker.load -= 1
            worker.is_reserved &= not alone
            self._wake()

    def _with_room(self) -> list[Worker]:
        return [worker for worker in self._unreserved() if worker.load < worker.slots]

    def _largest(self) -> list[Worker]:
        most = max((worker.memory for worker in self.workers.values()), default=0)
        return [worker for worker in self._unreserved() if worker.memory >= _NEARLY * most]

    def _unreserved(self) -> list[Worker]:
        return [worker for worker in self.workers.values() if not worker.is_reserved]

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()
