"""One connection to a scheduler: checks the workers that join, and sees each batch through."""

import asyncio
import logging
from typing import Any

from cluehunt.compute.dask.roster import Roster, Worker
from cluehunt.compute.dask.scheduler import is_exposed
from cluehunt.compute.dask.worker import describe, run_move
from cluehunt.compute.move import Move, Outcome
from cluehunt.core.batch import Batch
from cluehunt.errors import SchedulerError

# Workers come and go, but a batch that is lost this often is presumably the cause.
MOST_TRIES = 6
_POLL_SECONDS = 0.5
_PATIENCE_SECONDS = 60
_RECHECK_SECONDS = 30  # For a worker that could not be reached.

_log = logging.getLogger("cluehunt")


class Crew:
    """Each task names its worker, so Dask never gives one to a worker that was not checked."""

    def __init__(
        self, client: Any, roster: Roster, expected: tuple[str, str], insecure: bool
    ) -> None:
        self._client = client
        self._roster = roster
        self._expected = expected
        self._insecure = insecure
        self._checks: dict[str, asyncio.Task[None]] = {}  # By address; done ones too.
        self._is_waiting = False
        self._has_explained_memory = False

    async def watch(self) -> None:
        """Follow the scheduler's list of workers. Returns, or raises `OSError`, once it is lost."""
        while self._client.status == "running":
            async with asyncio.timeout(_PATIENCE_SECONDS):
                listed = await self._client.nthreads()
            for address in self._checks.keys() - listed.keys():
                self._drop(address, "has left")
            for address in listed.keys() - self._checks.keys():
                self._checks[address] = asyncio.create_task(self._check(address))
            if all(check.done() for check in self._checks.values()):
                self._say_if_waiting()
            await asyncio.sleep(_POLL_SECONDS)

    async def run(self, move: Move, batch: Batch, alone: bool) -> Outcome:
        for _ in range(MOST_TRIES):
            async with self._roster.place(alone) as worker:
                try:
                    outcome = await self._run_on(worker, move, batch, alone)
                except Exception as error:
                    cause = summary(error)
                    await self._set_aside(worker, cause)
                    continue
            if alone and len(outcome.unfinished):
                self._explain_memory()
            return outcome
        raise SchedulerError(
            f"a batch failed {MOST_TRIES} times, last on {worker.address}: {cause}"
        )

    async def _run_on(self, worker: Worker, move: Move, batch: Batch, alone: bool) -> Outcome:
        arguments = move, batch, alone, self._expected
        remote = self._client.submit(run_move, *arguments, workers=[worker.address], pure=False)
        result = asyncio.create_task(_outcome_of(remote))
        try:
            await asyncio.wait([result, worker.gone], return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise SchedulerError("the worker went away, perhaps for lack of memory")
            return result.result()
        finally:
            result.cancel()
            remote.release()

    async def _set_aside(self, worker: Worker, cause: str) -> None:
        """A worker that fails a batch is checked again before it gets another."""
        await asyncio.wait([worker.gone], timeout=2 * _POLL_SECONDS)  # It may just be leaving.
        if not worker.gone.done():
            self._drop(worker.address, f"failed a batch: {cause}")

    async def _check(self, address: str) -> None:
        while True:
            try:
                answer = (await self._client.run(describe, workers=[address]))[address]
                break
            except OSError as error:
                _log.warning("worker %s cannot be reached: %s", address, summary(error))
                await asyncio.sleep(_RECHECK_SECONDS)
            except Exception as error:
                cure = f"install {self._expected[0]} there, and restart it"
                _log.warning("worker %s gets no work: %s; %s", address, summary(error), cure)
                return
        if objection := self._objection(address, answer):
            _log.warning("worker %s gets no work: %s", address, objection)
            return
        self._roster.add(Worker(address, answer["threads"], answer["memory"]))
        self._is_waiting = False
        _log.info("worker %s has joined; %s", address, self._strength())

    def _objection(self, address: str, answer: dict[str, Any]) -> str | None:
        version, fingerprint = self._expected
        if answer["version"] != version:
            return f"it runs {answer['version']}; install {version} there, and restart it"
        if answer["fingerprint"] != fingerprint:
            return (
                f"its fingerprint is {answer['fingerprint']}, but here it is {fingerprint};"
                " build cluehunt again, and compare `cluehunt bench`"
            )
        if not self._insecure and is_exposed(address):
            return "it is on the network over plain TCP; use TLS, or accept that with `insecure`"
        return None

    def _drop(self, address: str, event: str) -> None:
        self._checks.pop(address).cancel()
        if worker := self._roster.workers.get(address):
            self._roster.remove(worker)
            _log.warning("worker %s %s; %s", address, event, self._strength())

    def _strength(self) -> str:
        workers = self._roster.workers.values()
        return f"workers: {len(workers)}, threads: {sum(worker.threads for worker in workers)}"

    def _say_if_waiting(self) -> None:
        if not self._roster.workers and not self._is_waiting:
            self._is_waiting = True
            _log.warning("waiting for a worker to join %s", self._client.scheduler.address)

    def _explain_memory(self) -> None:
        if not self._has_explained_memory:
            self._has_explained_memory = True
            _log.warning("a puzzle passed a limit; on a worker, --memory-limit stands for `memory`")


def summary(error: BaseException) -> str:
    """One line, for Dask's messages may run to many."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


async def _outcome_of(remote: Any) -> Outcome:
    outcome: Outcome = await remote
    return outcome
