"""Connected components, joined a batch of pairs at a time."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# Rows of two indices.
Pairs: TypeAlias = NDArray[np.intp]


class Components:
    """A union-find over the numbers below `size`, in NumPy. At first each is a component alone."""

    def __init__(self, size: int) -> None:
        self.roots = np.arange(size)  # For each number, the smallest in its component.

    def apart(self, pairs: Pairs) -> Pairs:
        """The pairs that are in two components."""
        return pairs[self.are_apart(pairs)]

    def are_apart(self, pairs: Pairs) -> NDArray[np.bool_]:
        apart: NDArray[np.bool_] = self.roots[pairs[:, 0]] != self.roots[pairs[:, 1]]
        return apart

    def join(self, pairs: Pairs) -> None:
        """Merge the components of each pair.

        Each round points the larger root of every pair at a smaller one, and then follows the
        pointers until all lead straight to a root. A root in several pairs takes further rounds.
        """
        while len(pairs := self.apart(pairs)):
            ends = self.roots[pairs]
            np.minimum.at(self.roots, ends.max(axis=1), ends.min(axis=1))
            while not np.array_equal(higher := self.roots[self.roots], self.roots):
                self.roots = higher
