"""The loop of a running hunt: ask the policy for a strategy, run its task, hand back the result.

One thread, the coordinator, does all of this. Only the tasks run on workers.
"""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cluehunt.campaign.log import LogKeeper
from cluehunt.compute.driver import Driver, Task
from cluehunt.hunt.idleness import IdleTimer
from cluehunt.hunt.intervals import GrowingInterval
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.recorder import Recorded
from cluehunt.hunt.status import Status, status_of
from cluehunt.hunt.strategy import HuntContext, Strategy
from cluehunt.hunt.time_policy import TimePolicy

Ending = Literal["time", "idle", "until", "closed", "walked", "shard", "unfinished"]

# The time between progress reports at first. It grows to four times this in a long run.
_PROGRESS_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 0.5  # Waits are short, because on Windows Ctrl-C cannot interrupt one.


@dataclass(frozen=True)
class HuntResult:
    """What `run_hunt` returns: why the hunt ended, and the campaign's `status` at that point.

    `ending` is one of these strings:

    - "time", "idle" or "until": the option `seconds`, `idle` or `until` ended the hunt.
    - "closed": every move has run on every puzzle, so these moves can find nothing more.
    - "walked": no work is left, but a strategy that is not exhaustive took part, such as the walk.
      So the same moves might still have missed something.
    - "shard": the only puzzles that still wait belong to other shards.
    - "unfinished": the only work left is on puzzles that exceeded a limit such as the memory, that
      a move skipped as too large, or that the outside rater failed on. A hunt also ends with this
      when it gives up on a broken rater.

    `refused` maps each move that left work unfinished to a message with the cause. It has the key
    "the rater" if the outside rater failed.
    """

    ending: Ending
    status: Status
    refused: dict[str, str]


class Hunt:
    """One run on a campaign that is open for writing."""

    def __init__(
        self,
        directory: Path,
        context: HuntContext,
        strategies: Sequence[Strategy],
        on_progress: Callable[[Status], None] | None,
        idle: float | None,
    ) -> None:
        self._context, self._strategies = context, strategies
        self._queues, self._recorder = context.queues, context.recorder
        self._policy = TimePolicy(strategies, context.queues.plan, context.yields)
        self._idle_timer = IdleTimer(context.queues.store, context.queues.objective, idle)
        self._recorder.listeners += [
            self._on_commit,
            self._policy.on_commit,
            *(s.on_commit for s in strategies),
        ]
        self._on_progress, self._progress_due = on_progress, 0.0
        self._progress_interval = GrowingInterval(4 * _PROGRESS_SECONDS)
        self._log_keeper = LogKeeper(directory, context.queues.store)

    def run(self, deadline: float, until: int | None) -> HuntResult:
        """Hunts until there is a reason to stop or no work is left, and returns the result.

        The reasons are that `time.monotonic()` reaches `deadline`, that the campaign holds a new
        puzzle as good as `until` clues, that the idle timer runs out, or that a strategy gives up.
        """
        try:
            self._work(deadline, until)
        except BaseException:
            # Saving may fail too, as on a full disk. That must not hide the original error.
            with suppress(sqlite3.Error):
                self._save_strategies()
            raise
        self._save_strategies()
        # The queues are rebuilt, so that puzzles which were in flight or refused count as waiting.
        queues = Queues(self._queues.store, self._queues.plan, only_counts=True)
        status = status_of(queues, running=False, in_full=True)
        ending = self._reason_to_stop(deadline, until) or self._reason_for_no_work(status)
        return HuntResult(ending, status, self._recorder.refused)

    def _work(self, deadline: float, until: int | None) -> None:
        def patience() -> float:
            return max(min(deadline - time.monotonic(), _LONGEST_WAIT_SECONDS), 0)

        batch_time = GrowingInterval(
            max(strategy.longest_batch_seconds for strategy in self._strategies)
        )
        driver = Driver(self._context.executor, self._next_task, batch_time.seconds)
        self._show_progress()
        for report in driver.run(lambda: self._reason_to_stop(deadline, until), patience):
            if report:
                report.task.on_report(report)
            self._show_progress()
            self._log_keeper.tend()

    def _save_strategies(self) -> None:
        for strategy in self._strategies:
            strategy.save()

    def _next_task(self) -> Task[Any] | None:
        """Returns the next task. Ratings go first, because whole batches of finds wait for them."""
        tasks = (strategy.next_task() for strategy in self._policy.in_order())
        return self._recorder.rating_queue.next_task() or next(filter(None, tasks), None)

    def _on_commit(self, recorded: Recorded) -> None:
        sizes = (row.clues for row in recorded.finds)
        self._context.yields.learn(recorded.job, recorded.seconds, sizes)
        self._context.picker.on_commit(recorded.finds)
        self._idle_timer.on_commit(recorded)

    def _reason_to_stop(self, deadline: float, until: int | None) -> Ending | None:
        wanted = range(0) if until is None else self._queues.objective.sizes_as_good_as(until)
        if any(counts.new for clues, counts in self._queues.by_size.items() if clues in wanted):
            return "until"
        if any(strategy.has_given_up for strategy in self._strategies):
            return "unfinished"
        if time.monotonic() >= deadline:
            return "time"
        return "idle" if self._idle_timer.has_run_out else None

    def _reason_for_no_work(self, status: Status) -> Ending:
        for move in status.passed_over.keys() & {job.move for job in self._queues.jobs}:
            cause = f"it passed over {status.passed_over[move]:,} of the expansions as too large"
            self._recorder.refused.setdefault(move, cause)
        if self._recorder.refused:
            return "unfinished"
        if self._queues.plan.shard and any(status.queues.values()):
            return "shard"
        return "closed" if all(one.is_exhaustive for one in self._strategies) else "walked"

    def _show_progress(self) -> None:
        if self._on_progress and time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + self._progress_interval.seconds(
                _PROGRESS_SECONDS
            )
            self._on_progress(status_of(self._queues, running=True, in_full=False))
