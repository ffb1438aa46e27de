"""Lists every puzzle that can be made by deleting n clues.

The ways to delete n clues are numbered by the combinatorial number system: deleting the clues c1 <
c2 < ... < cn, counted from 0, has the number C(c1, 1) + C(c2, 2) + ... + C(cn, n). So any range of
the subsets can be made without the others, and a large job can be divided.
"""

from dataclasses import dataclass, replace
from functools import partial
from math import comb

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Indices, Puzzles, clue_counts, require_clues
from cluehunt.moves.search import Search
from cluehunt.sets.spill import SpillArea

_NEVER_REACHED = 1 << 62  # This many subsets would take a hundred thousand years to make.


@dataclass(frozen=True)
class Minus:
    """The move that deletes `deleted` clues from each puzzle, without solving the results.

    It makes up to `count` subsets of each puzzle, starting from the subset numbered `first`.
    """

    deleted: int
    first: int = 0
    count: int = _NEVER_REACHED

    limit = "it is never left unfinished"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        totals = _binomials(self.deleted)[clue_counts(batch)]
        sizes = (totals - self.first).clip(0, self.count)
        sources = np.arange(len(batch)).repeat(sizes)
        numbers = np.arange(len(sources)) - (sizes.cumsum() - sizes)[sources] + self.first
        subsets = self._subsets(batch, sources, numbers)
        outcome = context.canonical_outcome(subsets, sources, sources[:0])
        return replace(outcome, unique=np.zeros(len(sources), np.bool_))

    def results_per_source(self, batch: Batch) -> int:
        return comb(int(clue_counts(batch).max()), self.deleted)

    def part(self, first: int, count: int) -> "Minus":
        return Minus(self.deleted, first, count)

    def _subsets(self, batch: Batch, sources: Indices, numbers: Indices) -> Batch:
        """Returns the subset that each of `numbers` stands for, decoding the last clue first."""
        cells = np.argsort(batch == 0, axis=1, kind="stable")  # The cells with clues come first.
        subsets, rows = batch[sources], np.arange(len(sources))
        for n in range(self.deleted, 0, -1):
            binomials = _binomials(n)
            clue = binomials.searchsorted(numbers, "right") - 1
            subsets[rows, cells[sources, clue]] = 0
            numbers = numbers - binomials[clue]
        return subsets


def _binomials(n: int) -> NDArray[np.int64]:
    return np.array([min(comb(clues, n), _NEVER_REACHED) for clues in range(82)], np.int64)


@checked
def minus(
    puzzles: Puzzles,
    n: int,
    *,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """Returns every puzzle that can be made by deleting exactly `n` clues from one of `puzzles`.

    `puzzles` is one puzzle or many, as `as_batch` takes them. The results are not solved, so they
    may have any number of solutions.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised. `threads` and `memory` are as in `near`.

    Raises `PuzzleError` if a puzzle is malformed, has clues that clash, or has fewer than `n`
    clues.
    """
    return minus_search(n, threads, SpillArea.of(memory)).placed(in_place).collect(puzzles)


def minus_search(n: int, threads: int | None, area: SpillArea) -> Search:
    require = partial(require_clues, least=n, need=f"the {n} to delete")
    return Search(Minus(n), threads, area, require=require)
