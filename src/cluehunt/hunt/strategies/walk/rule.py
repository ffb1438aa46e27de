"""Defines a kind of walk: its name, its steps, its random starts and the constants that steer it.

A step on a puzzle works as follows. The named constants are fields of `Steering` in moves/walk.py,
with their defaults in brackets.

- The step finds every irreducible puzzle at {-1,+any} with at most `most_solutions` (12) solutions.
  Below 31 clues, it searches only {-1,+2}.
- A puzzle's height is its number of clues, less `penalty` (0.23) each time that its solutions
  double. So a 38 with four solutions has a height of 37.54.
- From a height of `twins_from` (35), the step also finds the puzzle's irreducible twins, and from
  `near_twins_from` (37.5) its near twins that change at most 11 clues. A puzzle gives no twins if
  it has over 10,000, or if it was itself found as a twin.
- A walk's level is a moving average of the heights that it has stepped on, capped at
  `highest_level` (37.55). A result is queued if it is at most `margin` (0.65) below the level, and
  no walk has stepped on it. As the level follows the walk, one walk can climb from 26 clues to 39.
- The waiting puzzle with the most merit goes next, and of equals the one that was queued last.
  Merit is the height, plus `digit_bonus` (0.2) for a puzzle with only eight digits, plus
  `twin_bonus` (0.25) for a twin or a near twin, as those lead to new regions more often. A waiting
  puzzle loses `repeat_penalty` (0.4) each time that the walk meets it again, because it then lies
  next to puzzles that have been searched.
- Every minimal result of a size that the hunt keeps is stored, however far below the level it is.

`run_hunt(tuning={"walk": {"penalty": 0.35}})` changes a constant for one run, and
`benchmarks/match.py` plays one set of constants against another. Judge a change by such games
alone, because a ranking may predict a puzzle's yield well and still steer a walk badly.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cluehunt.core.batch import Batch, clue_counts
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.core.symmetry import canon
from cluehunt.moves.walk import Steering, Stretch

RANDOM_TRIES = 48  # A random start is the best of this many tries.


@dataclass(frozen=True)
class WalkRule(Steering):
    """The rule of the ordinary walk, and the base of every other kind of walk.

    To add a kind, write a subclass with its own `name`, and put `Walks.by(TheRule)` in `STRATEGIES`
    in strategies/table.py. It then has its own walks, filter and reserve, and it resumes and merges
    with no more code. Override:

    - any field, to change a constant.
    - `penalties`, to work out heights in another way.
    - `stretch`, with a subclass of `Stretch`, to take other steps.
    - `random_start`, to begin at other random puzzles.
    - `is_automatic`, with False, to run only when `moves` names the walk.
    """

    name: ClassVar[str] = "walk"
    is_automatic: ClassVar[bool] = True  # Whether it takes part when no `moves` are given.
    stretch: ClassVar[type[Stretch]] = Stretch  # A subclass of this may take other steps.

    # A walk's tree is pruned to this many nodes: the best waiting puzzles and their ancestors.
    most_nodes: int = 16_384

    # The next fields say when a walk is given up. A walk's promise is its new 38s per step,
    # averaged over about its last `window` steps. The hunt's average is the same figure over the
    # last `hunt_window` steps of all walks.
    least_steps: int = 6000  # No walk is given up before it has taken this many steps.
    window: int = 10_000
    hunt_window: int = 500_000
    # A walk is given up once its promise falls to this share of the average.
    give_up_share: float = 0.55
    # A walk in the reserve is revived once its promise is above this share of the average.
    revival_share: float = 1.0
    rare_find: float = 30  # In the promise, a find of 39 clues or more counts as this many 38s.

    # The walks get this share of an automatic hunt's time, whatever the other moves yield.
    least_share: float = 0.9

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.window >= 1 and self.hunt_window >= 1):
            raise ValueError("a moving average needs a window of at least one step")

    def random_start(self, seed: int) -> Batch:
        """Returns a batch of one puzzle: the largest of `RANDOM_TRIES` random minimal puzzles.

        Starting high pays, because a step costs several times more for each clue fewer.
        """
        puzzles = random_minimal(RANDOM_TRIES, seed)
        return canon(puzzles[np.argmax(clue_counts(puzzles))], threads=1)
