"""Twins: the same pattern, with the clue cells of the solution filled in another way.

The solution stays the same in every blank cell, so a twin of a unique puzzle is unique. They are
listed by solving the puzzle's complement, which takes under a millisecond for a 39.
"""

from dataclasses import dataclass

from cluehunt.arguments import checked
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.search import Search, search_for_others
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel

# Minimal puzzles have up to a few thousand twins, but a full grid has 6.7e21.
MOST_TWINS = 1_000_000


@dataclass(frozen=True)
class Twins(HuntMove):
    """The minimal twins of unique puzzles; with `redundant_too`, all their twins."""

    redundant_too: bool = False

    limit = f"it has over {MOST_TWINS:,} twins, the most that are tried; use one with fewer clues"
    keeps_pattern = True

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        finds = kernel().twins(batch, context.cancel, self.redundant_too, MOST_TWINS)
        return context.canonical_outcome(*finds)

    def likely_seconds(self, clues: int) -> float:
        return 0.001


@checked
def twins(
    puzzles: Puzzles,
    *,
    redundant_too: bool = False,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """The minimal twins of unique puzzles, less those puzzles, sorted, in subcanon form."""
    return (
        twins_search(redundant_too, threads, SpillArea.of(memory)).placed(in_place).collect(puzzles)
    )


def twins_search(redundant_too: bool, threads: int | None, area: SpillArea) -> Search:
    return search_for_others(Twins(redundant_too), "a puzzle with twins", threads, area)
