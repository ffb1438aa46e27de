"""Where each new walk begins: at stored puzzles that no walk has had, or at a random one.

The seeds and the best finds of the other moves come first. Lesser finds take turns with random
starts, and those wait until the walks from the seeds have run dry.
"""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from cluehunt.campaign.schema import Novelty
from cluehunt.core.batch import Batch, Indices, clue_counts
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.core.symmetry import canon
from cluehunt.hunt.dealer import FOCUSED, Dealer
from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import Step

_MOST_ROOTS = 256
# A step is several times dearer for each clue fewer, so a walk starts at the largest of so many.
_RANDOM_TRIES = 48


class Start(NamedTuple):
    """The minimal puzzles at which a walk begins, in subcanon form."""

    puzzles: Batch
    from_seeds: bool = False
    is_focused: bool = False


class Starts:
    """Chooses the start of each new walk."""

    def __init__(self, queues: Queues, dealer: Dealer, random: Random) -> None:
        self._dealer = dealer
        self._queues = queues
        self._random = random
        self._last_was_random = True

    def has_one(self, random_too: bool) -> bool:
        return random_too or self._best_waiting() is not None

    def has_focus(self) -> bool:
        return FOCUSED in map(self._dealer.best, self._queues.walk_starts)

    def take(self, random_too: bool, walks: int) -> Start | None:
        """The start of one of so many new walks. Call this in the transaction that stores it.

        It is None if all that waited was to be passed over.
        """
        step, is_focused = self._best_waiting(), self.has_focus()
        is_due = step and (
            is_focused or self._last_was_random or step.clues >= self._queues.top_score
        )
        self._last_was_random = random_too and not is_due
        if self._last_was_random or step is None:
            return self._random_start()
        share = math.ceil(self._queues.frontier.waiting(step) / walks) or 1
        if not len(ids := self._dealer.take(step, min(share, _MOST_ROOTS))):
            return None
        self._queues.frontier.finish(step, ids, self._queues.least_score)
        return Start(self._queues.book.store.puzzles(ids), self._has_a_seed(ids), is_focused)

    def _best_waiting(self) -> Step | None:
        ranks = {
            step: rank for step in self._queues.walk_starts if (rank := self._dealer.best(step))
        }
        return min(ranks, key=ranks.__getitem__, default=None)

    def _has_a_seed(self, ids: Indices) -> bool:
        rows = map(self._queues.book.store.row, ids.tolist())
        return any(row.novelty == Novelty.SEED for row in rows)

    def _random_start(self) -> Start:
        puzzles = random_minimal(_RANDOM_TRIES, self._random.getrandbits(63))
        return Start(canon(puzzles[np.argmax(clue_counts(puzzles))], threads=1))
