"""Filters a move's results, so that any move can run in a campaign with a symmetry or a pattern."""

from dataclasses import dataclass
from functools import partial

from cluehunt.compute.move import Move, MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint


@dataclass(frozen=True)
class Constrained:
    """A move that runs `move`, and keeps only the results that pass `constraint`."""

    constraint: Constraint
    move: Move

    @property
    def limit(self) -> str:
        return self.move.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        outcome = self.move(batch, context).wrap_fallback(partial(Constrained, self.constraint))
        return outcome.only(self.constraint.holds(outcome.puzzles, 1))
