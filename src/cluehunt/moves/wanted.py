"""Tables that tell the kernel which irreducible puzzles a search is to keep."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# For each number of clues from 0 to 81: the most solutions that a result may have, or 0 for none.
Wanted: TypeAlias = NDArray[np.uint64]

ANY_NUMBER = 2**64 - 1  # Of solutions. The kernel then does not count them.
USUAL_SOLUTIONS = 16


def wanted_from(min_clues: int, max_solutions: int) -> Wanted:
    """Every puzzle with that many clues or more, and that many solutions or fewer."""
    wanted = np.zeros(82, np.uint64)
    wanted[min_clues:] = max_solutions
    return wanted
