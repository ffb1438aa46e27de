"""Swaps: the same pattern, with one minimal unavoidable set of the solution refilled."""

from dataclasses import dataclass, replace
from functools import partial

from cluehunt.arguments import checked
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles
from cluehunt.core.solving import require_unique
from cluehunt.core.unavoidable import USUAL_SIZE
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.search import Search
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel


@dataclass(frozen=True)
class Swaps(HuntMove):
    """The minimal puzzles of `min_clues` or more inside the swaps of unique puzzles."""

    max_size: int = USUAL_SIZE
    min_clues: int = 0

    limit = "its swaps hold more minimal puzzles than fit the memory; raise `min_clues` or `memory`"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        bounds = self.max_size, self.min_clues, context.memory
        return context.canonical_outcome(*kernel().swaps(batch, context.cancel, *bounds))

    def likely_seconds(self, clues: int) -> float:
        return 0.03

    def narrowed(self, clues: int, kept: range) -> "Swaps":
        return replace(self, min_clues=kept.start)


@checked
def swaps(
    puzzles: Puzzles,
    *,
    max_size: int = USUAL_SIZE,
    min_clues: int = 0,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """The minimal puzzles from the swaps of unique puzzles, less those, sorted, in subcanon form.

    It tries every minimal unavoidable set of up to `max_size` cells, and every one within two rows,
    two columns or two digits. A swap with clues to spare gives the minimal puzzles inside it: for a
    39 there are tens of thousands, and `min_clues` leaves the small ones out.
    """
    return (
        swaps_search(max_size, min_clues, threads, SpillArea.of(memory))
        .placed(in_place)
        .collect(puzzles)
    )


def swaps_search(max_size: int, min_clues: int, threads: int | None, area: SpillArea) -> Search:
    require = partial(require_unique, purpose="a puzzle with swaps", threads=threads)
    return Search(Swaps(max_size, min_clues), threads, area, require=require, without_inputs=True)
