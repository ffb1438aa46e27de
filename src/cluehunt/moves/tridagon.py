"""Filters a move's results by a cheap sign of depth 3, the tridagon, before they are rated."""

from dataclasses import dataclass

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.system.variant import kernel

SUFFIX = "/tridagon"


@dataclass(frozen=True)
class WithTridagon(HuntMove):
    """A move that runs `move`, and keeps only the results that have a tridagon.

    Every known puzzle of depth 3 has one.
    """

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
