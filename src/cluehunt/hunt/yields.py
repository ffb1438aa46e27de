"""Ranks jobs by what they have found for each CPU second.

A find of the top score is worth 1. A lesser one is worth what puzzles of its score have led to: if
1,000 38s gave twenty 39s, a 38 is worth 0.02. All of this is worked out from the campaign's own
totals, so a resumed hunt knows what the last one learned.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from random import Random

from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import Job, is_move, move_named

_EXPLORING = 0.02  # The share of the time that a job gets even if it finds nothing.
_EXPLORING_BESIDE_STRATEGY = 0.005  # A strategy finds most of what the single moves would.
_NOISE = 0.3  # The standard deviation of the log of a random factor, so close rivals take turns.
_BEYOND_TOP = 30  # Each point beyond the top score multiplies a find's worth by this.
_EXTRA_PUZZLES = 10  # Added to each size's count, so that a few lucky ones do not seem precious.
_STRATEGY_SECONDS = 0.001  # What we expect a strategy's first task to cost.


class Yields:
    """What each job has cost and found, over all the runs of a campaign."""

    def __init__(self, queues: Queues, random: Random) -> None:
        self._queues, self._random = queues, random
        self.seconds: dict[Job, float] = defaultdict(float)
        self.seconds.update({job: seconds for job, _, seconds in queues.store.efforts()})
        self.finds: dict[Job, Counter[int]] = defaultdict(Counter)  # By number of clues.
        self.finds.update(queues.store.yields())

    def learn(self, job: Job, seconds: float, sizes: Iterable[int]) -> None:
        """Takes in a batch. `sizes` has the number of clues of each of its finds."""
        self.seconds[job] += seconds
        self.finds[job].update(sizes)

    def ranked(self, jobs: Sequence[Job]) -> list[Job]:
        """Sorts jobs, the most promising first. Any that has had too little time goes ahead."""
        share = _EXPLORING if all(job.clues for job in self.seconds) else _EXPLORING_BESIDE_STRATEGY
        least_seconds, worths = share * sum(self.seconds.values()), self.worths()

        def promise(job: Job) -> tuple[float, float]:
            # One more run is counted in advance, so that a costly job waits until it is affordable.
            seconds = self.seconds.get(job, 0) + likely_seconds(job)
            rate = self._earnings(job, worths) / seconds * self._random.lognormvariate(0, _NOISE)
            return math.inf if seconds < least_seconds else rate, -seconds

        return sorted(jobs, key=promise, reverse=True)

    def worths(self) -> dict[int, float]:
        """Returns what one new puzzle of each size is worth."""
        objective, by_size = self._queues.objective, self._queues.by_size
        worths, next_better, top = dict[int, float](), 1.0, self._queues.top_score
        for clues in objective.best_first(by_size):
            # Where scores do not go by size, every find that is kept counts as a top one.
            if (score := objective.score_of_size(clues)) is None or score >= top:
                worths[clues] = float(_BEYOND_TOP ** (0 if score is None else score - top))
                continue
            # Only better sizes have a worth yet, so this counts only the finds that were gains.
            # One find of the next better size is assumed, so that no size is ever worth nothing.
            gains = sum(self._earnings(job, worths) for job in self.finds if job.clues == clues)
            each = (next_better + gains) / (by_size[clues].stored + _EXTRA_PUZZLES)
            worths[clues] = next_better = min(next_better, each)
        return worths

    def _earnings(self, job: Job, worths: dict[int, float]) -> float:
        return sum(worths.get(clues, 0) * count for clues, count in self.finds.get(job, {}).items())


@cache
def likely_seconds(job: Job) -> float:
    return (
        move_named(job.move).likely_seconds(job.clues) if is_move(job.move) else _STRATEGY_SECONDS
    )
