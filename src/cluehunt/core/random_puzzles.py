"""Random minimal puzzles, for a hunt to start from."""

import numpy as np

from cluehunt.core.batch import Batch
from cluehunt.core.solving import count_solutions, list_solutions
from cluehunt.core.transforms import generator, random_morphs

# Three boxes that share no row or column. However they are filled, there is a grid.
_DIAGONAL_BOXES = [[corner + 9 * (at // 3) + at % 3 for at in range(9)] for corner in (0, 30, 60)]


def random_minimal(count: int, random_seed: int | None) -> Batch:
    """From random grids, delete each clue in a random order unless that adds a solution."""
    random, starts = generator(random_seed), np.zeros((count, 81), np.uint8)
    starts[:, _DIAGONAL_BOXES] = random.random((count, 3, 9)).argsort() + 1
    grids = np.concatenate([list_solutions(start, 1) for start in starts[:, None]])
    puzzles = random_morphs(grids, random)
    for cells in random.random((count, 81)).argsort().T:
        smaller = puzzles.copy()
        smaller[np.arange(count), cells] = 0
        puzzles = np.where((count_solutions(smaller, limit=2) == 1)[:, None], smaller, puzzles)
    return puzzles
