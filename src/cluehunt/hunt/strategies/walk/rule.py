"""What makes one kind of walk: its step, its heights, and the constants that steer it.

`benchmarks/match.py` plays one set of constants against another.
"""

from dataclasses import dataclass

from cluehunt.compute.move import BatchFunction
from cluehunt.moves.walk import Heights, WalkOutcome, WalkStep


@dataclass(frozen=True)
class WalkRule:
    """Heights and merits are measured in clues, and times in steps."""

    # These say which results a walk keeps.
    penalty: float = 0.3  # See `Heights`.
    most_solutions: int = 12
    margin: float = 0.75  # A result is kept if it is at most this far below its walk's level.
    highest_level: float = 37.55
    twins_from: float = 37.35  # From this height up, a step also takes twins.

    # These say which puzzle it steps on first. A puzzle's merit is its height plus its bonuses.
    twin_bonus: float = 0.2  # For a puzzle that was found as a twin.
    digit_bonus: float = 0.2  # For a puzzle that has only eight digits.
    ageing: float = 6e-5  # The merit that a waiting puzzle loses at each step of its walk.
    oldest: int = 5000  # A puzzle stops ageing after this many steps.
    steps_per_batch: int = 32  # A batch holds at most the walk's steps so far, divided by this.

    # These say when a walk is given up.
    youth: int = 15_000  # No walk is given up before it has taken this many steps.
    window: int = 10_000  # A walk's promise is its finds per step, over about this many steps.
    patience: float = 0.4  # It goes on while it has this share of the campaign's average promise.
    rare_find: float = 30  # In the promise, a 39 counts as this many 38s.

    least_share: float = 0.9  # The walks' share of a hunt's time, whatever the other moves yield.

    @property
    def heights(self) -> Heights:
        return Heights(self.penalty, self.most_solutions)

    def step(
        self, least_height: float, min_clues: int, to_twin: frozenset[bytes]
    ) -> BatchFunction[WalkOutcome]:
        """Returns the move for one batch. `WalkStep` describes the arguments."""
        return WalkStep(self.heights, least_height, min_clues, to_twin)
