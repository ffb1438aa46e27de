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
from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import Step

_MOST_ROOTS = 256
# A step is several times dearer for each clue fewer, so a walk starts at the largest of so many.
_RANDOM_TRIES = 48


class Start(NamedTuple):
    """The minimal puzzles at which a walk begins, in subcanon form."""

    puzzles: Batch
    from_seeds: bool = False


class Starts:
    """Chooses the start of each new walk."""

    def __init__(self, queues: Queues, random: Random) -> None:
        self._queues = queues
        self._random = random
        self._last_was_random = True

    def has_one(self, random_too: bool) -> bool:
        return random_too or self._best_waiting() is not None

    def take(self, random_too: bool, walks: int) -> Start:
        """The start of one of so many new walks. Call this in the transaction that stores it."""
        step = self._best_waiting()
        is_due = step and (self._last_was_random or step.clues >= self._queues.top_score)
        self._last_was_random = random_too and not is_due
        if self._last_was_random or step is None:
            return self._random_start()
        share = math.ceil(self._queues.frontier.waiting(step) / walks)
        ids = self._queues.frontier.take(step, min(share, _MOST_ROOTS))
        self._queues.frontier.finish(step, ids, self._queues.least_score)
        return Start(self._queues.book.store.puzzles(ids), self._has_a_seed(ids))

    def _best_waiting(self) -> Step | None:
        return next(filter(self._queues.frontier.waiting, self._queues.walk_starts), None)

    def _has_a_seed(self, ids: Indices) -> bool:
        rows = map(self._queues.book.store.row, ids.tolist())
        return any(row.novelty == Novelty.SEED for row in rows)

    def _random_start(self) -> Start:
        puzzles = random_minimal(_RANDOM_TRIES, self._random.getrandbits(63))
        return Start(canon(puzzles[np.argmax(clue_counts(puzzles))], threads=1))
