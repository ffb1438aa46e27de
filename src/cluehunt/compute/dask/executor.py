"""The `Executor` on Dask. Each batch is a coroutine, on an event loop in a thread of its own.

Two batches are in flight for each thread of each worker. A batch is sized to take half a second of
CPU time, or 20 ms for each thread if the workers have more than 25 threads in all. A hunt that
walks lengthens its batches further as it runs, up to three seconds.

If the connection to the scheduler breaks, the executor tries for 30 s to connect again, and then
reruns the batches that were in flight. If it cannot connect, or if the scheduler is silent for ten
minutes, the batches fail with `SchedulerError`.
"""

import asyncio
import logging
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Self

from distributed.utils import silence_logging_cmgr
from distributed.versions import VersionMismatchWarning
from tornado.ioloop import IOLoop

from cluehunt.compute.dask.connection import (
    CLOSE_SECONDS,
    RECONNECT_SECONDS,
    connect,
    disconnect,
    reconnect,
    security_for,
)
from cluehunt.compute.dask.filters import RemoteFilter
from cluehunt.compute.dask.history import keep_trimming
from cluehunt.compute.dask.outages import patient_connections
from cluehunt.compute.dask.pool import BATCHES_PER_THREAD, WorkerPool
from cluehunt.compute.dask.scheduler import DaskScheduler, full_address
from cluehunt.compute.dask.worker import fingerprint
from cluehunt.compute.move import BatchFunction, Result
from cluehunt.core.batch import Batch
from cluehunt.errors import SchedulerError

# Dask spends some milliseconds on each batch, and the scheduler does its share of that in a single
# thread. So batches get longer as workers join, to keep their rate to about 50 a second at most.
_LEAST_BATCH_SECONDS = 0.5
_BATCH_SECONDS_PER_SLOT = 0.01

_log = logging.getLogger("cluehunt")


class DaskExecutor:
    """Runs moves on a scheduler's workers. The `with` block connects to it."""

    isolates = True

    def __init__(self, scheduler: DaskScheduler) -> None:
        self._address = full_address(scheduler)
        self._security = security_for(scheduler)
        self._pool = WorkerPool(scheduler.insecure)
        self._has_explained_memory = False

    @property
    def slots(self) -> int:
        # Until a worker joins there is still one slot. With none, the driver would conclude that
        # no work is left.
        return max(BATCHES_PER_THREAD * self._pool.threads, 1)

    @property
    def batch_seconds(self) -> float:
        return max(_LEAST_BATCH_SECONDS, self.slots * _BATCH_SECONDS_PER_SLOT)

    def submit(
        self, move: BatchFunction[Result], batch: Batch, *, alone: bool = False
    ) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(self._run(move, batch, alone), self._loop)

    def new_filter(self, memory: int) -> RemoteFilter:
        self._pool.filters += (new := RemoteFilter(memory),)
        return new

    def begun(self) -> float:
        return 0

    def __enter__(self) -> Self:
        fingerprint()  # Caching the result now keeps it from holding up the event loop later.
        with ExitStack() as stack:
            stack.enter_context(patient_connections())
            self._loop = stack.enter_context(_quiet_event_loop())
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                asyncio.run_coroutine_threadsafe(self._connect(), self._loop).result()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    async def _connect(self) -> None:
        client = await connect(self._address, self._security)
        self._watching = asyncio.create_task(self._watch(client))

    async def _watch(self, client: Any) -> None:
        """Keeps the pool up to date, and reconnects whenever the connection breaks.

        It ends only when the scheduler is lost for good, or when the event loop stops.
        """
        while True:
            trimming = asyncio.create_task(keep_trimming(client))
            try:
                await self._pool.watch(client)
            finally:
                trimming.cancel()
                await disconnect(client)
            note = "the connection to %s has broken; trying again for %d s"
            _log.warning(note, self._address, RECONNECT_SECONDS)
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                client = await reconnect(self._address, self._security)

    async def _run(self, move: BatchFunction[Result], batch: Batch, alone: bool) -> Result:
        """Runs one batch in the pool. Raises `SchedulerError` if the scheduler is lost first."""
        running = asyncio.create_task(self._pool.run(move, batch, alone))
        await asyncio.wait([running, self._watching], return_when=asyncio.FIRST_COMPLETED)
        if not running.done():
            running.cancel()
            cure = "start it and its workers again"
            raise SchedulerError(f"lost the scheduler at {self._address}; {cure}")
        if alone and len(running.result().unfinished) and not self._has_explained_memory:
            self._has_explained_memory = True
            _log.warning("a puzzle passed a limit; on a worker, --memory-limit stands for `memory`")
        return running.result()


@contextmanager
def _quiet_event_loop() -> Iterator[asyncio.AbstractEventLoop]:
    """Runs an event loop on another thread. Leaving the block cancels all tasks on that loop.

    The logs of Dask and asyncio are silenced meanwhile, because they print tracebacks for events
    that we report in one line.
    """
    loop, stop = asyncio.new_event_loop(), asyncio.Event()
    loop.set_exception_handler(lambda *_: None)

    async def serve() -> IOLoop:
        await stop.wait()
        return IOLoop.current()

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            tornado_loop = runner.run(serve())
        # If Dask is cancelled while it connects, it leaves a socket open. Tornado still tracks that
        # socket, so closing Tornado's loop closes it. This raises `KeyError` if another thread has
        # already made Tornado forget the closed loop.
        with suppress(KeyError):
            tornado_loop.close(all_fds=True)

    with silence_logging_cmgr(logging.CRITICAL):
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        try:
            yield loop
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join(CLOSE_SECONDS)
