"""Where a new campaign starts if it is given no seeds."""

from pathlib import Path

import numpy as np

from cluehunt.core.batch import Batch
from cluehunt.core.solving import count_solutions, list_solutions
from cluehunt.core.transforms import generator, random_morphs
from cluehunt.formats.reader import read
from cluehunt.objectives.size import HIGH, Goal

_RANDOM_SEEDS = 200
# Three boxes that share no row or column. However they are filled, there is a grid.
_DIAGONAL_BOXES = [[corner + 9 * (at // 3) + at % 3 for at in range(9)] for corner in (0, 30, 60)]


def bundled_seeds() -> Batch:
    """The 175 39s that Mladen Dobrichev and blue posted on the New Sudoku Players' Forum."""
    return read(Path(__file__).parent.parent / "data" / "39s.txt")


def default_seeds(goal: Goal, random_seed: int | None) -> Batch:
    return bundled_seeds() if goal == HIGH else random_minimal(_RANDOM_SEEDS, random_seed)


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
