"""Minimal unavoidable sets: the cells of a grid that, blanked, can be filled in another way."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, as_batch, clue_counts
from cluehunt.core.solving import unique_solutions
from cluehunt.system.parallel import map_parts
from cluehunt.system.variant import kernel

SMALLEST_SET = 4
USUAL_SIZE = 12


class UnavoidableSets(NamedTuple):
    """One grid's minimal unavoidable sets, by size and then by cells."""

    grid: NDArray[np.uint8]
    cells: NDArray[np.bool_]  # A row of 81 for each set.
    valencies: NDArray[np.intp]  # The ways to fill each set, counting the grid's own.


@checked
def unavoidable_sets(
    puzzles: Puzzles, *, max_size: int = USUAL_SIZE, threads: int | None = None
) -> list[UnavoidableSets]:
    """Every minimal unavoidable set of up to `max_size` cells, for each grid or unique puzzle."""
    grids = unique_solutions(as_batch(puzzles), "a puzzle that stands for a grid", threads)

    def of_one(grid: Batch, cancel: CancelToken) -> UnavoidableSets:
        return _gathered(grid[0], kernel().unavoidable(grid, cancel, max_size)[0])

    return list(map_parts(of_one, grids[:, None], threads))


def counts_by_size(sets: UnavoidableSets, max_size: int) -> list[int]:
    """The number of sets of each size, from `SMALLEST_SET` to `max_size`."""
    sizes = clue_counts(sets.cells.view(np.uint8))
    return list(map(int, np.bincount(sizes, minlength=max_size + 1)[SMALLEST_SET:]))


def _gathered(grid: NDArray[np.uint8], rows: Batch) -> UnavoidableSets:
    """Merge the kernel's rows, which repeat a set once for each other way to fill it."""
    starts = np.flatnonzero(np.diff(rows, axis=0, prepend=0).any(axis=1))
    return UnavoidableSets(grid, rows[starts] != 0, np.diff(starts, append=len(rows)) + 1)
