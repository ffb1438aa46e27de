"""The moves that work on a puzzle's expansion. They give the same for all puzzles that share it.

A puzzle is at least as hard as any that has more of its solution's clues. So every minimal puzzle
inside a hard expansion is hard too, and some are harder.
"""

from dataclasses import dataclass

import numpy as np

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Indices, clue_counts, first_of_each
from cluehunt.core.hardness import NOTABLE, expansions, hardness_up_to, reaches
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.system.variant import kernel

# An easy puzzle expands to most of its grid, which holds billions of minimal puzzles.
MOST_CLUES = 40


@dataclass(frozen=True)
class Expand(HuntMove):
    """Every minimal puzzle inside the expansion, if that has at most `MOST_CLUES` clues."""

    limit = "its expansion holds more minimal puzzles than fit the memory; raise `memory`"
    works_on_expansions = True

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        return _minimized(expansions(batch, context.cancel), np.arange(len(batch)), context)

    def likely_seconds(self, clues: int) -> float:
        return 0.004

    @property
    def gain(self) -> int | None:
        return None


@dataclass(frozen=True)
class AddClue(Expand):
    """As `Expand`, after each clue of the solution that leaves the puzzle as hard, or notable."""

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        cancel = context.cancel
        expanded = expansions(batch, cancel)
        sources, cells = np.nonzero((expanded == 0) & (clue_counts(expanded) < MOST_CLUES)[:, None])
        larger = expanded[sources]
        larger[np.arange(len(larger)), cells] = kernel().solve(batch, cancel)[sources, cells]
        larger = expansions(larger, cancel)
        chosen = first_of_each(larger)
        chosen = chosen[clue_counts(larger[chosen]) <= MOST_CLUES]
        larger, sources = larger[chosen], sources[chosen]
        needed = hardness_up_to(batch, NOTABLE, cancel)[sources]
        is_hard = np.zeros(len(larger), np.bool_)
        for least in np.unique(needed).tolist():
            is_hard[needed == least] = reaches(larger[needed == least], least, cancel)
        return _minimized(larger[is_hard], sources[is_hard], context)

    def likely_seconds(self, clues: int) -> float:
        return 0.03


def _minimized(puzzles: Batch, sources: Indices, context: MoveContext) -> Outcome:
    is_small = clue_counts(puzzles) <= MOST_CLUES
    puzzles, sources = puzzles[is_small], sources[is_small]
    finds, origins, too_large = kernel().minimize(puzzles, context.cancel, 0, context.memory)
    unfinished = np.unique(sources[too_large])
    is_whole = ~np.isin(sources[origins], unfinished)
    return context.canonical_outcome(finds[is_whole], sources[origins][is_whole], unfinished)
