"""A move as a campaign with a symmetry or a pattern runs it. Any move is safe there this way."""

from dataclasses import dataclass
from functools import partial

from cluehunt.compute.move import Move, MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint


@dataclass(frozen=True)
class Constrained:
    """Those results of a move that pass a constraint."""

    constraint: Constraint
    move: Move

    @property
    def limit(self) -> str:
        return self.move.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        outcome = self.move(batch, context).wrap_fallback(partial(Constrained, self.constraint))
        return outcome.only(self.constraint.holds(outcome.puzzles, 1))
