"""Picks one puzzle for each distinct key: the first puzzle in the list that has that key.

For example, when puzzles are compared by their solutions, it picks the first puzzle of each
solution grid. The list is taken in portions that fit the memory. Each portion costs one pass over
the keys that have been picked so far, and one pass over the keys of the other lists.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from cluehunt.core.batch import Batch, Indices, Keys, join
from cluehunt.sets.merging import SortedKeys, SortedSpill, are_among, in_groups
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea

_BYTES_PER_PUZZLE = 1000  # The memory for a puzzle in a portion, with its line, keys and copies.


class Keyed(NamedTuple):
    """Some consecutive puzzles of a list, with the keys by which they are compared."""

    puzzles: Batch
    keys: Keys
    lines: list[bytes]  # Each puzzle's line of input, or an empty list if the lines were not kept.


def portions(parts: Iterable[Keyed], memory: int) -> Iterator[Keyed]:
    """Joins consecutive `parts` into portions that take about `memory` bytes each."""
    groups = in_groups(parts, lambda part: len(part.keys), memory // _BYTES_PER_PUZZLE)
    for group in filter(None, groups):
        puzzles, keys, lines = zip(*group, strict=True)
        yield Keyed(join(puzzles), np.concatenate(keys), list(chain.from_iterable(lines)))


def representatives(
    parts: Iterable[Keyed], listed: SortedKeys, area: SpillArea, *, if_listed: bool
) -> Iterator[tuple[Keyed, Indices]]:
    """Yields each portion of `parts`, with the ascending indices of the puzzles picked from it.

    A puzzle is picked if no earlier puzzle has its key, and if that key is in `listed`. If
    `if_listed` is false, the key must instead be absent from `listed`.
    """
    listed, seen = SortedSpill(listed, area), PuzzleSet(area.share(4))
    for portion in portions(parts, area.memory // 2):
        keys, first = np.unique(portion.keys, return_index=True)
        is_wanted = (are_among(keys, listed, area) == if_listed) & ~are_among(keys, seen, area)
        seen.add(keys[is_wanted])
        yield portion, np.sort(first[is_wanted])
