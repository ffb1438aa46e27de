"""Every puzzle with n clues fewer."""

from dataclasses import dataclass
from itertools import chain, combinations
from math import comb

import numpy as np

from cluehunt.batch import Batch, Puzzles, as_batch, checked_clues, clue_counts, join, require_clues
from cluehunt.executors import Outcome, Workshop
from cluehunt.moves.search import Search

_BYTES_PER_SUBSET = 400


@dataclass(frozen=True)
class Minus:
    deleted: int

    limit = "its subsets would pass the memory limit; raise --memory, or delete fewer clues"

    def __call__(self, batch: Batch, workshop: Workshop) -> Outcome:
        sizes = [comb(clues, self.deleted) for clues in clue_counts(batch).tolist()]
        fits = np.array([size * _BYTES_PER_SUBSET <= workshop.memory for size in sizes])
        subsets = join(self._subsets(puzzle) for puzzle in batch[fits])
        sources = np.flatnonzero(fits).repeat(np.array(sizes, object)[fits].astype(np.intp))
        return workshop.canonical_outcome(subsets, sources, np.flatnonzero(~fits))

    def _subsets(self, puzzle: Batch) -> Batch:
        cells = np.flatnonzero(puzzle).tolist()
        count = comb(len(cells), self.deleted)
        deleted = np.fromiter(chain.from_iterable(combinations(cells, self.deleted)), np.uint8)
        subsets = np.tile(puzzle, (count, 1))
        np.put_along_axis(subsets, deleted.reshape(count, self.deleted), 0, axis=1)
        return subsets


def minus(
    puzzles: Puzzles, n: int, *, threads: int | None = None, memory: int | None = None
) -> Batch:
    """Every puzzle with `n` clues fewer than one of `puzzles`, sorted, in subcanon form."""
    return minus_search(puzzles, n, threads, memory).collect()


def minus_search(puzzles: Puzzles, n: int, threads: int | None, memory: int | None) -> Search:
    checked_clues(n, "the clues to delete")
    batch = as_batch(puzzles)
    require_clues(batch, n, f"the {n} to delete")
    return Search(Minus(n), batch, threads, memory)
