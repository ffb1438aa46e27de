"""Twins: puzzles with the same pattern, and the same solution in every blank cell.

A twin has as many solutions as its source. The twins are listed by solving the source's complement,
which is its solution with the clue cells blanked. That takes under a millisecond for 39 clues.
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

# A puzzle with more twins than this is left unfinished. Minimal puzzles have up to a few thousand
# twins, but a full grid has 6.7e21.
MOST_TWINS = 1_000_000

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class Twins(HuntMove):
    """The move that lists the twins with no spare clue, or all twins if `redundant_too` is true."""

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
    """Returns the minimal twins of `puzzles`, leaving out the inputs themselves.

    `puzzles` is one puzzle or many, as `as_batch` takes them. A twin has the same pattern as its
    source, and the same solution in every blank cell, but other digits in the clue cells. With
    `redundant_too`, the twins that have a spare clue are returned as well. If an input has several
    solutions, each of its twins has as many, and a warning is logged.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised. `threads` and `memory` are as in `near`.

    Raises `PuzzleError` if a puzzle is malformed or has no solution, and `UnfinishedError` if one
    has over a million twins.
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
