"""Twins: the same pattern, with the clue cells of the solution filled in another way.

The solution stays the same in every blank cell, so a twin has as many solutions as its puzzle. They
are listed by solving the puzzle's complement, which takes under a millisecond for a 39.
"""

import logging
from dataclasses import dataclass

import numpy as np

from cluehunt.arguments import checked
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles
from cluehunt.core.solving import count_solutions
from cluehunt.errors import PuzzleError
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.search import Search
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel

# Minimal puzzles have up to a few thousand twins, but a full grid has 6.7e21.
MOST_TWINS = 1_000_000

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class Twins(HuntMove):
    """The twins that have no clue to spare; with `redundant_too`, all of them."""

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
    """The minimal twins of unique puzzles, less those puzzles, sorted, in subcanon form.

    A puzzle with several solutions gives its irreducible twins, which have as many solutions.
    """
    return (
        twins_search(redundant_too, threads, SpillArea.of(memory)).placed(in_place).collect(puzzles)
    )


def twins_search(redundant_too: bool, threads: int | None, area: SpillArea) -> Search:
    has_warned = False

    def require(batch: Batch) -> None:
        nonlocal has_warned
        counts = count_solutions(batch, limit=2, threads=threads)
        for index in np.flatnonzero(counts == 0)[:1].tolist():
            raise PuzzleError(index, "it has no solution, and so no twin; take it out")
        if (counts > 1).any() and not has_warned:
            has_warned = True
            _log.warning("an input has several solutions, and so will each of its twins")

    return Search(Twins(redundant_too), threads, area, require=require, without_inputs=True)
