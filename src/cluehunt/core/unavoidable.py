"""Finds the minimal unavoidable sets of a grid: sets of cells that can be filled in another way."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, as_batch, clue_counts
from cluehunt.core.solving import unique_solutions
from cluehunt.system.parallel import map_parts
from cluehunt.system.variant import kernel

# No unavoidable set has fewer cells.
SMALLEST_SET = 4
# The default for `max_size`.
USUAL_SIZE = 12


class UnavoidableSets(NamedTuple):
    """The minimal unavoidable sets of one grid, sorted by size and then by their cells.

    `grid` is the solved grid, with the shape (81,). `cells` is a Boolean array with a row of 81 for
    each set, which is true in the set's cells. `valencies` has the number of ways to fill each set,
    counting the grid's own.
    """

    grid: NDArray[np.uint8]
    cells: NDArray[np.bool_]  # A row of 81 for each set.
    valencies: NDArray[np.intp]  # The ways to fill each set, counting the grid's own.


@checked
def unavoidable_sets(
    puzzles: Puzzles, *, max_size: int = USUAL_SIZE, threads: int | None = None
) -> list[UnavoidableSets]:
    """Returns an `UnavoidableSets` for each grid, with its minimal sets of up to `max_size` cells.

    An unavoidable set is a set of cells of a solved grid that can be refilled in another way, so
    every unique puzzle of that grid has a clue in it. It is minimal if it contains no smaller one.
    `max_size` is from 4 to 30, and the time grows exponentially with it.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Each is a solved grid, or a unique puzzle that stands for its solution. Raises `PuzzleError` if
    a puzzle is not unique, and `InputError` if it is malformed or has clues that clash.
    """
    grids = unique_solutions(as_batch(puzzles), "a puzzle that stands for a grid", threads)

    def of_one(grid: Batch, cancel: CancelToken) -> UnavoidableSets:
        return _gathered(grid[0], kernel().unavoidable(grid, cancel, max_size)[0])

    return list(map_parts(of_one, grids[:, None], threads))


def counts_by_size(sets: UnavoidableSets, max_size: int) -> list[int]:
    """Returns the number of sets of each size, from `SMALLEST_SET` to `max_size`."""
    sizes = clue_counts(sets.cells.view(np.uint8))
    return list(map(int, np.bincount(sizes, minlength=max_size + 1)[SMALLEST_SET:]))


def _gathered(grid: NDArray[np.uint8], rows: Batch) -> UnavoidableSets:
    """Merges the kernel's `rows`, in which a set is repeated once for each other way to fill it."""
    starts = np.flatnonzero(np.diff(rows, axis=0, prepend=0).any(axis=1))
    return UnavoidableSets(grid, rows[starts] != 0, np.diff(starts, append=len(rows)) + 1)
