"""Picks the first puzzle that has each key, such as each expansion, in a list's own order.

The list is taken in portions that fit the memory. Each portion costs one pass over the keys that
have been seen, and one over the keys of the other lists.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from cluehunt.core.batch import Batch, Indices, Keys, join
from cluehunt.sets.merging import SortedKeys, SortedSpill, are_among, in_groups
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea

_BYTES_PER_PUZZLE = 1000  # With its line, its keys and their copies.


class Keyed(NamedTuple):
    """Some puzzles of a list, with the keys that they are compared by, and perhaps their lines."""

    puzzles: Batch
    keys: Keys
    lines: list[bytes]


def portions(parts: Iterable[Keyed], memory: int) -> Iterator[Keyed]:
    """Joins the parts into portions that fit the `memory`."""
    groups = in_groups(parts, lambda part: len(part.keys), memory // _BYTES_PER_PUZZLE)
    for group in filter(None, groups):
        puzzles, keys, lines = zip(*group, strict=True)
        yield Keyed(join(puzzles), np.concatenate(keys), list(chain.from_iterable(lines)))


def representatives(
    parts: Iterable[Keyed], listed: SortedKeys, area: SpillArea, *, if_listed: bool
) -> Iterator[tuple[Keyed, Indices]]:
    """Yields each portion, with the ascending indices of the puzzles that stand for their keys.

    Only the keys that are `listed` count, or else only the others.
    """
    listed, seen = SortedSpill(listed, area), PuzzleSet(area.share(4))
    for portion in portions(parts, area.memory // 2):
        keys, first = np.unique(portion.keys, return_index=True)
        is_wanted = (are_among(keys, listed, area) == if_listed) & ~are_among(keys, seen, area)
        seen.add(keys[is_wanted])
        yield portion, np.sort(first[is_wanted])
