"""The strategy that hands stored puzzles to an outside rater, which may be slow and may fail.

A puzzle that the rater fails on stays in the campaign with no score, and no move runs on it. Each
later hunt tries such puzzles again. If the rater fails even on the easiest puzzles, the hunt ends.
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
# After this many rater runs in a row without an answer, the rater is probed: it gets one easy
# puzzle at a time. That tells a broken rater from one that fails only on hard puzzles, for instance
# by a time-out.
_BREAKDOWNS_BEFORE_PROBES = 3
_MOST_PROBES = 5  # After this many failed probes, the rater is given up.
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
        self._breakdowns = 0  # How many rater runs in a row have given no answer.
        self._probes = 0  # How many probes have been started since the rater last answered.
        self._under_way = 0  # How many rater runs are in flight.
        self._warned: set[str] = set()

    @classmethod
    def takes_part(cls, plan: Plan) -> bool:
        return plan.objective.needs_rater

    def urgency(self) -> Urgency:
        """Puts the rater ahead of the moves, unless the moves are behind their share of the time.

        If the next puzzle is so easy that the hunt would no longer keep it, the rater waits until
        no move can run.
        """
        if self._queue.greatest_hardness() < self.context.queues.least_score and not self._retries:
            return Urgency.DEFERRED
        all_seconds = self._own_seconds + self._seconds_of_moves
        are_moves_behind = self._seconds_of_moves < _SHARE_OF_MOVES * all_seconds
        return Urgency.DEFERRED if are_moves_behind else Urgency.BLOCKING

    def on_commit(self, recorded: Recorded) -> None:
        self._seconds_of_moves += recorded.seconds
        if recorded.unrated:
            with self._store.transaction():
                self._queue.add([row.id for row in recorded.unrated])

    def next_task(self) -> Task[OutsideScores] | None:
        if not len(ids := self._next_ids()):
            return None
        puzzles = as_given_to_rater(self._store.puzzles(ids), self._store)
        self._under_way += 1
        return Task(self._rate, puzzles, ids, self._take_result)

    def _next_ids(self) -> Indices:
        if self._breakdowns >= _BREAKDOWNS_BEFORE_PROBES:
            # A rater run that is in flight may hold the easy puzzles, so a probe waits for it.
            ids = np.empty(0, np.intp) if self._under_way else self._probe()
            self._probes += len(ids)
            return ids
        if self._retries:
            return self._retries.pop()
        most, least = min(self._sizer.size, MOST_PER_RUN), self.context.queues.least_score
        return self._queue.take(most, least if self._queue.greatest_hardness() >= least else 0)

    def _probe(self) -> Indices:
        """Removes and returns the id of the easiest puzzle in the queue, or else in the retries."""
        if len(easiest := self._queue.take_easiest()) or not self._retries:
            return easiest
        id_ = min(np.concatenate(self._retries).tolist(), key=self._queue.hardness_of)
        self._retries = [rest for ids in self._retries if len(rest := ids[ids != id_])]
        return np.array([id_])

    def _take_result(self, report: Report[OutsideScores]) -> None:
        reading = report.outcome.reading
        self._own_seconds += report.outcome.cpu_seconds
        self._sizer.learn(replace(report, best_seconds=self._rate.rater.seconds_per_run))
        self.context.recorder.record_outside_ratings(report, self._ranking)
        self._under_way -= 1
        if is_breakdown(reading):
            self._breakdowns += 1
        else:
            self._breakdowns = self._probes = 0
        if reading.fault:
            self._take_failure(report, reading.fault)

    def _take_failure(self, report: Report[OutsideScores], fault: str) -> None:
        has_failed = [score is None for score in report.outcome.reading.scores]
        if self._probes >= _MOST_PROBES:
            self.has_given_up = True
            cause = f"it was given up after {self._breakdowns} runs in a row without a score"
            self.context.recorder.refused[self.name] = f"{cause}: {fault}"
        elif len(has_failed) > 1 and fault != FAILURE_CODE:
            # One puzzle may spoil its whole batch, so the failed puzzles are retried in halves
            # until that puzzle is alone.
            halves = np.array_split(report.task.ids[has_failed], 2)
            self._retries += [half for half in halves if len(half)]
        else:
            self._leave_unrated(to_strings(report.task.batch[has_failed])[0], fault)

    def _leave_unrated(self, puzzle: str, fault: str) -> None:
        self.context.recorder.refused[self.name] = fault
        if fault not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(fault)
            _log.warning("%s stays unrated until the next run: %s", puzzle, fault)
