"""What the two intakes with stored scores share: storing families, and telling of new bests."""

import math
from abc import ABC
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from cluehunt.campaign.families import Member, Rating
from cluehunt.campaign.scores import FamilyScores
from cluehunt.campaign.store import Added, Work
from cluehunt.compute.driver import Report
from cluehunt.compute.move import Move
from cluehunt.core.batch import Indices, pack
from cluehunt.hunt.intake.intake import Intake, News
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.records import keep_records
from cluehunt.moves.table import Step
from cluehunt.objectives.objective import Scores
from cluehunt.objectives.scored_move import ScreenedMove


class FamilyIntake(Intake, ABC):
    """Announces each find that beats the campaign's best, and each record."""

    def __init__(self, directory: Path, queues: Queues) -> None:
        super().__init__(directory, queues)
        assert isinstance(queues.book, FamilyScores)
        self._families = queues.book.families
        self._best = max(self._families.best_scores(1), default=-math.inf)
        self._records: set[bytes] = set()  # The keys of those that are yet to be announced.

    def for_workers(self, move: Move) -> Move:
        return ScreenedMove(move, self._objective, self._queues.least_score)

    def news(self, added: list[Added]) -> list[News]:
        chosen = []
        for find in added:
            if find.score > self._best or find.key in self._records:
                self._best = max(self._best, find.score)
                score = self._objective.shown(find.score)
                chosen.append(News(find, score, find.key in self._records))
                self._records.discard(find.key)
        return chosen

    def _commit(
        self,
        report: Report[Step],
        kept: Indices,
        scores: Scores,
        ratings: Mapping[bytes, Rating],
        seconds: float,
    ) -> list[Added]:
        """Store the results that are at `kept` in the outcome, and mark their sources as done."""
        task, outcome = report.task, report.outcome
        puzzles, sources = outcome.puzzles[kept], outcome.sources[kept]
        work = Work(task.label, len(report.finished), seconds, puzzles, task.ids[sources], scores)
        keys = np.asarray(pack(outcome.families[kept])).tolist()
        family_of = dict(zip(pack(puzzles).tolist(), keys, strict=True))
        keep_records(self._directory, self._store, work.step, puzzles, task.batch[sources])
        with self._store.transaction():
            added = self._store.add_work(work)
            members = [Member(find.id, find.novelty, family_of[find.key]) for find in added]
            self._families.add(members, ratings)
            self._queues.frontier.finish(task.label, report.finished, self._queues.least_score)
        return added
