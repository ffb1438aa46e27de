"""Chooses where each new walk begins: at stored puzzles that no walk has had, or at random.

Multis that were given as seeds come first, and then the other seeds and the top-size finds of the
other moves. Smaller puzzles take turns with random starts. Random starts wait until the walks from
the seeds have ended.
"""

import math
from typing import NamedTuple

import numpy as np

from cluehunt.campaign.schema import Standing
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.core.batch import Batch, Indices, pack
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.strategies.walk.multi_seeds import MultiSeeds
from cluehunt.hunt.strategy import HuntContext
from cluehunt.moves.table import Job

_MOST_ROOTS = 256  # The most stored puzzles that one walk starts from.


class Start(NamedTuple):
    """The puzzles at which a walk begins, in subcanon form."""

    puzzles: Batch
    from_seeds: bool = False
    is_focused: bool = False
    random_seed: int | None = None  # If this is set, `puzzles` is empty and a worker draws one.


def starts_at_random(plan: Plan) -> bool:
    """Returns whether walks may start at random puzzles.

    They may not if the user gave `moves`, unless the campaign began from scratch.
    """
    return plan.moves is None or plan.from_scratch


def start_queues(queues: Queues, name: str) -> list[Job]:
    """Returns a job for each size that walks may start from, the largest first.

    `name` is the strategy's name. The frontier's queues for those jobs are brought up to date.
    """
    # Where random starts are allowed, they are a better use of time than small puzzles.
    least = queues.top_score - 1 if starts_at_random(queues.plan) else 0
    jobs = [Job(name, clues) for clues in sorted(queues.by_size, reverse=True) if clues >= least]
    queues.track(jobs)
    return jobs


class Starts:
    """Chooses the start of each new walk of the strategy `name`."""

    def __init__(self, context: HuntContext, name: str) -> None:
        self._queues, self._picker, self._random = context.queues, context.picker, context.random
        self._name = name
        self._last_was_random = True
        self._multi_seeds = MultiSeeds(StrategyState(self._queues.store, name))
        self._look_at_multis()
        self.refresh()

    def refresh(self) -> None:
        """Catches up with the puzzles that have been stored since the last call."""
        self._jobs = start_queues(self._queues, self._name)

    def has_one(self, random_too: bool) -> bool:
        """Returns whether a start is available. With `random_too`, one always is."""
        return random_too or len(self._multis) > 0 or self._best_waiting() is not None

    def has_focus(self) -> bool:
        return self._are_multis_focused or self._picker.has_focus(self._jobs)

    def take(self, random_too: bool, walks: int) -> Start | None:
        """Returns the start of a new walk, or None if all the waiting puzzles had to be skipped.

        `random_too` allows a random start. The waiting puzzles are divided as if among `walks` new
        walks. Call this in the transaction that stores the walk.
        """
        job, is_focused = self._best_waiting(), self.has_focus()
        if len(self._multis) and is_focused == self._are_multis_focused:
            start = Start(self._multis, from_seeds=True, is_focused=is_focused)
            self._multi_seeds.drop_next_group()
            self._look_at_multis()
            return start
        is_due = job and (
            is_focused or self._last_was_random or job.clues >= self._queues.top_score
        )
        self._last_was_random = random_too and not is_due
        if self._last_was_random or job is None:
            return Start(np.empty((0, 81), np.uint8), random_seed=self._random.getrandbits(63))
        share = math.ceil(self._queues.frontier.waiting(job) / walks) or 1
        if not len(ids := self._picker.take(job, min(share, _MOST_ROOTS))):
            return None
        self._queues.frontier.finish(job, ids, self._queues.least_score)
        return Start(self._queues.store.puzzles(ids), self._has_a_seed(ids), is_focused)

    def _look_at_multis(self) -> None:
        self._multis = self._multi_seeds.next_group()
        ids = self._queues.store.ids_by_key("multis", pack(self._multis).tolist())
        self._are_multis_focused = self._picker.is_any_in_focus(ids.values())

    def _best_waiting(self) -> Job | None:
        ranks = {job: rank for job in self._jobs if (rank := self._picker.best(job))}
        return min(ranks, key=ranks.__getitem__, default=None)

    def _has_a_seed(self, ids: Indices) -> bool:
        rows = map(self._queues.store.row, ids.tolist())
        return any(row.standing == Standing.SEED for row in rows)
