"""Holds each batch of finds back until all of its families have been rated.

A family is a set of puzzles that are sure to score alike. cluehunt's own ratings are worked out
before a find is stored, because a puzzle that scores too little is dropped. Each missing rating is
computed once, however many batches wait for it. In a high or low hunt no rating is ever missing, so
every batch passes straight through.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cluehunt.campaign.families import Rating
from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.core.batch import Batch, pack, unpack
from cluehunt.hunt.queues import Queues
from cluehunt.objectives.scoring import Rate, Ratings

# A family that scored too little is not stored, so its rating is cached in memory instead. The
# cache is cleared when it has more entries than this. Each entry takes about 250 bytes.
_MOST_REMEMBERED = 200_000


@dataclass
class _HeldBatch:
    """A batch that waits for ratings."""

    release: Callable[[dict[bytes, Rating], float], None]
    ratings: dict[bytes, Rating]
    missing: set[bytes]
    seconds: float = 0  # The cost of the ratings that this batch was the first to ask for.


class RatingQueue:
    """Hands out the tasks that rate families, and releases each batch once it is fully rated."""

    def __init__(self, queues: Queues) -> None:
        self._queues = queues
        self._held: list[_HeldBatch] = []
        self._to_rate: deque[bytes] = deque()
        self._asked_by: dict[bytes, _HeldBatch] = {}
        self._too_easy: dict[bytes, Rating] = {}
        self._sizer = BatchSizer()

    def hold(self, families: Batch, release: Callable[[dict[bytes, Rating], float], None]) -> None:
        """Calls `release`, now or later, once each puzzle in `families` has a rating.

        `release` gets the ratings by key, and the CPU seconds of the ratings that this call was the
        first to ask for.
        """
        ratings = self._queues.objective.ratings_at_hand(self._queues.store, families)
        missing = set(pack(families).tolist()) - ratings.keys()
        for known in (self._too_easy, *(held.ratings for held in self._held)):
            ratings |= {key: known[key] for key in missing if key in known}
        held = _HeldBatch(release, ratings, missing - ratings.keys())
        self._held.append(held)
        for key in sorted(held.missing - self._asked_by.keys()):
            self._asked_by[key] = held
            self._to_rate.append(key)
        self._release_those_ready()

    def next_task(self) -> Task[Ratings] | None:
        keys = [self._to_rate.popleft() for _ in range(min(len(self._to_rate), self._sizer.size))]
        if not keys:
            return None
        rate = Rate(self._queues.objective.rate)
        return Task(rate, unpack(b"".join(keys)), np.arange(len(keys)), self._take_ratings)

    def _take_ratings(self, report: Report[Ratings]) -> None:
        self._sizer.learn(report)
        if len(self._too_easy) > _MOST_REMEMBERED:
            self._too_easy.clear()
        keys = pack(report.task.batch).tolist()
        for key, rating in zip(keys, report.outcome.ratings, strict=True):
            self._asked_by.pop(key).seconds += report.outcome.cpu_seconds / len(keys)
            if not rating.reaches(self._queues.least_score):
                self._too_easy[key] = rating
            for held in self._held:
                if key in held.missing:
                    held.missing.remove(key)
                    held.ratings[key] = rating
        self._release_those_ready()

    def _release_those_ready(self) -> None:
        ready = [held for held in self._held if not held.missing]
        self._held = [held for held in self._held if held.missing]
        for held in ready:
            held.release(held.ratings, held.seconds)
