"""Sets of puzzles: batches in the order of their text, without duplicates."""

import numpy as np
from numpy.typing import NDArray

from cluehunt.batch import Batch, empty_batch, pack, unpack


class PuzzleSet:
    """Collects puzzles as they are, so they should be canonical."""

    def __init__(self, puzzles: Batch | None = None) -> None:
        # Sorted and disjoint, each under half as long as the one before: few, and rarely merged.
        self._runs: list[NDArray[np.void]] = []
        if puzzles is not None:
            self.add(puzzles)

    def __len__(self) -> int:
        return sum(map(len, self._runs))

    def lacks(self, puzzles: Batch) -> Batch:
        """Those of `puzzles` that are not in the set, sorted, once each."""
        return unpack(self._absent(puzzles))

    def add(self, puzzles: Batch) -> Batch:
        """Add puzzles, and return those that were not there."""
        fresh = self._absent(puzzles)
        if len(fresh):
            runs = [*self._runs, fresh]
            while len(runs) > 1 and len(runs[-2]) < 2 * len(runs[-1]):
                runs[-2:] = [_merge(runs[-2:])]
            self._runs = runs  # In one step, so that Ctrl-C leaves a whole set.
        return unpack(fresh)

    def sorted(self) -> Batch:
        return unpack(_merge(self._runs)) if self._runs else empty_batch()

    def _absent(self, puzzles: Batch) -> NDArray[np.void]:
        keys = np.unique(pack(puzzles))
        for run in self._runs:
            keys = keys[run[np.searchsorted(run, keys).clip(max=len(run) - 1)] != keys]
        return keys


def _merge(runs: list[NDArray[np.void]]) -> NDArray[np.void]:
    return np.sort(np.concatenate(runs), kind="stable")
