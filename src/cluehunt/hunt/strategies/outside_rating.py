"""The strategy that hands stored puzzles to an outside rater, which may be slow and may fail.

A puzzle that the rater fails on stays in the campaign with no score, and no move runs on it. Every
run tries such puzzles again. A rater that fails on the easiest puzzles too ends the run.
"""

import logging
from dataclasses import replace

import numpy as np

from cluehunt.campaign.layouts import as_given_to_rater
from cluehunt.campaign.outside_ratings import Ranking
from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.compute.raters.rater import FAILURE_CODE, MOST_PER_RUN, is_breakdown
from cluehunt.core.batch import Indices, to_strings
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.recorder import Recorded
from cluehunt.hunt.strategies.rater_queue import RaterQueue
from cluehunt.hunt.strategy import HuntContext, Strategy, Urgency
from cluehunt.objectives.scoring import OutsideScores, RateOutside

# While puzzles wait for the rater, the moves get this share of the time, to find better ones.
_SHARE_OF_MOVES = 0.25
# After this many runs in a row without an answer, the rater gets one easy puzzle at a time. That
# tells a broken rater from one that only fails on hard puzzles, for instance by a time-out.
_BREAKDOWNS_BEFORE_PROBES = 3
_MOST_BREAKDOWNS = 8
_MOST_WARNINGS = 5

_log = logging.getLogger("cluehunt")


class OutsideRating(Strategy):
    """Rates the most promising puzzles first, and tries a failed batch again in halves."""

    name = "the rater"
    is_optional = False
    is_exhaustive = True

    def __init__(self, context: HuntContext, settings: None) -> None:
        super().__init__(context, settings)
        self._store = context.queues.store
        ranking = Ranking.load(self._store)
        assert context.rater
        assert ranking
        self._rate, self._ranking = RateOutside(context.rater, ranking.field), ranking
        self._queue = RaterQueue(self._store, ranking.field)
        self._retries: list[Indices] = []
        self._sizer = BatchSizer()
        self._own_seconds = self._seconds_of_moves = 0.0
        self._breakdowns = 0  # How many of the latest runs have given no answer.
        self._warned: set[str] = set()

    @classmethod
    def takes_part(cls, plan: Plan) -> bool:
        return plan.objective.needs_rater

    def urgency(self) -> Urgency:
        all_seconds = self._own_seconds + self._seconds_of_moves
        are_moves_behind = self._seconds_of_moves < _SHARE_OF_MOVES * all_seconds
        return Urgency.DEFERRED if are_moves_behind else Urgency.BLOCKING

    def hear(self, recorded: Recorded) -> None:
        self._seconds_of_moves += recorded.seconds
        if recorded.unrated:
            with self._store.transaction():
                self._queue.add([row.id for row in recorded.unrated])

    def next_task(self) -> Task[OutsideScores] | None:
        if not len(ids := self._next_ids()):
            return None
        puzzles = as_given_to_rater(self._store.puzzles(ids), self._store)
        return Task(self._rate, puzzles, ids, self._take_result)

    def _next_ids(self) -> Indices:
        if self._breakdowns >= _BREAKDOWNS_BEFORE_PROBES:
            return self._probe()
        if self._retries:
            return self._retries.pop()
        return self._queue.take(min(self._sizer.size, MOST_PER_RUN))

    def _probe(self) -> Indices:
        if len(easiest := self._queue.take_easiest()) or not self._retries:
            return easiest
        first, rest = np.split(self._retries.pop(), [1])
        self._retries += [rest] if len(rest) else []
        return first

    def _take_result(self, report: Report[OutsideScores]) -> None:
        reading = report.outcome.reading
        self._own_seconds += report.outcome.cpu_seconds
        self._sizer.learn(replace(report, best_seconds=self._rate.rater.seconds_per_run))
        self.context.recorder.record_outside_ratings(report, self._ranking)
        self._breakdowns = self._breakdowns + 1 if is_breakdown(reading) else 0
        if not (fault := reading.fault):
            return
        has_failed = [score is None for score in reading.scores]
        if self._breakdowns >= _MOST_BREAKDOWNS:
            self.has_given_up = True
            self.context.recorder.refused[self.name] = (
                f"it was given up after {_MOST_BREAKDOWNS} runs in a row without a score: {fault}"
            )
        elif len(has_failed) > 1 and fault != FAILURE_CODE:
            # One puzzle may spoil its whole batch, so they are tried in halves until it is alone.
            halves = np.array_split(report.task.ids[has_failed], 2)
            self._retries += [half for half in halves if len(half)]
        else:
            self._leave_unrated(to_strings(report.task.batch[has_failed])[0], fault)

    def _leave_unrated(self, puzzle: str, fault: str) -> None:
        self.context.recorder.refused[self.name] = fault
        if fault not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(fault)
            _log.warning("%s stays unrated until the next run: %s", puzzle, fault)
