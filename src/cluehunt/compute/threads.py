"""The `Executor` that runs moves on the threads of this process."""

from concurrent.futures import Future, ThreadPoolExecutor
from threading import get_ident
from typing import Self

from cluehunt._kernel import CancelToken
from cluehunt.compute.move import BatchFunction, MoveContext, Result, Workspace
from cluehunt.compute.shared_filter import LocalFilter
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
        # By thread id: the move that the thread ran last, and that move's workspace.
        self._workspaces: dict[int, tuple[object, Workspace]] = {}
        # By thread id: the context of the batch that the thread is running.
        self._running: dict[int, MoveContext] = {}

    @property
    def slots(self) -> int:
        # A few batches wait in the pool, so that no thread idles while the caller stores results.
        return self._threads + 1 + self._threads // 4

    def submit(
        self, move: BatchFunction[Result], batch: Batch, *, alone: bool = False
    ) -> Future[Result]:
        return self._pool.submit(self._run, move, batch, alone)

    def new_filter(self, memory: int) -> LocalFilter:
        return LocalFilter(memory)

    def begun(self) -> float:
        return sum(context.progress() for context in list(self._running.values()))

    def _run(self, move: BatchFunction[Result], batch: Batch, alone: bool) -> Result:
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

    def _workspace_for(self, move: object) -> Workspace:
        """Returns this thread's workspace for `move`.

        A workspace counts towards the thread's share of the memory, so it is dropped as soon as the
        thread runs a different move.
        """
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
