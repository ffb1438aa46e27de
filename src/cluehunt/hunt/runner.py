"""A running hunt: choose a step, run it on the frontier's best puzzles, and store the finds.

One thread does all of this, and only the moves run elsewhere. A batch's finds and its marks of work
done are stored in one transaction, so a hunt can be stopped at any moment.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cluehunt.campaign.connection import log_bytes
from cluehunt.campaign.schema import Novelty
from cluehunt.campaign.store import Added
from cluehunt.compute.driver import BatchSizer, Driver, Report, Task
from cluehunt.compute.executor import Executor
from cluehunt.core.batch import unpack
from cluehunt.core.hardness import Score
from cluehunt.hunt.dealer import FOCUSED, Dealer
from cluehunt.hunt.intake.intake import Intake, Taken
from cluehunt.hunt.policy import YieldPolicy
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.share_policy import SharePolicy
from cluehunt.hunt.status import Status, status_of
from cluehunt.hunt.walk.walk import Walk
from cluehunt.hunt.walk.walks import Walks
from cluehunt.moves.table import WALK, Step, move_named
from cluehunt.puzzle import Puzzle

Ending = Literal["time", "until", "closed", "walked", "shard", "unfinished"]

_PROGRESS_SECONDS = 0.5
_WORRYING_LOG_BYTES = 1 << 30

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class Find:
    """A puzzle that has just been stored, and is among the campaign's best."""

    puzzle: Puzzle
    move: str
    known: bool | None  # Whether a known list has it; None if none has any puzzle of its size.
    score: Score | None = None  # In a hard hunt.
    is_record: bool = False  # It has passed the independent check, and is in `records.txt`.


@dataclass(frozen=True)
class HuntResult:
    """Why a hunt ended, and the campaign at that point.

    "closed" means that every queue is empty, and "walked" the same of moves that include the walk,
    which claims no closure. "shard" means that only the puzzles of other shards are left.
    "unfinished" means that only puzzles are left which passed a limit; `refused` has the cause for
    each move that met one, and for "the rater" if that failed.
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
        policy: YieldPolicy | SharePolicy,
        dealer: Dealer,
        intake: Intake,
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
        self._dealer = dealer
        self._intake = intake
        self._executor = executor
        self._walks = walks
        self._on_find = on_find
        self._on_progress = on_progress
        self._progress_due = 0.0
        # Storing a long known list makes a long log too, which is no cause for worry.
        self._worrying_log = _WORRYING_LOG_BYTES + log_bytes(directory)
        self._sizers: dict[Step, BatchSizer] = defaultdict(BatchSizer)
        self._refused = intake.refused

    def run(self, deadline: float, until: int | None) -> HuntResult:
        """Hunt until the `deadline` on the monotonic clock, a find of that size, or the closure."""
        driver = Driver(self._executor, self._next_task)
        self._show_progress()
        for report in driver.run(lambda: self._reason_to_stop(deadline, until)):
            if report:
                self._take(report)
            self._show_progress()
            self._watch_log()
        # In fresh queues, what was in flight or refused waits again.
        status = status_of(Queues(self._queues.book, self._queues.plan), in_full=True)
        ran_out: Ending = "unfinished" if self._refused else "walked" if self._walks else "closed"
        if not self._refused and self._queues.plan.shard and any(status.queues.values()):
            ran_out = "shard"
        return HuntResult(self._reason_to_stop(deadline, until) or ran_out, status, self._refused)

    def _reason_to_stop(self, deadline: float, until: int | None) -> Ending | None:
        wanted = range(0) if until is None else self._objective.sizes_as_good_as(until)
        if any(counts.new for clues, counts in self._queues.by_size.items() if clues in wanted):
            return "until"
        return "time" if time.monotonic() >= deadline else None

    def _next_task(self) -> Task[Any] | None:
        """A task's label is its step, or for the walk its `Walk`, or for a rating None."""
        queues = self._queues
        if rating := self._intake.next_task():
            return rating
        # A queue may turn out to hold only puzzles that are to be passed over.
        while step := self._next_step():
            if self._walks and step == WALK:
                if task := self._walks.next_task():
                    return task
            elif len(ids := self._dealer.take(step, self._sizers[step].size)):
                move = move_named(step.move).narrowed(step.clues, queues.kept_sizes)
                return Task(self._intake.for_workers(move), self._store.puzzles(ids), ids, step)
        return None

    def _next_step(self) -> Step | None:
        queues, walking = self._queues, self._walks and self._walks.rank()
        best = (
            (step, walking if step == WALK else self._dealer.best(step)) for step in queues.steps
        )
        ranks = {step: rank for step, rank in best if rank}
        if not (waiting := [step for step in ranks if ranks[step] == FOCUSED] or list(ranks)):
            return None
        step = waiting[0]
        if queues.plan.moves is None:
            step = self._policy.choose(waiting, queues.by_score, queues.top_score)
        # The move goes to another size only if better puzzles wait there.
        return min(
            [step, *(one for one in waiting if one.move == step.move)], key=ranks.__getitem__
        )

    def _take(self, report: Report[Any]) -> None:
        label = report.task.label
        if self._walks and isinstance(label, Walk):
            label = WALK
            taken = [Taken(WALK, report.outcome.cpu_seconds, self._walks.commit(report))]
        else:
            taken = self._intake.take(report)
            if label:
                self._sizers[label].learn(report)
        if len(report.refused):
            self._refused[str(label)] = report.task.move.limit
        self._queues.refresh()
        for step, seconds, added in taken:
            self._policy.learn(step, seconds, (one.score for one in added))
            self._dealer.note(step, added)
            self._announce(step, added)

    def _announce(self, step: Step, added: list[Added]) -> None:
        if self._on_find:
            for find, score, is_record in self._intake.news(added):
                is_listed = self._queues.by_size[find.clues].listed
                known = find.novelty is Novelty.KNOWN if is_listed else None
                self._on_find(Find(Puzzle(unpack(find.key)), str(step), known, score, is_record))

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
            self._on_progress(status_of(self._queues, in_full=False))
