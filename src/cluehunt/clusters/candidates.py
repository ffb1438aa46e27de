"""Lists the pairs of puzzles that may share a given number of clues. No such pair is left out.

In a short list, every pair is a candidate. In a long list, we use the fact that two such puzzles
have a subset of that many clues in common, up to a morph. Each subset gets a key, a hash that is
the same for all its morphs, and sorting the keys brings such puzzles together. If the keys do not
fit the memory, they are computed again in several passes, and each pass keeps a different part of
them.
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.clusters.components import Pairs
from cluehunt.clusters.groups import pairs_within_groups
from cluehunt.core.batch import Batch, Indices, clue_counts
from cluehunt.system.parallel import map_parts
from cluehunt.system.variant import kernel

_KEYS_PER_PAIR = 30  # Measuring one pair's distance takes as long as making this many keys.
_BYTES_PER_KEY = 32  # This includes the copies that are made in sorting and comparing.
_BYTES_PER_PAIR = 1024  # The memory that a pair takes while its distance is measured.
_MOST_AT_A_TIME = 1 << 20

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class Candidates:
    """The pairs of `puzzles` that may have `shared` clues in common, up to a morph.

    The caller must measure each pair's distance to find out whether it does.
    """

    puzzles: Batch
    shared: int  # Every puzzle has at least this many clues.
    threads: int | None
    memory: int
    on_progress: Callable[[float], None]  # It is called with the fraction done, from 0 to 1.

    def __iter__(self) -> Iterator[Pairs]:
        """Yields arrays of index pairs, the smaller index first. A pair may come more than once."""
        count = len(self.puzzles)
        subsets = sum(len(members) * comb(size, self.shared) for size, members in self._by_size())
        passes = -(-subsets * _BYTES_PER_KEY // self.memory)
        by_keys = self.shared and subsets * passes < comb(count, 2) * _KEYS_PER_PAIR
        if passes > 2 and 2 * subsets < comb(count, 2) * _KEYS_PER_PAIR:
            _log.warning(
                "the subsets of these %s puzzles do not fit `memory` at once, which makes the"
                " search slower; they need %s MB",
                f"{count:,}",
                f"{subsets * _BYTES_PER_KEY // 2**20 + 1:,}",
            )
        step = self._at_a_time(_BYTES_PER_PAIR)
        for pairs in self._sharing_a_key(passes) if by_keys else self._every_pair(step):
            yield from (pairs[start : start + step] for start in range(0, len(pairs), step))

    def _by_size(self) -> list[tuple[int, Indices]]:
        clues = clue_counts(self.puzzles)
        return [(size, np.flatnonzero(clues == size)) for size in np.unique(clues).tolist()]

    def _at_a_time(self, bytes_each: int) -> int:
        return max(1, min(self.memory // 4, 64 * _MOST_AT_A_TIME) // bytes_each)

    def _every_pair(self, step: int) -> Iterator[Pairs]:
        count, start = len(self.puzzles), 1
        while start < count:
            # The first batches are small, because the caller can skip a pair once the links from
            # earlier batches have connected it.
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
            # Drop the repeats, since a puzzle with symmetries has some keys many times.
            keys = keys[np.concatenate([keys[:1] == keys[:1], keys[1:] != keys[:-1]])]
            yield from pairs_within_groups(keys, bits)

    def _keys(self, bits: int, part: int, passes: int) -> Iterator[NDArray[np.uint64]]:
        """Yields the keys of pass `part`. The low `bits` of a key hold its puzzle's index."""
        slices = []
        for size, members in self._by_size():
            step = max(1, _MOST_AT_A_TIME // comb(size, self.shared))
            slices += [(size, members[at : at + step]) for at in range(0, len(members), step)]

        def work(task: tuple[int, Indices], cancel: CancelToken) -> NDArray[np.uint64]:
            size, members = task
            minus, mask = size - self.shared, np.uint64((1 << bits) - 1)
            keys = kernel().subset_keys(self.puzzles[members], cancel, minus, bits, part, passes)
            return np.asarray(keys & ~mask | members.astype(np.uint64)[keys & mask])

        for done, keys in enumerate(map_parts(work, slices, self.threads)):
            self.on_progress((part + done / len(slices)) / passes)
            yield keys
