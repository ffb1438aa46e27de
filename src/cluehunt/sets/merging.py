"""Union, intersection and difference of streams of sorted keys.

The kernel merges one block of each stream at a time, and reports how far it got in both. Nothing is
read until the result is iterated, so operations can be chained. Merging two streams takes time
linear in their keys, and memory for a few blocks.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Batch, Keys, as_keys, join, unpack
from cluehunt.sets.spill import Spill, SpillArea
from cluehunt.system.variant import kernel

# A set as blocks of keys. The keys are strictly ascending, both within a block and across blocks.
SortedKeys: TypeAlias = Iterable[Keys]
Part = TypeVar("Part")

# These bits tell the kernel's merge which keys to keep: those only in the left list, those in both,
# and those only in the right.
_LEFT, _BOTH, _RIGHT = 1, 2, 4


def united(lists: Iterable[SortedKeys], area: SpillArea) -> Iterator[Keys]:
    """Yields the keys that are in any of `lists`.

    Only `area.fan_in` lists are read at once. If there are more, groups of them are first merged
    into temporary files until few enough are left.
    """
    waiting = deque(lists)
    while (excess := len(waiting) - area.fan_in) > 0:
        group = [waiting.popleft() for _ in range(min(excess + 1, area.fan_in))]
        waiting.append(SortedSpill(united_at_once(group, area), area))
    yield from united_at_once(list(waiting), area)


def united_at_once(lists: Sequence[SortedKeys], area: SpillArea) -> Iterator[Keys]:
    """Returns the union of `lists`, by a balanced tree of merges that reads them all at once."""
    if len(lists) < 2:
        return chain.from_iterable(lists)
    half = len(lists) // 2
    left, right = united_at_once(lists[:half], area), united_at_once(lists[half:], area)
    return _merged(left, right, _LEFT | _BOTH | _RIGHT, area)


def shared(left: SortedKeys, right: SortedKeys, area: SpillArea) -> Iterator[Keys]:
    """Returns a stream of the keys that are in both `left` and `right`."""
    return _merged(left, right, _BOTH, area)


def without(left: SortedKeys, right: SortedKeys, area: SpillArea) -> Iterator[Keys]:
    """Returns a stream of the keys of `left` that are not in `right`."""
    return _merged(left, right, _LEFT, area)


def are_among(keys: Keys, listed: SortedKeys, area: SpillArea) -> NDArray[np.bool_]:
    """Returns, for each of `keys`, whether it is in `listed`. `keys` may be unsorted and repeat."""
    distinct, which = np.unique(keys, return_inverse=True)
    found = np.zeros(len(distinct), np.bool_)
    for block in shared([distinct], listed, area):
        found[np.searchsorted(distinct, block)] = True
    return found[which]


def count(blocks: Iterable[Keys]) -> int:
    return sum(map(len, blocks))


def gathered(blocks: Iterable[Keys]) -> Batch:
    """Unpacks all the keys into one batch of puzzles in memory."""
    return join(map(unpack, blocks))


def cut(blocks: Iterable[Keys], size: int) -> Iterator[Keys]:
    """Yields the same keys in blocks that hold at most `size` keys and are never empty."""
    for block in blocks:
        for start in range(0, len(block), size):
            yield block[start : start + size]


def in_groups(
    parts: Iterable[Part], length: Callable[[Part], int], size: int
) -> Iterator[list[Part]]:
    """Yields `parts` in consecutive groups whose lengths add up to at least `size`.

    The last group may be shorter, or even empty.
    """
    group, total = [], 0
    for part in parts:
        group.append(part)
        if (total := total + length(part)) >= size:
            yield group
            group, total = [], 0
    yield group


class SortedSpill:
    """A stream of sorted keys, written to a temporary file so that it can be read many times."""

    def __init__(self, blocks: SortedKeys, area: SpillArea) -> None:
        self._spill = Spill(area, (block.tobytes() for block in cut(blocks, area.block_keys)))

    def __iter__(self) -> Iterator[Keys]:
        return map(as_keys, self._spill)


def _merged(left: SortedKeys, right: SortedKeys, keep: int, area: SpillArea) -> Iterator[Keys]:
    """Merges two streams, and yields the keys that the bit mask `keep` selects."""
    merge, lefts, rights = kernel().merge, cut(left, area.block_keys), cut(right, area.block_keys)
    a, b = next(lefts, None), next(rights, None)
    while a is not None and b is not None:
        kept, a_used, b_used = merge(a.view(np.uint8), b.view(np.uint8), keep)
        if len(kept):
            yield as_keys(kept)
        a = a[a_used:] if a_used < len(a) else next(lefts, None)
        b = b[b_used:] if b_used < len(b) else next(rights, None)
    # One list has ended. The rest of the other is read even if none of it is kept, because reading
    # checks a file's order, and a line that is out of order there could be a match that we missed.
    for first, rest, side in ((a, lefts, _LEFT), (b, rights, _RIGHT)):
        if first is not None:
            yield from (block for block in chain([first], rest) if keep & side)
