"""A set of puzzles that can grow past the memory that it is given.

This is an external merge sort. New keys are sorted into short lists in memory. When those fill the
memory they are merged into one *run* on disk, and runs are merged in turn so that few stay open.
Each key is moved O(log n) times. A key may be in several lists until they are merged, so the set's
size is known only by reading it.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from cluehunt.core.batch import Keys, as_keys
from cluehunt.sets.merging import SortedKeys, SortedSpill, count, cut, united_at_once
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel

# The most keys in one sort, and in one merged list in memory. Ctrl-C has no effect during a call of
# the kernel or NumPy, and these bounds keep each call short.
_LONGEST_SORT = 1 << 15
_LONGEST_HELD = 1 << 21


class PuzzleSet:
    """A growing set of keys. Iterating over it yields blocks of sorted, distinct keys.

    It does not canonicalise, so morphs count as one only if the caller adds canonical keys. Its
    internal lists are replaced only once their merged list is complete, so Ctrl-C or a full disk
    loses no key that the set already held.
    """

    def __init__(self, area: SpillArea, blocks: Iterable[Keys] = ()) -> None:
        self._area = area
        self._longest_held = min(area.most_keys // 8, _LONGEST_HELD)
        # The sorted lists in memory. A key may be in several of them, and in several runs too.
        self._held: list[Keys] = []
        # The runs on disk. Each entry is (the merges that the run has been through, the run).
        self._runs: list[tuple[int, SortedSpill]] = []
        for block in blocks:
            self.add(block)

    def __iter__(self) -> Iterator[Keys]:
        lists: list[SortedKeys] = [[keys] for keys in self._held]
        lists += [run for _, run in self._runs]
        return cut(united_at_once(lists, self._area), self._area.block_keys)

    def add(self, keys: Keys) -> None:
        for block in cut([keys], min(self._longest_held, _LONGEST_SORT)):
            self._hold(as_keys(kernel().sort_distinct(block.view(np.uint8))))
            if count(self._held) > self._area.most_keys:
                self._spill()

    def _hold(self, keys: Keys) -> None:
        """Adds a sorted list of `keys` to the lists in memory, merging it with the latest ones."""
        held = self._held.copy()
        # Merge only with lists that are less than twice as long as `keys`. Like the carries of a
        # binary counter, that keeps the lists few and moves each key only O(log n) times.
        while (
            held
            and len(held[-1]) < 2 * len(keys)
            and len(held[-1]) + len(keys) <= self._longest_held
        ):
            keys = np.concatenate(list(united_at_once([[held.pop()], [keys]], self._area)))
        self._held = [*held, keys]

    def _spill(self) -> None:
        """Writes the lists in memory to disk as one run.

        Whenever `fan_in` runs have been through the same number of merges, they are merged into
        one.
        """
        area = self._area
        self._runs.append(
            (0, SortedSpill(united_at_once([[keys] for keys in self._held], area), area))
        )
        self._held = []
        while len(last := self._runs[-area.fan_in :]) == area.fan_in and last[0][0] == last[-1][0]:
            merged = SortedSpill(united_at_once([run for _, run in last], area), area)
            self._runs[-area.fan_in :] = [(last[0][0] + 1, merged)]
