"""The intake of a hunt with an outside rater, which may be slow and may fail.

A find is stored first, and rated afterwards. One that the rater fails on stays in the campaign with
no score, and no move runs on it. Every run tries such puzzles again.
"""

import logging
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cluehunt.campaign.families import Rating
from cluehunt.campaign.ranked_frontier import RankedFrontier
from cluehunt.campaign.schema import IDS_PER_SIZE, Novelty
from cluehunt.campaign.store import Added, Row, unpacked
from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.compute.rater import MOST_PER_RUN, Rater
from cluehunt.core.batch import Indices, pack, to_strings
from cluehunt.hunt.intake.by_family import FamilyIntake
from cluehunt.hunt.intake.intake import Taken
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.records import keep_record
from cluehunt.moves.table import Step
from cluehunt.objectives.scored_move import RateOutside

_SECONDS_PER_RUN = 10  # Long enough to hide the rater's start, and short enough to lose little.
_MOST_WARNINGS = 5

_log = logging.getLogger("cluehunt")


class OutsideIntake(FamilyIntake):
    """Hands the latest unrated puzzles to the rater, before any more moves run."""

    def __init__(self, directory: Path, queues: Queues, rater: Rater) -> None:
        super().__init__(directory, queues)
        self._rater = rater
        self._unrated = self._families.unrated()
        self._retries: list[Indices] = []
        self._sizer = BatchSizer()
        self._warned: set[str] = set()

    def next_task(self) -> Task[Any] | None:
        if self._retries:
            ids = self._retries.pop()
        elif self._unrated:
            size = min(self._sizer.size, MOST_PER_RUN)
            ids = np.sort(self._unrated[-size:])
            del self._unrated[-size:]
        else:
            return None
        return Task(RateOutside(self._rater), self._store.puzzles(ids), ids, None)

    def take(self, report: Report[Any]) -> list[Taken]:
        if report.task.label is None:
            return self._take_scores(report)
        every, seconds = np.arange(len(report.outcome.puzzles)), report.outcome.cpu_seconds
        self._unrated += [find.id for find in self._commit(report, every, 0 * every, {}, seconds)]
        return [Taken(report.task.label, seconds, [])]

    def _take_scores(self, report: Report[None]) -> list[Taken]:
        """The rater's time counts for the steps that found the puzzles."""
        outcome, ids, frontier = report.outcome, report.task.ids, self._queues.frontier
        assert isinstance(frontier, RankedFrontier)
        # A run must end well before its time-out.
        seconds = min(_SECONDS_PER_RUN, (self._rater.timeout or np.inf) / 4)
        self._sizer.learn(replace(report, best_seconds=seconds))
        rows, scores = list(map(self._store.row, ids.tolist())), outcome.scores.tolist()
        by_step: dict[Step, list[Added]] = defaultdict(list)
        with self._store.transaction():
            for row, score, grid in zip(rows, scores, pack(outcome.puzzles).tolist(), strict=True):
                if score is None:
                    continue
                if row.parent is None:
                    self._best = max(self._best, score)
                else:
                    step = Step(str(row.move), row.parent // IDS_PER_SIZE)
                    self._keep_if_record(row, step, score)
                    find = Added(row.key, row.clues, score, Novelty(row.novelty), row.id)
                    by_step[step].append(find)
                self._families.rate(row.id, row.novelty, Rating(score, grid))
                frontier.admit(row.id)
            each = outcome.cpu_seconds / len(ids)
            taken = [Taken(step, each * len(finds), finds) for step, finds in by_step.items()]
            for one in taken:
                self._store.add_effort(one.step, 0, one.seconds)
        if outcome.fault:
            self._try_again(ids[[score is None for score in scores]], len(ids), outcome.fault)
        return taken

    def _keep_if_record(self, row: Row, step: Step, score: float) -> None:
        if self._objective.is_record(score):
            source = self._store.row(row.parent or 0)
            puzzle, parent = to_strings(unpacked([row.key, source.key]))
            origin = f"by {step} from {parent}"
            keep_record(self._directory, puzzle, origin, self._objective.shown(score))
            self._records.add(row.key)

    def _try_again(self, failed: Indices, tried: int, fault: str) -> None:
        """One puzzle may spoil its batch, so they are tried in halves until it stands alone."""
        if tried > 1:
            self._retries += [half for half in np.array_split(failed, 2) if len(half)]
            return
        self.refused["the rater"] = fault
        if fault not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(fault)
            puzzle = to_strings(self._store.puzzles(failed))[0]
            _log.warning("%s stays unrated until the next run: %s", puzzle, fault)
