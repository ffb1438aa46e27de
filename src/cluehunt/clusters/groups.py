"""Lists the pairs of puzzles that are in the same group, without a Python loop over the groups.

Each entry is one integer: a group's label in the high bits, and a puzzle's index in the low bits.
Sorting the entries brings each group together. We then pair each entry with the one after it, with
the one two after it, and so on, for as long as the two have the same label.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cluehunt.clusters.components import Pairs


def pairs_within_groups(entries: NDArray[np.uint64], index_bits: int) -> Iterator[Pairs]:
    """Yields arrays of the index pairs that share a group, with the smaller index first.

    `entries` must be sorted and distinct, with the index in their low `index_bits` bits. The first
    array pairs adjacent entries, which is enough to connect each group. Two puzzles that share
    several groups may come in several arrays, but only once in each.
    """
    mask = (1 << index_bits) - 1
    starts, gap = np.flatnonzero(entries[1:] ^ entries[:-1] <= mask), 1
    while len(starts):
        pairs = np.unique((entries[starts] & mask) << index_bits | entries[starts + gap] & mask)
        yield np.column_stack([pairs >> index_bits, pairs & mask]).astype(np.intp)
        gap += 1
        starts = starts[starts + gap < len(entries)]
        starts = starts[entries[starts] ^ entries[starts + gap] <= mask]
