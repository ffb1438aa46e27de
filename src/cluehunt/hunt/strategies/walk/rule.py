"""What makes one kind of walk: its name, its stretches, and the constants that steer it.

`benchmarks/match.py` plays one set of constants against another.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cluehunt.core.batch import Batch, clue_counts
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.core.symmetry import canon
from cluehunt.moves.walk import Steering, Stretch

RANDOM_TRIES = 48


@dataclass(frozen=True)
class WalkRule(Steering):
    """Another kind of walk is a subclass with its own `name`. Times are measured in steps."""

    name: ClassVar[str] = "walk"
    is_automatic: ClassVar[bool] = True  # Whether it takes part when no `moves` are given.
    stretch: ClassVar[type[Stretch]] = Stretch  # A subclass of this may take other steps.

    most_nodes: int = 16_384  # A walk keeps this many waiting puzzles and ancestors, the best ones.

    # These say when a walk is given up. Its promise is its finds for each step, over about its last
    # `window` steps. The hunt's average is the same over the last `hunt_window` steps of all walks.
    youth: int = 6000  # No walk is given up before it has taken this many steps.
    window: int = 10_000
    hunt_window: int = 500_000
    patience: float = 0.55  # A walk goes on while its promise is over this share of the average.
    revival: float = 1.0  # It is taken from the reserve again once it has this share.
    rare_find: float = 30  # In the promise, a 39 counts as this many 38s.

    least_share: float = 0.9  # The walks' share of a hunt's time, whatever the other moves yield.

    def random_start(self, seed: int) -> Batch:
        """Takes the largest of many, as a step costs several times more for each clue fewer."""
        puzzles = random_minimal(RANDOM_TRIES, seed)
        return canon(puzzles[np.argmax(clue_counts(puzzles))], threads=1)
