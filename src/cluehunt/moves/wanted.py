"""Tables that tell the kernel which irreducible puzzles a search is to keep."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# An array indexed by the number of clues, from 0 to 81. Each entry is the most solutions that a
# result of that size may have, or 0 if no result of that size is wanted.
Wanted: TypeAlias = NDArray[np.uint64]

# This entry allows any number of solutions, and the kernel then does not count them.
ANY_NUMBER = 2**64 - 1
# The default for `max_solutions`.
USUAL_SOLUTIONS = 16


def wanted_from(min_clues: int, max_solutions: int) -> Wanted:
    """Returns the table for at least `min_clues` clues and at most `max_solutions` solutions."""
    wanted = np.zeros(82, np.uint64)
    wanted[min_clues:] = max_solutions
    return wanted
