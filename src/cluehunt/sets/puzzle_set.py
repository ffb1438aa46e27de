"""A set that grows, in bounded memory."""

from collections.abc import Iterable, Iterator

import numpy as np

from cluehunt.core.batch import Keys, as_keys
from cluehunt.sets.merging import SortedKeys, SortedSpill, count, cut, united_at_once
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel

# Neither a sort nor a merge of this many keys holds up Ctrl-C.
_LONGEST_SORT = 1 << 15
_LONGEST_HELD = 1 << 21


class PuzzleSet:
    """Collects keys as they are, so they should be canonical. Iterating gives them sorted.

    Every change is made in one step, so that Ctrl-C or a full disk leaves a whole set.
    """

    def __init__(self, area: SpillArea, blocks: Iterable[Keys] = ()) -> None:
        self._area = area
        self._longest_held = min(area.most_keys // 8, _LONGEST_HELD)
        self._held: list[Keys] = []  # Each is sorted. They may overlap, and so may the runs.
        # Each run comes after the number of merges that it has been through.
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
        held = self._held.copy()
        # Merging only lists of like length keeps them few, and moves each key only log n times.
        while (
            held
            and len(held[-1]) < 2 * len(keys)
            and len(held[-1]) + len(keys) <= self._longest_held
        ):
            keys = np.concatenate(list(united_at_once([[held.pop()], [keys]], self._area)))
        self._held = [*held, keys]

    def _spill(self) -> None:
        area = self._area
        self._runs.append(
            (0, SortedSpill(united_at_once([[keys] for keys in self._held], area), area))
        )
        self._held = []
        while len(last := self._runs[-area.fan_in :]) == area.fan_in and last[0][0] == last[-1][0]:
            merged = SortedSpill(united_at_once([run for _, run in last], area), area)
            self._runs[-area.fan_in :] = [(last[0][0] + 1, merged)]
