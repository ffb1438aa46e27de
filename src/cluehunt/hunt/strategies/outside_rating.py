"""The strategy that hands stored puzzles to an outside rater, which may be slow and may fail.

A puzzle that the rater fails on stays in the campaign with no score, and no move runs on it. Every
run tries such puzzles again.
"""

import logging
import math
from dataclasses import replace

import numpy as np

from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.compute.rater import FAILURE_CODE, MOST_PER_RUN
from cluehunt.core.batch import Indices, to_strings
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.recorder import Recorded
from cluehunt.hunt.strategy import HuntContext, Strategy, Urgency
from cluehunt.objectives.scoring import RateOutside, Ratings

_SECONDS_PER_RUN = 10  # Long enough to hide the rater's start, and short enough to lose little.
_MOST_WARNINGS = 5

_log = logging.getLogger("cluehunt")


class OutsideRating(Strategy):
    """Rates the latest unrated puzzles first, before any more moves run."""

    name = "the rater"
    is_optional = False
    is_exhaustive = True

    def __init__(self, context: HuntContext, settings: None) -> None:
        super().__init__(context, settings)
        assert context.rater
        self._rater, self._store = context.rater, context.queues.store
        self._unrated = self._store.families.unrated()
        self._retries: list[Indices] = []
        self._sizer = BatchSizer()
        self._warned: set[str] = set()

    @classmethod
    def takes_part(cls, plan: Plan) -> bool:
        return plan.objective.needs_rater

    def urgency(self) -> Urgency:
        return Urgency.BLOCKING

    def hear(self, recorded: Recorded) -> None:
        self._unrated += [row.id for row in recorded.unrated]

    def next_task(self) -> Task[Ratings] | None:
        if self._retries:
            ids = self._retries.pop()
        elif self._unrated:
            size = min(self._sizer.size, MOST_PER_RUN)
            ids = np.sort(self._unrated[-size:])
            del self._unrated[-size:]
        else:
            return None
        return Task(RateOutside(self._rater), self._store.puzzles(ids), ids, self._take_result)

    def _take_result(self, report: Report[Ratings]) -> None:
        # A run must end well before its time-out.
        seconds = min(_SECONDS_PER_RUN, (self._rater.timeout or math.inf) / 4)
        self._sizer.learn(replace(report, best_seconds=seconds))
        self.context.recorder.record_outside_ratings(report, self._rater.program.name)
        if not (fault := report.outcome.fault):
            return
        failed = report.task.ids[[one.score is None for one in report.outcome.ratings]]
        if len(report.task.ids) > 1 and fault != FAILURE_CODE:
            # One puzzle may spoil its whole batch, so they are tried in halves until it is alone.
            self._retries += [half for half in np.array_split(failed, 2) if len(half)]
        else:
            self._give_up(failed, fault)

    def _give_up(self, failed: Indices, fault: str) -> None:
        self.context.recorder.refused[self.name] = fault
        if fault not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(fault)
            puzzle = to_strings(self._store.puzzles(failed))[0]
            _log.warning("%s stays unrated until the next run: %s", puzzle, fault)
