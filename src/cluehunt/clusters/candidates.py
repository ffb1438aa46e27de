"""Pairs of puzzles of one size that may be within {-n}. No close pair is left out.

A short list just tries every pair. In a long one, close pairs share a subset, and so a subset's
key: sorting all keys brings them together, in as many passes as the memory needs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.clusters.components import Pairs
from cluehunt.clusters.groups import pairs_within_groups
from cluehunt.core.batch import Batch
from cluehunt.system.parallel import map_parts
from cluehunt.system.variant import kernel

_KEYS_PER_PAIR = 30  # What trying a pair costs.
_BYTES_PER_KEY = 32  # With the copies made in sorting and comparing.
_BYTES_PER_PAIR = 1024  # While it is tried.
_MOST_AT_A_TIME = 1 << 20


@dataclass(frozen=True)
class Candidates:
    puzzles: Batch
    minus: int
    threads: int | None
    memory: int
    on_progress: Callable[[float], None]  # Hears the share that is done.

    def __iter__(self) -> Iterator[Pairs]:
        """Batches of pairs, the smaller index first. A pair may come more than once."""
        count = len(self.puzzles)
        subsets = count * self._subsets_each()
        passes = -(-subsets * _BYTES_PER_KEY // self.memory)
        by_keys = 0 < subsets * passes < comb(count, 2) * _KEYS_PER_PAIR
        step = self._at_a_time(_BYTES_PER_PAIR)
        for pairs in self._sharing_a_key(passes) if by_keys else self._all(step):
            yield from (pairs[start : start + step] for start in range(0, len(pairs), step))

    def _subsets_each(self) -> int:
        return comb(int(np.count_nonzero(self.puzzles[0])), self.minus)

    def _at_a_time(self, bytes_each: int) -> int:
        return max(1, min(self.memory // 4, 64 * _MOST_AT_A_TIME) // bytes_each)

    def _all(self, step: int) -> Iterator[Pairs]:
        count, start = len(self.puzzles), 1
        while start < count:
            # Small at first, since pairs that these join need not be tried.
            stop = min(count, 2 * start, start + 1 + step // (2 * start))
            later, earlier = np.nonzero(np.arange(start, stop)[:, None] > np.arange(stop))
            yield np.column_stack([earlier, later + start])
            self.on_progress((stop / count) ** 2)
            start = stop

    def _sharing_a_key(self, passes: int) -> Iterator[Pairs]:
        bits = len(self.puzzles).bit_length()
        for part in range(passes):
            keys = np.concatenate(list(self._keys(bits, part, passes)))
            keys.sort()
            # A puzzle with symmetries has some keys many times.
            keys = keys[np.concatenate([keys[:1] == keys[:1], keys[1:] != keys[:-1]])]
            yield from pairs_within_groups(keys, bits)

    def _keys(self, bits: int, part: int, passes: int) -> Iterator[NDArray[np.uint64]]:
        step = max(1, _MOST_AT_A_TIME // self._subsets_each())

        def work(start: int, cancel: CancelToken) -> NDArray[np.uint64]:
            batch = self.puzzles[start : start + step]
            keys = kernel().subset_keys(batch, cancel, self.minus, bits, part, passes)
            return keys + np.uint64(start)

        starts = range(0, len(self.puzzles), step)
        for done, keys in enumerate(map_parts(work, starts, self.threads)):
            self.on_progress((part + done / len(starts)) / passes)
            yield keys
