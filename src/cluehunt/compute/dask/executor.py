"""The `Executor` on Dask. Its connection lives on an event loop in a thread of its own."""

import asyncio
import logging
import os
import ssl
import threading
import warnings
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import Future
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Self

from distributed import Client, Security
from distributed.utils import silence_logging_cmgr
from distributed.versions import VersionMismatchWarning

from cluehunt.compute.dask.crew import Crew, summary
from cluehunt.compute.dask.roster import Roster
from cluehunt.compute.dask.scheduler import DaskScheduler, full_address
from cluehunt.compute.dask.worker import fingerprint, version
from cluehunt.compute.move import Move, Outcome
from cluehunt.core.batch import Batch
from cluehunt.errors import InputError, SchedulerError

CONNECT_SECONDS = 10.0
_CLOSE_SECONDS = 0.5
# Dask spends some milliseconds on a batch, most of them in one thread of the scheduler. So batches
# grow with the workers, to keep near 50 a second at most.
_LEAST_BATCH_SECONDS = 0.5
_BATCH_SECONDS_PER_SLOT = 0.01


class DaskExecutor:
    """Runs moves on a scheduler's workers. The `with` block connects to it."""

    isolates = True

    def __init__(self, scheduler: DaskScheduler) -> None:
        self._address = full_address(scheduler)
        self._security = _security(scheduler)
        self._insecure = scheduler.insecure
        self._roster = Roster()
        self._stack = ExitStack()

    @property
    def slots(self) -> int:
        # With no worker, one batch waits for the first: no slots would look like no work left.
        return max(self._roster.slots, 1)

    @property
    def batch_seconds(self) -> float:
        return max(_LEAST_BATCH_SECONDS, self.slots * _BATCH_SECONDS_PER_SLOT)

    def submit(self, move: Move, batch: Batch, *, alone: bool = False) -> Future[Outcome]:
        return asyncio.run_coroutine_threadsafe(self._run(move, batch, alone), self._loop)

    def __enter__(self) -> Self:
        expected = version(), fingerprint()
        with ExitStack() as stack:
            # Dask logs tracebacks for the very events that are reported here in a line.
            stack.enter_context(silence_logging_cmgr(logging.CRITICAL))
            self._loop = asyncio.new_event_loop()
            self._loop.set_exception_handler(lambda *_: None)
            stop, connected = asyncio.Event(), Future[None]()
            serving = self._serve(expected, connected, stop)
            thread = threading.Thread(target=self._run_loop, args=[serving], daemon=True)
            thread.start()
            stack.callback(thread.join, _CLOSE_SECONDS)
            stack.callback(self._loop.call_soon_threadsafe, stop.set)
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                connected.result()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _run_loop(self, serving: Coroutine[Any, Any, None]) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(serving)

    async def _serve(
        self, expected: tuple[str, str], connected: Future[None], stop: asyncio.Event
    ) -> None:
        """The loop outlives the connection, so that every batch gets an answer."""
        self._connection = asyncio.create_task(self._connect(expected, connected))
        await stop.wait()
        self._connection.cancel()
        await asyncio.wait([self._connection])

    async def _connect(self, expected: tuple[str, str], connected: Future[None]) -> None:
        """Ends when the scheduler is lost."""
        try:
            async with self._client() as client:
                self._crew = Crew(client, self._roster, expected, self._insecure)
                connected.set_result(None)
                await self._crew.watch()
        except Exception as error:
            if not connected.done():
                connected.set_exception(self._refusal(error))

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[Any]:
        client = Client(
            self._address,
            security=self._security,
            timeout=CONNECT_SECONDS,
            asynchronous=True,
            set_as_default=False,
            direct_to_workers=False,
        )
        try:
            async with asyncio.timeout(2 * CONNECT_SECONDS):
                await client
                await self._check_scheduler(client)
            yield client
        finally:
            with suppress(Exception):
                await client.close(timeout=_CLOSE_SECONDS)

    async def _check_scheduler(self, client: Any) -> None:
        """It unpacks every task, so it needs the same code."""
        try:
            theirs = await client.run_on_scheduler(version)
        except (ImportError, AttributeError) as error:
            theirs = f"another cluehunt, or none ({error})"
        if theirs != version():
            cure = f"install {version()} there, and restart it"
            raise SchedulerError(f"the scheduler at {self._address} runs {theirs}; {cure}")

    def _refusal(self, error: Exception) -> SchedulerError:
        if isinstance(error, SchedulerError):
            return error
        while error.__cause__ and isinstance(error.__cause__, Exception):
            error = error.__cause__
        cure = "that the certificates match" if self._security else "that it does not use TLS"
        return SchedulerError(
            f"cannot connect to the scheduler at {self._address}: {summary(error)}\n"
            f"Check that it is running, and {cure}."
        )

    async def _run(self, move: Move, batch: Batch, alone: bool) -> Outcome:
        running = asyncio.create_task(self._crew.run(move, batch, alone))
        await asyncio.wait([running, self._connection], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            return running.result()
        running.cancel()
        raise SchedulerError(
            f"lost the scheduler at {self._address}; start it and its workers again"
        )


def _security(scheduler: DaskScheduler) -> Any:
    """Reads the TLS files now, so that a bad one is named before anything is started."""
    given = {
        "tls_ca_file": scheduler.tls_ca_file,
        "tls_client_cert": scheduler.tls_cert,
        "tls_client_key": scheduler.tls_key,
    }
    paths = {name: os.fspath(path) for name, path in given.items() if path}
    if not paths:
        return None
    try:
        for path in paths.values():
            if b"ENCRYPTED" in Path(path).read_bytes():
                raise InputError(f"{path}: Dask cannot use a key with a passphrase; remove that")
        security = Security(**{"tls_client_key": None} | paths)
        security.get_connection_args("client")
    except ssl.SSLError:
        names = ", ".join(dict.fromkeys(paths.values()))
        raise InputError(f"{names}: not an authority, a certificate and its key, in PEM") from None
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    return security
