"""One step of the walk: from irreducible puzzles with a few solutions to the others next to them.

Minimal puzzles with many clues lie far apart. Irreducible ones with a few solutions, the multis,
are over a hundred times as many, and join them up by steps of one clue. The walk strategy chooses
where to step. A step on a 38 takes under a millisecond, and gives about twenty results.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Indices, clue_counts, join, pack
from cluehunt.core.symmetry import subcanon
from cluehunt.moves.near import ANY, Near
from cluehunt.moves.wanted import USUAL_SOLUTIONS, Wanted
from cluehunt.system.variant import kernel

# From a sparser puzzle than this, a step adds two clues at most. Adding any would take minutes.
_FEWEST_DENSE = 31
_MOST_TWINS = 10_000  # A puzzle with more twins than this gives none.


@dataclass(frozen=True)
class Heights:
    """How promising a puzzle is to a walk: its clues, less a penalty for its solutions."""

    penalty: float = 0.3  # The clues that are taken off each time that the solutions double.
    most_solutions: int = USUAL_SOLUTIONS

    def of(self, clues: NDArray[np.integer], solutions: NDArray[np.integer]) -> NDArray[np.float64]:
        heights: NDArray[np.float64] = clues - self.penalty * np.log2(solutions, dtype=np.float64)
        return heights

    def wanted(self, least: float) -> Wanted:
        """Describes, for the kernel, the puzzles whose height is `least` or more."""
        clues, solutions = np.ogrid[:82, 1 : self.most_solutions + 1]
        wanted: Wanted = (self.of(clues, solutions) >= least).sum(axis=1, dtype=np.uint64)
        return wanted


@dataclass(frozen=True, kw_only=True)
class WalkOutcome(Outcome):
    """The outcome of a step, with the number of solutions of each result."""

    solutions: NDArray[np.uint8]
    is_twin: NDArray[np.bool_]


@dataclass(frozen=True)
class WalkStep:
    """Every irreducible puzzle at {-1,+any} that is high enough, and the twins of some sources."""

    heights: Heights = Heights()
    least_height: float = 0
    min_clues: int = 0  # Minimal puzzles of this size are kept, however low they are.
    to_twin: frozenset[bytes] = frozenset()  # The keys of the sources whose twins are wanted.

    limit = Near.limit

    def __call__(self, batch: Batch, context: MoveContext) -> WalkOutcome:
        wanted = self.heights.wanted(self.least_height)
        wanted[self.min_clues :] = wanted[self.min_clues :].clip(min=1)
        plus = np.where(clue_counts(batch) < _FEWEST_DENSE, 2, ANY).astype(np.uint8)
        finds, solutions = kernel().step(batch, context.cancel, plus, wanted, context.memory)
        puzzles, sources, unfinished = finds
        twins, twin_sources, twin_solutions = self._twins(batch, unfinished, context)
        counts = np.concatenate([solutions, twin_solutions]).astype(np.uint8)
        return WalkOutcome(
            puzzles=subcanon(join([puzzles, twins]), context.cancel),
            sources=np.concatenate([sources, twin_sources]).astype(np.intp),
            unique=counts == 1,
            unfinished=unfinished.astype(np.intp),
            cpu_seconds=context.cpu_seconds,
            solutions=counts,
            is_twin=np.arange(len(counts)) >= len(puzzles),
        )

    def _twins(
        self, batch: Batch, left_out: NDArray[np.uint32], context: MoveContext
    ) -> tuple[Batch, Indices, NDArray[np.uint64]]:
        """Returns the irreducible twins, the index of each one's source, and its solutions.

        A twin has as many solutions as its source.
        """
        is_wanted = [key in self.to_twin for key in pack(batch).tolist()]
        chosen = np.setdiff1d(np.flatnonzero(is_wanted), left_out)
        twins, among_chosen, _ = kernel().twins(batch[chosen], context.cancel, False, _MOST_TWINS)
        solutions = kernel().count(batch[chosen], context.cancel, self.heights.most_solutions)
        return twins, chosen[among_chosen], solutions[among_chosen]
