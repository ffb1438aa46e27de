"""The Dask workers that have passed our checks, and the choice of a worker for each batch.

A worker gets work only if it has the same cluehunt source, Dask version and benchmark fingerprint
as this process. Each task names its worker, so Dask never gives a task to a worker that was not
checked. Dask's own features do not do the same job:

- A `WorkerPlugin` could check each worker as it joins. But it stays on the scheduler when its
  client is killed, and would go on running on the workers of the scheduler's next user.
- Resources could mark the checked workers, and reserve a worker for a batch that is `alone`. But
  they need a flag on `dask worker`: a resource that is set later does not start the tasks that wait
  for it.
- `retries` sends a failed batch straight back to the worker that failed it, and the limit on lost
  workers is a setting of the scheduler. `Client.get_executor` offers no other way to try again.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

from cluehunt.compute.dask.connection import one_line
from cluehunt.compute.dask.filters import MOST_IN_A_PART, LogPart, RemoteFilter
from cluehunt.compute.dask.history import in_our_span
from cluehunt.compute.dask.outages import SILENCE_SECONDS
from cluehunt.compute.dask.scheduler import is_exposed
from cluehunt.compute.dask.worker import catch_up, describe, fingerprint, run_move, version
from cluehunt.compute.move import BatchFunction, Result
from cluehunt.core.batch import Batch
from cluehunt.errors import SchedulerError

# The most attempts at one batch. Workers come and go, but a batch that fails or loses its worker
# this often is presumably the cause itself.
MOST_TRIES = 6
_POLL_SECONDS = 0.5
_RECHECK_SECONDS = 30  # The wait before an unreachable worker is checked again.
# One batch runs while the next is on its way, so that no thread waits for the network.
BATCHES_PER_THREAD = 2
# A batch that is `alone` goes to a worker with at least this fraction of the largest worker's
# memory. The margin is there because identical machines report slightly different amounts.
_NEARLY = 0.9
_PAUSED = "is paused for lack of memory, and gets no work until Dask resumes it"

_log = logging.getLogger("cluehunt")


@dataclass(eq=False)
class Worker:
    """A worker that has passed the checks."""

    address: str
    threads: int
    memory: int  # The bytes that moves may use on this worker.
    batches: int = 0  # The number of its batches in flight.
    futures: set[Any] = field(default_factory=set)  # Dask's futures for its tasks.
    # For each filter, the serial number of the first fingerprint that has not been sent to it.
    sent: dict[RemoteFilter, int] = field(default_factory=dict)
    # Held while a backlog of fingerprints is sent, so that no batch overtakes the backlog.
    catching_up: asyncio.Lock = field(default_factory=asyncio.Lock)
    is_reserved: bool = False  # Whether it is reserved for a batch that is `alone`.
    is_dropped: bool = False  # Whether it has left the pool. If it returns, it is a new `Worker`.

    @property
    def load(self) -> float:
        return self.batches / self.threads

    def next_part(self, log: RemoteFilter) -> LogPart:
        """Returns the next fingerprints of `log` that this worker lacks, and marks them as sent."""
        part, self.sent[log] = log.part_from(self.sent.get(log))
        return part


class WorkerPool:
    """Checks a scheduler's workers, runs batches on them, and logs the workers that come and go.

    Its methods run on the client's event loop. Other threads only read `threads` and set `filters`.
    """

    def __init__(self, insecure: bool) -> None:
        self.threads = 0
        self.filters: tuple[RemoteFilter, ...] = ()
        self._insecure = insecure
        self._workers: dict[str, Worker] = {}  # The keys are their addresses.
        # The task that checks each address. A finished task stays here until its worker is dropped,
        # so that the worker is not checked twice.
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._changed = asyncio.Event()
        self._has_said_waiting = False

    async def watch(self, client: Any) -> None:
        """Keeps the pool up to date until the client's connection breaks, and then empties it.

        Raises `TimeoutError` if the scheduler is silent for `SILENCE_SECONDS`.
        """
        self._client, stream = client, client.scheduler_comm
        while (listed := await self._listed_workers(stream)) is not None:
            # Dask pauses a worker that is short of memory, and may never resume it. So a paused
            # worker leaves the pool, and its batches go to other workers.
            paused = {address for address in listed if listed[address]["status"] == "paused"}
            for address in self._checks.keys() - (listed.keys() - paused):
                await self._drop(address, _PAUSED if address in paused else "has left")
            for address in listed.keys() - paused - self._checks.keys():
                self._checks[address] = asyncio.create_task(self._check(address))
            is_waiting = not self._workers and all(check.done() for check in self._checks.values())
            if is_waiting and not self._has_said_waiting:
                self._has_said_waiting = True
                _log.warning("waiting for a worker to join %s", client.scheduler.address)
            await asyncio.sleep(_POLL_SECONDS)
        for address in list(self._checks):
            await self._drop(address, "is out of reach")

    async def _listed_workers(self, stream: Any) -> dict[str, Any] | None:
        """Returns the scheduler's details of each worker, or None once `stream` has broken.

        `stream` is the client's original connection. Dask may replace a broken connection by
        itself, but it cancels the client's tasks even so, so a replaced connection counts as
        broken.
        """
        client = self._client
        async with asyncio.timeout(SILENCE_SECONDS):
            while client.status == "running" and client.scheduler_comm is stream:
                # This request may open a second connection, which can fail.
                with suppress(OSError):
                    return dict((await client.scheduler.identity(n_workers=-1))["workers"])
                await asyncio.sleep(_POLL_SECONDS)
        return None

    async def run(self, move: BatchFunction[Result], batch: Batch, alone: bool) -> Result:
        """Runs `move` on `batch` on some worker, and tries again if that worker fails or leaves.

        Raises `SchedulerError` after `MOST_TRIES` attempts.
        """
        task = run_move, move, batch, alone, (version(), fingerprint())
        for _ in range(MOST_TRIES):
            worker = await self._choose(alone)
            worker.batches += 1
            try:
                return cast(
                    Result, await self._call(worker, *task, await self._unsent_fingerprints(worker))
                )
            except Exception as error:
                cause = await self._set_aside(worker, error)
            finally:
                worker.batches -= 1
                worker.is_reserved &= not alone
                self._wake()
        raise SchedulerError(
            f"a batch failed {MOST_TRIES} times, last on {worker.address}: {cause}"
        )

    async def _call(self, worker: Worker, *task: object) -> Any:
        """Runs `task`, a function and its arguments, on `worker`, and returns its result."""
        if worker.is_dropped:  # Dask would wait for it to come back.
            raise SchedulerError(f"{worker.address} has left")
        with in_our_span():
            future = self._client.submit(*task, workers=[worker.address], pure=False)
        worker.futures.add(future)
        try:
            return await future
        finally:
            future.release()
            worker.futures.remove(future)

    async def _unsent_fingerprints(self, worker: Worker) -> list[LogPart]:
        """Returns the new fingerprints that the next task must take to the filters on `worker`.

        If the worker has no copy of a filter yet, or is far behind, the backlog is first sent in
        tasks of its own.
        """
        async with worker.catching_up:
            while True:
                parts = list(map(worker.next_part, self.filters))
                if not any(
                    one.is_first or len(one.fingerprints) == MOST_IN_A_PART for one in parts
                ):
                    return parts
                await self._call(worker, catch_up, parts)

    async def _choose(self, alone: bool) -> Worker:
        """Waits until a worker has room for a batch, and returns the least loaded such worker.

        If `alone`, it reserves one of the workers with the most memory, and waits for that worker's
        other batches to end.
        """
        while True:
            while not (candidates := self._candidates(alone)):
                await self._changed.wait()
            worker = min(candidates, key=lambda each: each.load)
            worker.is_reserved = alone
            while alone and worker.batches:
                await self._changed.wait()
            if not worker.is_dropped:
                return worker

    def _candidates(self, alone: bool) -> list[Worker]:
        free = [worker for worker in self._workers.values() if not worker.is_reserved]
        if not alone:
            return [worker for worker in free if worker.load < BATCHES_PER_THREAD]
        most = max((worker.memory for worker in self._workers.values()), default=0)
        return [worker for worker in free if worker.memory >= _NEARLY * most]

    async def _set_aside(self, worker: Worker, error: Exception) -> str:
        """Drops `worker` after a failed batch, to be checked again, and describes the cause."""
        if worker.is_dropped:
            return "the worker went away, perhaps for lack of memory"
        # The worker may be leaving. Wait for `watch` to notice that, so that the log says so.
        await asyncio.sleep(2 * _POLL_SECONDS)
        if not worker.is_dropped:
            await self._drop(worker.address, f"failed a batch: {one_line(error)}")
        return one_line(error)

    async def _drop(self, address: str, event: str) -> None:
        """Removes a worker from the pool, logs `event`, and cancels the worker's batches.

        If the scheduler still lists the worker, `watch` will check it again.
        """
        if check := self._checks.pop(address, None):
            check.cancel()
        if worker := self._workers.pop(address, None):
            worker.is_dropped = True
            self._announce(logging.WARNING, address, event)
            await self._client.cancel(list(worker.futures))

    async def _check(self, address: str) -> None:
        """Adds the worker at `address` to the pool, or tells the user why it gets no work."""
        while True:
            try:
                answer = (await self._client.run(describe, workers=[address]))[address]
                objection = self._objection(address, answer)
                break
            except OSError as error:
                _log.warning("worker %s cannot be reached: %s", address, one_line(error))
                await asyncio.sleep(_RECHECK_SECONDS)
            except Exception as error:
                objection = f"{one_line(error)}; install {version()} there, and restart it"
                break
        if objection:
            _log.warning("worker %s gets no work: %s", address, objection)
        else:
            self._workers[address] = Worker(address, answer["threads"], answer["memory"])
            self._has_said_waiting = False
            self._announce(logging.INFO, address, "has joined")

    def _objection(self, address: str, answer: dict[str, Any]) -> str | None:
        """Returns why a worker must get no work, or None. `answer` is its reply to `describe`."""
        if answer["version"] != version():
            return f"it runs {answer['version']}; install {version()} there, and restart it"
        if answer["fingerprint"] != fingerprint():
            return (
                f"its fingerprint is {answer['fingerprint']}, but here it is {fingerprint()};"
                " build cluehunt again, and compare `cluehunt bench`"
            )
        if not self._insecure and is_exposed(address):
            return "it is on the network over plain TCP; use TLS, or accept that with `insecure`"
        return None

    def _announce(self, level: int, address: str, event: str) -> None:
        """Recounts `threads` after a worker has come or gone, logs `event`, and calls `_wake`."""
        self.threads = sum(worker.threads for worker in self._workers.values())
        size = f"workers: {len(self._workers)}, threads: {self.threads}"
        _log.log(level, "worker %s %s; %s", address, event, size)
        self._wake()

    def _wake(self) -> None:
        """Wakes every batch that is waiting in `_choose`, so that it looks for a worker again."""
        self._changed.set()
        self._changed.clear()
