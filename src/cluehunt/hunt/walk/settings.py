"""The constants that steer the walk. `benchmarks/match.py` plays one set against another."""

from dataclasses import dataclass

from cluehunt.moves.walk import Heights


@dataclass(frozen=True)
class WalkSettings:
    """Heights and merits are in clues, and times in steps."""

    # Which results a walk keeps.
    penalty: float = 0.3  # See `Heights`.
    most_solutions: int = 12
    margin: float = 0.75  # A result is kept if it is at most this far below its walk's level.
    highest_level: float = 37.55
    twins_from: float = 37.35  # From this height up, a step also takes twins.

    # Which it steps on first. A puzzle's merit is its height and its bonuses.
    twin_bonus: float = 0.2  # If it was found as a twin.
    digit_bonus: float = 0.2  # If it has only eight digits.
    ageing: float = 6e-5  # A puzzle that waits loses so much for each step,
    oldest: int = 5000  # for at most so many.
    steps_per_batch: int = 32  # A batch is at most the steps before it, divided by this.

    # When it is given up.
    youth: int = 15_000  # Never before it has taken so many steps.
    window: int = 10_000  # Its promise is its finds for each step, over about so many.
    patience: float = 0.4  # It goes on while it has this share of the campaign's average promise.
    rare_find: float = 30  # A 39 counts as so many 38s in that.

    least_share: float = 0.9  # Of a hunt's time, whatever the other moves yield.

    @property
    def heights(self) -> Heights:
        return Heights(self.penalty, self.most_solutions)


SETTINGS = WalkSettings()
