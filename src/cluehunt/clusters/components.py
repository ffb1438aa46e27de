"""Connected components, joined a batch of pairs at a time."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# An array of shape (n, 2), in which each row holds the indices of two puzzles.
Pairs: TypeAlias = NDArray[np.intp]


class Components:
    """A union-find structure in NumPy for the numbers below `size`. All start out separate."""

    def __init__(self, size: int) -> None:
        self.roots = np.arange(size)  # For each number, the smallest number in its component.

    def apart(self, pairs: Pairs) -> Pairs:
        """Returns the pairs whose two members are in different components."""
        return pairs[self.are_apart(pairs)]

    def are_apart(self, pairs: Pairs) -> NDArray[np.bool_]:
        apart: NDArray[np.bool_] = self.roots[pairs[:, 0]] != self.roots[pairs[:, 1]]
        return apart

    def join(self, pairs: Pairs) -> None:
        """Merges the components of each pair.

        Each round points the larger root of every pair at a smaller one, and then follows the
        pointers until all lead straight to a root. A root in several pairs takes further rounds.
        """
        while len(pairs := self.apart(pairs)):
            ends = self.roots[pairs]
            np.minimum.at(self.roots, ends.max(axis=1), ends.min(axis=1))
            while not np.array_equal(higher := self.roots[self.roots], self.roots):
                self.roots = higher
