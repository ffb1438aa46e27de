"""Ranks jobs by their yield, which is the worth of their finds per CPU second.

A find of the top score is worth 1. A lesser find is worth what puzzles of its size have led to on
average: if 1,000 38s gave twenty 39s, a 38 is worth about 0.02. So moves on 37s earn their time by
the 38s and 39s that follow. Every job also gets a small share of the time even if it finds nothing,
so that a change of luck is noticed.

All of this is worked out from the campaign's own totals, and no published list enters it. So a
resumed hunt knows what the last run learned.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from random import Random

from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import Job, is_move, move_named

_EXPLORING = 0.02  # The share of the time that a job gets even if it finds nothing.
# This replaces `_EXPLORING` once a strategy such as the walk has run. It is smaller, because the
# strategy finds most of what the single moves would.
_EXPLORING_BESIDE_STRATEGY = 0.005
# Each yield is multiplied by a log-normal random factor with this sigma, so that jobs with similar
# yields take turns.
_NOISE = 0.3
_BEYOND_TOP = 30  # Each point beyond the top score multiplies a find's worth by this.
# This is added to each size's count of puzzles, so that a few lucky puzzles do not make their size
# seem precious.
_EXTRA_PUZZLES = 10
_STRATEGY_SECONDS = 0.001  # The assumed CPU time of a strategy's next task.


class Yields:
    """What each job has cost and found, over all the runs of a campaign."""

    def __init__(self, queues: Queues, random: Random) -> None:
        self._queues, self._random = queues, random
        self.seconds: dict[Job, float] = defaultdict(float)
        self.seconds.update({job: seconds for job, _, seconds in queues.store.efforts()})
        self.finds: dict[Job, Counter[int]] = defaultdict(Counter)  # Each job's finds, by size.
        self.finds.update(queues.store.yields())

    def learn(self, job: Job, seconds: float, sizes: Iterable[int]) -> None:
        """Adds a batch's CPU `seconds` and finds to `job`. `sizes` has each find's clue count."""
        self.seconds[job] += seconds
        self.finds[job].update(sizes)

    def ranked(self, jobs: Sequence[Job]) -> list[Job]:
        """Sorts `jobs`, the best yield first. A job below its minimum share of time goes ahead."""
        share = _EXPLORING if all(job.clues for job in self.seconds) else _EXPLORING_BESIDE_STRATEGY
        least_seconds, worths = share * sum(self.seconds.values()), self.worths()

        def promise(job: Job) -> tuple[float, float]:
            # The cost of the job's next puzzle is counted in advance, so that a slow job waits
            # until its share of the time covers that cost.
            seconds = self.seconds.get(job, 0) + likely_seconds(job)
            rate = self._earnings(job, worths) / seconds * self._random.lognormvariate(0, _NOISE)
            return math.inf if seconds < least_seconds else rate, -seconds

        return sorted(jobs, key=promise, reverse=True)

    def worths(self) -> dict[int, float]:
        """Returns what one new puzzle of each size is worth."""
        objective, by_size = self._queues.objective, self._queues.by_size
        worths, next_better, top = dict[int, float](), 1.0, self._queues.top_score
        for clues in objective.best_first(by_size):
            # In a hunt with stored scores, every find that is kept is worth 1.
            if (score := objective.score_of_size(clues)) is None or score >= top:
                worths[clues] = float(_BEYOND_TOP ** (0 if score is None else score - top))
                continue
            # `worths` holds only better sizes so far, so `gains` counts only the finds that
            # improved on their source. One extra find of the next better size is assumed, so that
            # no size is ever worth nothing.
            gains = sum(self._earnings(job, worths) for job in self.finds if job.clues == clues)
            each = (next_better + gains) / (by_size[clues].stored + _EXTRA_PUZZLES)
            worths[clues] = next_better = min(next_better, each)
        return worths

    def _earnings(self, job: Job, worths: dict[int, float]) -> float:
        return sum(worths.get(clues, 0) * count for clues, count in self.finds.get(job, {}).items())


@cache
def likely_seconds(job: Job) -> float:
    """Returns an estimate of the CPU seconds that `job` takes on one puzzle."""
    return (
        move_named(job.move).likely_seconds(job.clues) if is_move(job.move) else _STRATEGY_SECONDS
    )
