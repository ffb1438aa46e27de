"""A running hunt: choose a step, run it on the frontier's best puzzles, and store the finds.

One thread does all of this, and only the moves run elsewhere. A batch's finds and its marks of work
done are stored in one transaction, so a hunt can be stopped at any moment.
"""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cluehunt.campaign.connection import log_bytes
from cluehunt.campaign.schema import Novelty
from cluehunt.campaign.store import Added, Work
from cluehunt.compute.driver import BatchSizer, Driver, Report, Task
from cluehunt.compute.executor import Executor
from cluehunt.core.batch import unpack
from cluehunt.hunt.policy import YieldPolicy
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.records import keep_records
from cluehunt.hunt.status import Status, status_of
from cluehunt.hunt.walk.walk import Walk
from cluehunt.hunt.walk.walks import Walks
from cluehunt.moves.table import WALK, Step, move_named
from cluehunt.objectives.scored_move import ScoredMove
from cluehunt.puzzle import Puzzle

Ending = Literal["time", "until", "closed", "walked", "unfinished"]

_PROGRESS_SECONDS = 0.5
_WORRYING_LOG_BYTES = 1 << 30

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class Find:
    """A puzzle that has just been stored, and is among the campaign's best."""

    puzzle: Puzzle
    move: str
    known: bool | None  # Whether a known list has it; None if none has any puzzle of its size.


@dataclass(frozen=True)
class HuntResult:
    """Why a hunt ended, and the campaign at that point.

    "closed" means that every queue is empty, and "walked" the same of moves that include the walk,
    which claims no closure. "unfinished" means that only puzzles are left which passed a limit;
    `refused` has the cause for each move that met one.
    """

    ending: Ending
    status: Status
    refused: dict[str, str]


class Hunt:
    """One run on a campaign that is open for writing."""

    def __init__(
        self,
        directory: Path,
        queues: Queues,
        policy: YieldPolicy,
        executor: Executor,
        walks: Walks | None = None,
        on_find: Callable[[Find], None] | None = None,
        on_progress: Callable[[Status], None] | None = None,
    ) -> None:
        self._directory = directory
        self._queues = queues
        self._store = queues.book.store
        self._objective = queues.plan.objective
        self._policy = policy
        self._executor = executor
        self._walks = walks
        self._on_find = on_find
        self._on_progress = on_progress
        self._progress_due = 0.0
        # Storing a long known list makes a long log too, which is no cause for worry.
        self._worrying_log = _WORRYING_LOG_BYTES + log_bytes(directory)
        self._sizers: dict[Step, BatchSizer] = defaultdict(BatchSizer)
        self._refused: dict[str, str] = {}

    def run(self, deadline: float, until: int | None) -> HuntResult:
        """Hunt until the `deadline` on the monotonic clock, a find of that size, or the closure."""
        driver = Driver(self._executor, self._next_task)
        self._show_progress()
        for report in driver.run(lambda: self._reason_to_stop(deadline, until)):
            if report:
                self._take(report)
            self._show_progress()
            self._watch_log()
        ran_out: Ending = "unfinished" if self._refused else "walked" if self._walks else "closed"
        # In fresh queues, what was in flight or refused waits again.
        status = status_of(Queues(self._queues.book, self._queues.plan))
        return HuntResult(self._reason_to_stop(deadline, until) or ran_out, status, self._refused)

    def _reason_to_stop(self, deadline: float, until: int | None) -> Ending | None:
        wanted = range(0) if until is None else self._objective.sizes_as_good_as(until)
        if any(counts.new for clues, counts in self._queues.by_size.items() if clues in wanted):
            return "until"
        return "time" if time.monotonic() >= deadline else None

    def _next_task(self) -> Task[Any] | None:
        """A task's label is its step, or for the walk its `Walk`."""
        queues = self._queues
        if not (waiting := self._steps_with_work()):
            return None
        is_automatic = queues.plan.moves is None
        step = (
            self._policy.choose(waiting, queues.by_score, queues.top_score)
            if is_automatic
            else waiting[0]
        )
        if self._walks and step == WALK:
            return self._walks.next_task()
        ids = queues.frontier.take(step, self._sizers[step].size)
        move = move_named(step.move).narrowed(step.clues, queues.kept_sizes)
        scored = ScoredMove(move, self._objective, queues.least_score)
        return Task(scored, self._store.puzzles(ids), ids, step)

    def _steps_with_work(self) -> list[Step]:
        can_walk = self._walks is not None and self._walks.has_work()
        lengths = self._queues.lengths().items()
        return [step for step, length in lengths if (can_walk if step == WALK else length)]

    def _take(self, report: Report[Any]) -> None:
        if self._walks and isinstance(report.task.label, Walk):
            step, added = WALK, self._walks.commit(report)
        else:
            step, added = report.task.label, self._commit(report)
            self._sizers[step].learn(report)
        self._policy.learn(step, report.outcome.cpu_seconds, (one.score for one in added))
        if len(report.refused):
            self._refused[str(step)] = report.task.move.limit
        self._queues.refresh()
        if self._on_find:
            for find in self._worth_announcing(added):
                is_listed = self._queues.by_size[find.clues].listed
                known = find.novelty is Novelty.KNOWN if is_listed else None
                self._on_find(Find(Puzzle(unpack(find.key)), str(step), known))

    def _commit(self, report: Report[Step]) -> list[Added]:
        task, outcome, queues = report.task, report.outcome, self._queues
        # A better find may have raised the least score while this batch ran.
        kept = outcome.scores >= queues.least_score
        work = Work(
            step=task.label,
            sources=len(report.finished),
            cpu_seconds=outcome.cpu_seconds,
            puzzles=outcome.puzzles[kept],
            parents=task.ids[outcome.sources[kept]],
            scores=outcome.scores[kept],
        )
        keep_records(
            self._directory, self._store, work.step, work.puzzles, task.batch[outcome.sources[kept]]
        )
        with self._store.transaction():
            added = self._store.add_work(work)
            queues.book.add_finds(added)
            queues.frontier.finish(task.label, report.finished, queues.least_score)
        return added

    def _worth_announcing(self, added: list[Added]) -> list[Added]:
        by_score = self._queues.by_score
        top, chosen = self._objective.top_score(by_score), []
        best = [find for find in added if find.score >= top]
        # The counts already hold the whole batch, so they are wound back to each find's turn.
        to_come = Counter(find.score for find in best)
        for find in best:
            before = by_score[find.score].stored - by_score[find.score].seeds - to_come[find.score]
            to_come[find.score] -= 1
            if self._objective.worth_announcing(find.score, top, before):
                chosen.append(find)
        return chosen

    def _watch_log(self) -> None:
        """SQLite cannot empty its log while some other program holds one transaction open."""
        if log_bytes(self._directory) > self._worrying_log:
            _log.warning(
                "the campaign's log has passed %d MB, and grows as long as any program keeps a"
                " query on it open; close that program",
                self._worrying_log >> 20,
            )
            self._worrying_log *= 2

    def _show_progress(self) -> None:
        if self._on_progress and time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + _PROGRESS_SECONDS
            self._on_progress(status_of(self._queues))
