"""The hunt itself: take a batch from the queue that is chosen, run it, store its finds."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np

from cluehunt.campaign.directory import exists, reading, writing
from cluehunt.campaign.frontier import Queue, Queues
from cluehunt.campaign.schema import KNOWN
from cluehunt.campaign.store import Store, Stored, Work
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.driver import Driver, Report, Task
from cluehunt.compute.executor import Executor
from cluehunt.compute.selection import executor_for
from cluehunt.core.batch import Puzzles, as_batch, checked_clues, clue_counts, empty_batch, unpack
from cluehunt.core.random_puzzles import default_seeds
from cluehunt.core.solving import require_minimal
from cluehunt.core.symmetry import canon
from cluehunt.errors import CampaignError, InputError
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.policy import Scheduler
from cluehunt.hunt.records import keep_records
from cluehunt.hunt.status import Status, status_of, stored_goal
from cluehunt.objectives.size import Goal, named_goal
from cluehunt.puzzle import Puzzle

Ending = Literal["time", "until", "closed", "unfinished"]

_PROGRESS_SECONDS = 0.5
_FIRST_ANNOUNCED = 10  # Of a top size short of the frontier, which soon has thousands.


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


def run_hunt(
    directory: str | os.PathLike[str],
    *,
    seeds: Puzzles | None = None,
    known: Puzzles | None = None,
    goal: str | None = None,
    seconds: float | None = None,
    until: int | None = None,
    moves: str | None = None,
    min_clues: int | None = None,
    max_clues: int | None = None,
    random_seed: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    scheduler: DaskScheduler | None = None,
    on_find: Callable[[Find], None] | None = None,
    on_progress: Callable[[Status], None] | None = None,
) -> HuntResult:
    """Start or resume the campaign in `directory`.

    A new one has the `goal` "high" unless told "low", and keeps it. Without `seeds` it starts from
    the bundled 39s, or if low, from random minimal puzzles. It ends after `seconds`, once it holds
    a new puzzle of `until` clues or better, or when it is closed under its moves. However it ends,
    only the batches in flight are lost. Finds of 40 clues or more also go to `records.txt` there.
    """
    deadline, path = _deadline(seconds), Path(directory)
    checked_clues(until or 0, "`until`")
    plan = Plan(moves, min_clues, max_clues, _goal_of(path, goal))
    executor = executor_for(scheduler, threads, memory)
    prepare = _preparation(plan, seeds, known, random_seed, threads, path)
    with executor, writing(path, prepare) as store:
        steering = Scheduler(store, plan.goal, Random(random_seed))
        hunt = _Hunt(path, store, plan, steering, executor, on_find, on_progress)
        return hunt.run(deadline, until)


def _goal_of(directory: Path, name: str | None) -> Goal:
    asked = named_goal(name or "high")
    if not exists(directory):
        return asked
    with reading(directory) as store:
        goal = stored_goal(store)
    if name is not None and asked != goal:
        cause = f"its goal is {goal.name}; start a {asked.name} campaign in another directory"
        raise CampaignError(f"{directory}: {cause}")
    return goal


def _deadline(seconds: float | None) -> float:
    if seconds is not None and not seconds >= 0:
        raise InputError(f"the time must be 0 seconds or more, not {seconds}")
    return math.inf if seconds is None else time.monotonic() + seconds


def _preparation(
    plan: Plan,
    seeds: Puzzles | None,
    known: Puzzles | None,
    random_seed: int | None,
    threads: int | None,
    directory: Path,
) -> Callable[[Store, bool], None]:
    """Check the lists now, before anything is written, and return what stores them."""
    listed = canon(empty_batch() if known is None else known, threads=threads)
    given = None if seeds is None else as_batch(seeds)
    if given is not None:
        if not len(given) and not exists(directory):
            raise InputError("there is no puzzle among the seeds; a new hunt needs at least one")
        require_minimal(given, "a seed", threads)
    elif not exists(directory):
        given = default_seeds(plan.goal, random_seed)

    def prepare(store: Store, is_new: bool) -> None:
        if is_new:
            store.remember("goal", plan.goal.name)
        if given is not None:
            store.add_seeds(canon(given, threads=threads))
        store.add_known(listed)
        store.remember("moves", plan.moves)
        store.remember("min_clues", plan.min_clues)
        store.remember("max_clues", plan.max_clues)

    return prepare


class _Hunt:
    def __init__(
        self,
        directory: Path,
        store: Store,
        plan: Plan,
        scheduler: Scheduler,
        executor: Executor,
        on_find: Callable[[Find], None] | None,
        on_progress: Callable[[Status], None] | None,
    ) -> None:
        self._directory = directory
        self._store = store
        self._plan = plan
        self._queues = Queues(store, plan)
        self._scheduler = scheduler
        self._driver = Driver(executor, self._next_task)
        self._on_find = on_find
        self._on_progress = on_progress
        self._progress_due = 0.0
        self._refused: dict[str, str] = {}

    def run(self, deadline: float, until: int | None) -> HuntResult:
        self._show_progress()
        for report in self._driver.run(lambda: self._reason_to_stop(deadline, until)):
            if report:
                self._commit(report)
            self._show_progress()
        ending = self._reason_to_stop(deadline, until) or (
            "unfinished" if self._refused else "closed"
        )
        # Fresh queues hold again what was in flight or refused.
        status = status_of(self._store, Queues(self._store, self._plan))
        return HuntResult(ending, status, self._refused)

    def _reason_to_stop(self, deadline: float, until: int | None) -> Ending | None:
        wanted = range(0) if until is None else self._plan.goal.down_to(until)
        if any(size.new for clues, size in self._queues.sizes.items() if clues in wanted):
            return "until"
        if time.monotonic() >= deadline:
            return "time"
        return None

    def _next_task(self) -> Task[Queue] | None:
        waiting = {queue.step: queue for queue in self._queues.ordered if queue}
        if not waiting:
            return None
        steps, sizes = list(waiting), self._queues.sizes
        step = self._scheduler.choose(steps, sizes) if self._plan.moves is None else steps[0]
        ids = waiting[step].take()
        move, batch = step.action(self._queues.kept), self._store.puzzles(ids)
        return Task(move, batch, np.arange(ids.start, ids.stop), waiting[step])

    def _commit(self, report: Report[Queue]) -> None:
        task, outcome, step = report.task, report.outcome, report.task.label.step
        clues = clue_counts(outcome.puzzles)
        kept = (clues >= self._queues.kept.start) & (clues < self._queues.kept.stop)
        work = Work(
            *step,
            min_clues=self._queues.least_merit,
            finished=report.finished,
            cpu_seconds=outcome.cpu_seconds,
            puzzles=outcome.puzzles[kept],
            parents=task.ids[outcome.sources[kept]],
        )
        keep_records(self._directory, self._store, work)
        with self._store.transaction():
            stored = self._store.add_work(work)
        task.label.sizer.learn(report)
        self._scheduler.learn(step, outcome.cpu_seconds, [puzzle.clues for puzzle in stored])
        if len(report.refused):
            self._refused[str(step)] = task.move.limit
        self._queues.refresh()
        self._announce(stored, str(step))

    def _announce(self, stored: list[Stored], move: str) -> None:
        goal, sizes = self._plan.goal, self._queues.sizes
        top = goal.top(sizes)
        finds = [puzzle for puzzle in stored if puzzle.clues in goal.down_to(top)]
        if top != goal.frontier:
            earlier = sizes[top].stored - sizes[top].seeds - len(finds)
            finds = finds[: max(0, _FIRST_ANNOUNCED - earlier)]
        for key, clues, standing in finds:
            if self._on_find:
                known = standing == KNOWN if sizes[clues].listed else None
                self._on_find(Find(Puzzle(unpack(key)), move, known))

    def _show_progress(self) -> None:
        if self._on_progress and time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + _PROGRESS_SECONDS
            self._on_progress(status_of(self._store, self._queues))
