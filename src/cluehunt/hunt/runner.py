"""The hunt itself: take a batch from the first queue that has one, run it, store what it found."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from cluehunt.batch import Batch, Puzzles, as_batch, empty_batch, unpack
from cluehunt.dispatch import Dispatcher, Report, Task
from cluehunt.errors import InputError
from cluehunt.executors import Executor, ThreadExecutor
from cluehunt.formats.reader import read
from cluehunt.hunt.directory import exists, writing
from cluehunt.hunt.plan import Plan, top_size
from cluehunt.hunt.queues import Queue, Queues
from cluehunt.hunt.schema import KNOWN
from cluehunt.hunt.store import Store, Stored, Work
from cluehunt.hunt.views import Status, status_of
from cluehunt.puzzle import Puzzle
from cluehunt.solving import require_minimal
from cluehunt.symmetry import canon

Ending = Literal["time", "until", "closed", "unfinished"]

_PROGRESS_SECONDS = 0.5
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Find:
    """A puzzle of the top sizes, just stored."""

    puzzle: Puzzle
    move: str
    known: bool | None  # Whether a known list has it; None if none has any puzzle of its size.


@dataclass(frozen=True)
class HuntResult:
    """Why a hunt ended, and the campaign at that point.

    "closed" means that every queue is empty. "unfinished" means that only puzzles are left which
    passed a limit; `refused` has the cause for each move that met one.
    """

    ending: Ending
    status: Status
    refused: dict[str, str]


def bundled_seeds() -> Batch:
    """The 175 39s that Mladen Dobrichev and blue posted on the New Sudoku Players' Forum."""
    return read(Path(__file__).parent.parent / "data" / "39s.txt")


def run_hunt(
    directory: str | os.PathLike[str],
    *,
    seeds: Puzzles | None = None,
    known: Puzzles | None = None,
    seconds: float | None = None,
    until: int | None = None,
    moves: str | None = None,
    min_clues: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    on_find: Callable[[Find], None] | None = None,
    on_progress: Callable[[Status], None] | None = None,
) -> HuntResult:
    """Start or resume the campaign in `directory`; a new one without `seeds` has the bundled ones.

    It ends after `seconds`, once it holds a new puzzle of `until` clues or more, or when it is
    closed under its moves. However it ends, only the batches in flight are lost.
    """
    deadline = _deadline(seconds)
    if until is not None and not 0 <= until <= 81:
        raise InputError(f"--until must be from 0 to 81 clues, not {until}")
    plan, executor = Plan(moves, min_clues), ThreadExecutor(threads, memory)
    prepare = _preparation(plan, seeds, known, threads, Path(directory))
    with writing(Path(directory), prepare) as store, executor:
        return _Hunt(store, plan, executor, on_find, on_progress).run(deadline, until)


def _deadline(seconds: float | None) -> float:
    if seconds is not None and not seconds >= 0:
        raise InputError(f"the time must be 0 seconds or more, not {seconds}")
    return math.inf if seconds is None else time.monotonic() + seconds


def _preparation(
    plan: Plan, seeds: Puzzles | None, known: Puzzles | None, threads: int | None, directory: Path
) -> Callable[[Store, bool], None]:
    """Check the lists now, before anything is written, and return what stores them."""
    listed = canon(empty_batch() if known is None else known, threads=threads)
    given = None if seeds is None else as_batch(seeds)
    if given is not None:
        if not len(given) and not exists(directory):
            raise InputError("there is no puzzle among the seeds; a new hunt needs at least one")
        require_minimal(given, "a seed", threads)

    def prepare(store: Store, is_new: bool) -> None:
        if given is not None or is_new:
            store.add_seeds(canon(bundled_seeds() if given is None else given, threads=threads))
        store.add_known(listed)
        store.remember("moves", plan.moves)
        store.remember("min_clues", plan.min_clues)

    return prepare


class _Hunt:
    def __init__(
        self,
        store: Store,
        plan: Plan,
        executor: Executor,
        on_find: Callable[[Find], None] | None,
        on_progress: Callable[[Status], None] | None,
    ) -> None:
        self._store = store
        self._plan = plan
        self._queues = Queues(store, plan)
        self._dispatcher = Dispatcher(executor, self._next_task)
        self._on_find = on_find
        self._on_progress = on_progress
        self._progress_due = 0.0
        self._refused: dict[str, str] = {}

    def run(self, deadline: float, until: int | None) -> HuntResult:
        while not (ending := self._ending(deadline, until)):
            self._show_progress()
            for report in self._dispatcher.reports(_POLL_SECONDS):
                self._commit(report)
        # Fresh queues hold again what was in flight or refused.
        status = status_of(self._store, Queues(self._store, self._plan))
        return HuntResult(ending, status, self._refused)

    def _ending(self, deadline: float, until: int | None) -> Ending | None:
        sizes = self._queues.sizes.items()
        if until is not None and any(size.new for clues, size in sizes if clues >= until):
            return "until"
        if time.monotonic() >= deadline:
            return "time"
        if self._dispatcher.fill():
            return None
        return "unfinished" if self._refused else "closed"

    def _next_task(self) -> Task[Queue] | None:
        for queue in filter(None, self._queues.ordered):
            ids = queue.take()
            batch = self._store.puzzles(ids)
            move = queue.step.action(self._queues.min_clues)
            return Task(move, batch, np.arange(ids.start, ids.stop), queue)
        return None

    def _commit(self, report: Report[Queue]) -> None:
        task, outcome, step = report.task, report.outcome, report.task.label.step
        work = Work(
            *step,
            min_clues=self._queues.min_clues,
            finished=report.finished,
            cpu_seconds=outcome.cpu_seconds,
            puzzles=outcome.puzzles,
            parents=task.ids[outcome.sources],
        )
        with self._store.transaction():
            stored = self._store.add_work(work)
        task.label.pace.learn(len(task.ids), outcome.cpu_seconds)
        if len(report.refused):
            self._refused[str(step)] = task.move.limit
        self._queues.refresh()
        self._announce(stored, str(step))

    def _announce(self, stored: list[Stored], move: str) -> None:
        top = top_size(self._queues.sizes)
        for key, clues, standing in stored:
            if clues >= top and self._on_find:
                known = standing == KNOWN if self._queues.sizes[clues].listed else None
                self._on_find(Find(Puzzle(unpack(key)), move, known))

    def _show_progress(self) -> None:
        if self._on_progress and time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + _PROGRESS_SECONDS
            self._on_progress(status_of(self._store, self._queues))
