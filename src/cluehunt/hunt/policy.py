"""Where a hunt spends its time: on the step that has yielded most for each CPU second.

A find of the top score is worth 1. A lesser one is worth what puzzles of its score have led to: if
1,000 38s gave twenty 39s, a 38 is worth 0.02. All of this is worked out from the campaign's own
totals, so a resumed hunt knows what the last one learned.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from cluehunt.campaign.scores import ScoresBySize
from cluehunt.campaign.store import Counts
from cluehunt.moves.table import WALK, Step, move_named
from cluehunt.objectives.size import SizeObjective

_EXPLORING = 0.02  # The share of the time that a step gets even if it finds nothing.
_EXPLORING_BESIDE_WALK = 0.005  # The walk finds most of what the other moves would.
_NOISE = 0.3  # The spread of the log of the random factor that lets close rivals take turns.
_BEYOND_TOP = 30  # Each point beyond the top score multiplies a find's worth by this.
_EXTRA_PUZZLES = 10  # Added to each score's count, so that a few lucky ones do not seem precious.


@dataclass
class StepHistory:
    """What one step has cost, and how many puzzles of each score it has found."""

    seconds: float = 0
    finds: Counter[int] = field(default_factory=Counter)


def histories_of(book: ScoresBySize) -> dict[Step, StepHistory]:
    """What a campaign's earlier hunts have learned."""
    yields = book.yields()
    return {step: StepHistory(seconds, yields[step]) for step, _, seconds in book.store.efforts()}


class YieldPolicy:
    """Chooses the step for each batch of a hunt whose moves are automatic."""

    def __init__(
        self,
        objective: SizeObjective,
        histories: dict[Step, StepHistory],
        random: Random,
        walk_share: float = 0,
    ) -> None:
        self.objective = objective
        self.histories = histories
        self._random = random
        self._walk_share = walk_share
        self._walk_lead = 0.0  # The seconds that the walk has had in this run, beyond its share.

    def learn(self, step: Step, seconds: float, found: Iterable[int]) -> None:
        """Take in a batch. `found` has the score of each puzzle that it was the first to find."""
        history = self.histories.setdefault(step, StepHistory())
        history.seconds += seconds
        history.finds.update(found)
        self._walk_lead += seconds * ((step == WALK) - self._walk_share)

    def choose(self, waiting: Sequence[Step], by_score: Mapping[int, Counts], top: int) -> Step:
        """The best of the steps that have puzzles waiting. `top` is the top score."""
        # The walk's finds come in bursts, and the other moves get the credit for any that they
        # reach first. So its measured yield understates it, and it has a share whatever that is.
        if WALK in waiting and self._walk_lead <= 0:
            return WALK
        steps = [step for step in reversed(waiting) if not _must_wait(step, waiting)]
        neglected = min(steps, key=self.seconds)
        total = sum(history.seconds for history in self.histories.values())
        exploring = _EXPLORING_BESIDE_WALK if WALK in self.histories else _EXPLORING
        if self.seconds(neglected) < exploring * total:
            return neglected
        worths = self.worths(by_score, top)

        def promise(step: Step) -> tuple[float, float]:
            seconds, noise = self.seconds(step), self._random.lognormvariate(0, _NOISE)
            return self.earnings(step, worths) / seconds * noise, -seconds

        return max(steps, key=promise)

    def seconds(self, step: Step) -> float:
        """Its time so far and one run more, so that a costly step waits until it is affordable."""
        spent = self.histories.get(step, StepHistory()).seconds
        return spent + move_named(step.move).likely_seconds(step.clues)

    def earnings(self, step: Step, worths: Mapping[int, float]) -> float:
        """The worth of all that a step has found."""
        finds = self.histories.get(step, StepHistory()).finds
        return sum(worths.get(score, 0) * count for score, count in finds.items())

    def worths(self, by_score: Mapping[int, Counts], top: int) -> dict[int, float]:
        """What one new puzzle of each score is worth."""
        worths, next_better = {}, 1.0
        for score in sorted(by_score, reverse=True):
            if score >= top:
                worths[score] = float(_BEYOND_TOP ** (score - top))
                continue
            # Only better scores have a worth yet, so this counts only the finds that were gains.
            # One find of the next better score is assumed, so that no score is ever worth nothing.
            led_to = next_better + sum(self.earnings(s, worths) for s in self._steps_from(score))
            each = led_to / (by_score[score].stored + _EXTRA_PUZZLES)
            worths[score] = next_better = min(next_better, each)
        return worths

    def _steps_from(self, score: int) -> list[Step]:
        """The steps whose sources had that score."""
        score_of_size = self.objective.score_of_size
        return [step for step in self.histories if score_of_size(step.clues) == score]


def _must_wait(step: Step, waiting: Sequence[Step]) -> bool:
    """Whether a cheaper step that finds much the same still has puzzles of this size to run on."""
    rivals = (move_named(other.move) for other in waiting if other.clues == step.clues)
    return any(map(move_named(step.move).waits_for, rivals))
