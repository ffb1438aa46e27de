"""The intake of a hunt whose scores are dear, so that each family is rated only once.

A move's results come back with their families. Those that nobody has rated go to the workers again,
and the batch is held until they are back. So no puzzle is ever stored without its score.
"""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cluehunt.campaign.families import Rating
from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.core.batch import pack, to_strings, unpack
from cluehunt.hunt.intake.by_family import FamilyIntake
from cluehunt.hunt.intake.intake import Taken
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.records import keep_record
from cluehunt.moves.table import Step
from cluehunt.objectives.scored_move import Rate

# A family that scored too little is not stored. So many are remembered, at about 250 bytes each.
_MOST_REMEMBERED = 200_000


@dataclass
class _Held:
    """A move's batch that waits for ratings."""

    report: Report[Step]
    families: list[bytes]  # Of each result.
    seconds: float  # With those of the ratings that it was the first to ask for.
    ratings: dict[bytes, Rating]
    missing: set[bytes]


class RatedIntake(FamilyIntake):
    """Asks for each missing rating once, however many batches wait for it."""

    def __init__(self, directory: Path, queues: Queues) -> None:
        super().__init__(directory, queues)
        self._held: list[_Held] = []
        self._to_rate: deque[bytes] = deque()
        self._asked_by: dict[bytes, _Held] = {}
        self._too_easy: dict[bytes, Rating] = {}
        self._sizer = BatchSizer()

    def next_task(self) -> Task[Any] | None:
        keys = [self._to_rate.popleft() for _ in range(min(len(self._to_rate), self._sizer.size))]
        if not keys:
            return None
        return Task(Rate(self._objective), unpack(b"".join(keys)), np.arange(len(keys)), None)

    def take(self, report: Report[Any]) -> list[Taken]:
        if report.task.label is None:
            self._note_ratings(report)
        else:
            self._hold(report)
        ready = [held for held in self._held if not held.missing]
        self._held = [held for held in self._held if held.missing]
        return list(map(self._release, ready))

    def _hold(self, report: Report[Step]) -> None:
        families = pack(report.outcome.families).tolist()
        wanted = set(families)
        ratings = self._families.ratings(wanted)
        for known in (self._too_easy, *(held.ratings for held in self._held)):
            ratings |= {key: known[key] for key in wanted if key in known}
        held = _Held(report, families, report.outcome.cpu_seconds, ratings, wanted - set(ratings))
        self._held.append(held)
        for key in sorted(held.missing - self._asked_by.keys()):
            self._asked_by[key] = held
            self._to_rate.append(key)

    def _note_ratings(self, report: Report[None]) -> None:
        self._sizer.learn(report)
        outcome, keys = report.outcome, pack(report.task.batch).tolist()
        if len(self._too_easy) > _MOST_REMEMBERED:
            self._too_easy.clear()
        ratings = map(Rating, outcome.scores.tolist(), pack(outcome.puzzles).tolist())
        for key, rating in zip(keys, ratings, strict=True):
            self._asked_by.pop(key).seconds += outcome.cpu_seconds / len(keys)
            if rating.score < self._queues.least_score:
                self._too_easy[key] = rating
            for held in self._held:
                if key in held.missing:
                    held.missing.remove(key)
                    held.ratings[key] = rating

    def _release(self, held: _Held) -> Taken:
        scores = np.array([held.ratings[key].score for key in held.families], np.intp)
        kept = np.flatnonzero(scores >= self._queues.least_score)
        self._keep_records(held)
        added = self._commit(held.report, kept, scores[kept], held.ratings, held.seconds)
        return Taken(held.report.task.label, held.seconds, added)

    def _keep_records(self, held: _Held) -> None:
        """Save one puzzle of each new family that is beyond the public records."""
        task, outcome = held.report.task, held.report.outcome
        for key, (score, _) in held.ratings.items():
            if self._objective.is_record(score) and not self._families.ratings([key]):
                at = held.families.index(key)
                find, source = outcome.puzzles[at : at + 1], task.batch[outcome.sources[at]]
                origin = f"by {task.label} from {to_strings(source)[0]}"
                shown = self._objective.shown(score)
                keep_record(self._directory, to_strings(find)[0], origin, shown)
                self._records.add(pack(find).tobytes())
