"""Where a hunt spends its time: on the step that has yielded most for each CPU second.

A find of the top size is worth 1. A smaller one is worth what puzzles of its size have led to. All
of this is worked out from the campaign's own totals, so a resumed hunt knows what the last one did.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from cluehunt.campaign.store import Size, Store
from cluehunt.hunt.plan import Step
from cluehunt.objectives.size import Goal

_EXPLORING = 0.02  # The share of the time that a step gets even if it finds nothing.
_NOISE = 0.3
_BEYOND_TOP = 30  # What each clue beyond the top size multiplies a find's worth by.


@dataclass
class Record:
    """What one step has cost and given."""

    seconds: float = 0
    finds: Counter[int] = field(default_factory=Counter)


class Scheduler:
    def __init__(self, store: Store, goal: Goal, random: Random) -> None:
        self.goal = goal
        self.random = random
        self.records = {
            Step(move, clues): Record(seconds, Counter(store.yields(move, clues)))
            for move, clues, _, seconds in store.efforts()
        }

    def learn(self, step: Step, seconds: float, found: Sequence[int]) -> None:
        """`found` has the size of each puzzle that was new."""
        record = self.records.setdefault(step, Record())
        record.seconds += seconds
        record.finds.update(found)

    def choose(self, waiting: Sequence[Step], sizes: Mapping[int, Size]) -> Step:
        """`waiting` has the cheaper steps of a lane first."""
        # Else a costly step would be credited with what the cheap one was about to find.
        steps = list({step.lane(): step for step in reversed(waiting)}.values())
        neglected = min(steps, key=self.seconds)
        total = sum(record.seconds for record in self.records.values())
        if self.seconds(neglected) < _EXPLORING * total:
            return neglected
        worths = self.worths(sizes)
        promises = {
            step: self.gain(step, worths) / self.seconds(step) * self.noise() for step in steps
        }
        return max(steps, key=lambda step: (promises[step], -self.seconds(step)))

    def seconds(self, step: Step) -> float:
        """With one more run, so that a costly step is not tried until the hunt can afford it."""
        return self.records.get(step, Record()).seconds + step.likely_seconds()

    def gain(self, step: Step, worths: Mapping[int, float]) -> float:
        finds = self.records.get(step, Record()).finds
        return sum(worths.get(clues, 0) * count for clues, count in finds.items())

    def noise(self) -> float:
        return self.random.lognormvariate(0, _NOISE)

    def worths(self, sizes: Mapping[int, Size]) -> dict[int, float]:
        """What one new puzzle of each size is worth."""
        top, worths, better = self.goal.merit(self.goal.top(sizes)), {}, 1.0
        for clues in self.goal.best_first(sizes):
            if (beyond := self.goal.merit(clues) - top) >= 0:
                worths[clues] = float(_BEYOND_TOP**beyond)
                continue
            # One find of the next better size is assumed, so that no size is ever worth nothing.
            steps = [step for step in self.records if step.clues == clues]
            led_to = better + sum(self.gain(step, worths) for step in steps)
            worths[clues] = better = min(better, led_to / (sizes[clues].stored + 10))
        return worths
