"""Scores a move's results where the move runs.

A score may cost far more than the move that found the puzzle, and one thread coordinates a whole
hunt. So the workers score their own results, and send back only those that the campaign keeps.
"""

from dataclasses import dataclass, replace

from cluehunt._kernel import CancelToken
from cluehunt.compute.move import Move, MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.objectives.objective import Objective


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
        if fallback := outcome.fallback:
            fallback = fallback._replace(move=replace(self, move=fallback.move))
        return replace(outcome, cpu_seconds=context.cpu_seconds, fallback=fallback)

    def scored(self, outcome: Outcome, cancel: CancelToken) -> Outcome:
        """The part of the plain move's outcome that the campaign keeps."""
        outcome = outcome.only(outcome.unique)
        scores = self.objective.scores(outcome.puzzles, self.least_score, cancel)
        is_good = scores >= self.least_score
        return replace(outcome.only(is_good), scores=scores[is_good])
