"""A move whose results are thinned out by a cheap sign of depth 3, before any is rated."""

from dataclasses import dataclass

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.system.variant import kernel

SUFFIX = "/tridagon"


@dataclass(frozen=True)
class WithTridagon(HuntMove):
    """Those results of a move that have a tridagon, as every known puzzle of depth 3 does."""

    move: HuntMove

    limit = "its results alone would pass the memory limit; raise `memory`"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        outcome = self.move(batch, context).wrap_fallback(WithTridagon)
        return outcome.only(kernel().guardians(outcome.puzzles, context.cancel) >= 0)

    def likely_seconds(self, clues: int) -> float:
        return self.move.likely_seconds(clues)

    @property
    def gain(self) -> int | None:
        return self.move.gain

    def narrowed(self, clues: int, kept: range) -> HuntMove:
        return WithTridagon(self.move.narrowed(clues, kept))

    def under(self, constraint: Constraint) -> HuntMove:
        return WithTridagon(self.move.under(constraint))
