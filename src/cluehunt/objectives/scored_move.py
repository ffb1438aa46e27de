"""What a hunt's workers run: moves with a test of their results, and the rating of families.

A score may cost far more than the move that found the puzzle, and one thread coordinates a whole
hunt. So the workers do all the scoring, and send back only what the campaign may keep.
"""

import time
from dataclasses import dataclass, replace

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.compute.move import Move, MoveContext, Outcome
from cluehunt.compute.rater import Rater
from cluehunt.core.batch import Batch, first_of_each, pack, to_strings
from cluehunt.core.symmetry import subcanon
from cluehunt.objectives.objective import Objective
from cluehunt.system.variant import kernel


@dataclass(frozen=True)
class ScoredMove:
    """A move that gives only its unique results of `least_score` or more, with their scores."""

    move: Move
    objective: Objective
    least_score: int

    @property
    def limit(self) -> str:
        return self.move.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        outcome = self.scored(self.move(batch, context), context.cancel)
        outcome = outcome.wrap_fallback(lambda move: replace(self, move=move))
        return replace(outcome, cpu_seconds=context.cpu_seconds)

    def scored(self, outcome: Outcome, cancel: CancelToken) -> Outcome:
        """The part of the plain move's outcome that the campaign keeps."""
        outcome = outcome.only(outcome.unique)
        scores = self.objective.scores(outcome.puzzles, cancel)
        is_good = scores >= self.least_score
        return replace(outcome.only(is_good), scores=scores[is_good])


class ScreenedMove(ScoredMove):
    """Gives the results that pass the cheap test, with their families in place of scores.

    Only the campaign knows which families have been rated already.
    """

    def scored(self, outcome: Outcome, cancel: CancelToken) -> Outcome:
        is_first = np.zeros(len(outcome.puzzles), np.bool_)
        is_first[first_of_each(outcome.puzzles)] = True
        outcome = outcome.only(outcome.unique & is_first)
        families = self.objective.families(outcome.puzzles, cancel)
        _, first, which = np.unique(pack(families), return_index=True, return_inverse=True)
        passes = self.objective.may_reach(families[first], self.least_score, cancel)[which]
        return replace(outcome.only(passes), families=families[passes])


@dataclass(frozen=True)
class Rate:
    """Gives the score of each family of the batch, and its solution grid as the result."""

    objective: Objective

    limit = "a rating is never left unfinished"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        scores = self.objective.scores(batch, context.cancel)
        return replace(_grids(batch, context), scores=scores)


@dataclass(frozen=True)
class RateOutside:
    """As `Rate`, by an outside program. The scores are Python's numbers, or None."""

    rater: Rater

    limit = Rate.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        started = time.monotonic()
        scores, fault = self.rater.rate(to_strings(batch), context.cancel)
        outcome = replace(_grids(batch, context), scores=np.array(scores, object), fault=fault)
        return replace(outcome, cpu_seconds=time.monotonic() - started)


def solution_grids(batch: Batch, cancel: CancelToken) -> Batch:
    """The solutions of unique puzzles, in subcanon form."""
    return subcanon(kernel().solve(batch, cancel)[:, :81].copy(), cancel)


def _grids(batch: Batch, context: MoveContext) -> Outcome:
    every = np.arange(len(batch))
    return context.outcome(solution_grids(batch, context.cancel), every, every[:0])
