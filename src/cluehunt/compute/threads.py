"""The `Executor` that runs moves on the threads of this process."""

from concurrent.futures import Future, ThreadPoolExecutor
from threading import get_ident
from typing import Self

from cluehunt._kernel import CancelToken
from cluehunt.compute.move import Move, MoveContext, Outcome, Workspace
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
        self._workspaces: dict[int, tuple[Move, Workspace]] = {}  # By thread, with its last move.
        self._running: dict[int, MoveContext] = {}  # By thread.

    @property
    def slots(self) -> int:
        # A few batches wait in the pool, so that no thread idles while the caller stores results.
        return self._threads + 1 + self._threads // 4

    def submit(self, move: Move, batch: Batch, *, alone: bool = False) -> Future[Outcome]:
        return self._pool.submit(self._run, move, batch, alone)

    def begun(self) -> float:
        return sum(context.progress() for context in list(self._running.values()))

    def _run(self, move: Move, batch: Batch, alone: bool) -> Outcome:
        resources = self._cancel, self._pool, self._threads - 1
        if alone:
            self._workspaces.clear()
            context = MoveContext(self._memory, *resources)
        else:
            share = self._memory // self._threads
            context = MoveContext(share, *resources, self._workspace_for(move))
        self._running[get_ident()] = context
        try:
            return move(batch, context)
        finally:
            del self._running[get_ident()]

    def _workspace_for(self, move: Move) -> Workspace:
        """This thread's. It counts towards the thread's share, so another move drops it."""
        last, workspace = self._workspaces.get(get_ident(), (move, Workspace()))
        workspace = workspace if last is move else Workspace()
        self._workspaces[get_ident()] = move, workspace
        return workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel.request()
        self._pool.shutdown(cancel_futures=True)
        self._workspaces.clear()
