"""A set that grows, in bounded memory."""

from collections.abc import Iterable, Iterator

import numpy as np

from cluehunt.core.batch import Keys, as_keys
from cluehunt.sets.merging import Run, Sorted, count, cut, united_at_once
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel

# Neither a sort nor a merge of this many keys holds up Ctrl-C.
_LONGEST_SORT = 1 << 15
_LONGEST_HELD = 1 << 21


class PuzzleSet:
    """Collects keys as they are, so they should be canonical. Iterating gives them sorted.

    Every change is made in one step, so that Ctrl-C or a full disk leaves a whole set.
    """

    def __init__(self, space: SpillArea, blocks: Iterable[Keys] = ()) -> None:
        self._space = space
        self._longest = min(space.keys // 8, _LONGEST_HELD)
        self._held: list[Keys] = []  # Each is sorted. They may overlap, and so may the runs.
        self._runs: list[tuple[int, Run]] = []  # With how many merges each has been through.
        for block in blocks:
            self.add(block)

    def __iter__(self) -> Iterator[Keys]:
        lists: list[Sorted] = [[keys] for keys in self._held]
        lists += [run for _, run in self._runs]
        return cut(united_at_once(lists, self._space), self._space.block)

    def add(self, keys: Keys) -> None:
        for block in cut([keys], min(self._longest, _LONGEST_SORT)):
            self._hold(as_keys(kernel().sort_distinct(block.view(np.uint8))))
            if count(self._held) > self._space.keys:
                self._spill()

    def _hold(self, keys: Keys) -> None:
        held = self._held.copy()
        # Merging only lists of like length keeps them few, and moves each key only log n times.
        while held and len(held[-1]) < 2 * len(keys) and len(held[-1]) + len(keys) <= self._longest:
            keys = np.concatenate(list(united_at_once([[held.pop()], [keys]], self._space)))
        self._held = [*held, keys]

    def _spill(self) -> None:
        space = self._space
        self._runs.append((0, Run(united_at_once([[keys] for keys in self._held], space), space)))
        self._held = []
        while (
            len(last := self._runs[-space.fan_in :]) == space.fan_in and last[0][0] == last[-1][0]
        ):
            merged = Run(united_at_once([run for _, run in last], space), space)
            self._runs[-space.fan_in :] = [(last[0][0] + 1, merged)]
