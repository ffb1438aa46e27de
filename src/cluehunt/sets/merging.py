"""Set operations on streams. Each is lazy, and holds a few blocks for each list that it reads."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np

from cluehunt.core.batch import Batch, Keys, as_keys, join, unpack
from cluehunt.sets.spill import Spill, SpillArea
from cluehunt.system.variant import kernel

# Blocks of keys, each key greater than the one before.
SortedKeys: TypeAlias = Iterable[Keys]

# The kernel's bits for where a key is found.
_LEFT, _BOTH, _RIGHT = 1, 2, 4


def united(lists: Iterable[SortedKeys], area: SpillArea) -> Iterator[Keys]:
    """The union. More lists than may be open at once are merged in rounds, through spills."""
    waiting = deque(lists)
    while (excess := len(waiting) - area.fan_in) > 0:
        group = [waiting.popleft() for _ in range(min(excess + 1, area.fan_in))]
        waiting.append(SortedSpill(united_at_once(group, area), area))
    yield from united_at_once(list(waiting), area)


def united_at_once(lists: Sequence[SortedKeys], area: SpillArea) -> Iterator[Keys]:
    if len(lists) < 2:
        return chain.from_iterable(lists)
    half = len(lists) // 2
    left, right = united_at_once(lists[:half], area), united_at_once(lists[half:], area)
    return _merged(left, right, _LEFT | _BOTH | _RIGHT, area)


def shared(left: SortedKeys, right: SortedKeys, area: SpillArea) -> Iterator[Keys]:
    return _merged(left, right, _BOTH, area)


def without(left: SortedKeys, right: SortedKeys, area: SpillArea) -> Iterator[Keys]:
    return _merged(left, right, _LEFT, area)


def count(blocks: Iterable[Keys]) -> int:
    return sum(map(len, blocks))


def gathered(blocks: Iterable[Keys]) -> Batch:
    return join(map(unpack, blocks))


def cut(blocks: Iterable[Keys], size: int) -> Iterator[Keys]:
    """The same keys, in blocks of 1 to `size`."""
    for block in blocks:
        for start in range(0, len(block), size):
            yield block[start : start + size]


class SortedSpill:
    """A sorted list, put on disk to be read any number of times."""

    def __init__(self, blocks: SortedKeys, area: SpillArea) -> None:
        self._spill = Spill(area, (block.tobytes() for block in cut(blocks, area.block_keys)))

    def __iter__(self) -> Iterator[Keys]:
        return map(as_keys, self._spill)


def _merged(left: SortedKeys, right: SortedKeys, keep: int, area: SpillArea) -> Iterator[Keys]:
    merge, lefts, rights = kernel().merge, cut(left, area.block_keys), cut(right, area.block_keys)
    a, b = next(lefts, None), next(rights, None)
    while a is not None and b is not None:
        kept, a_used, b_used = merge(a.view(np.uint8), b.view(np.uint8), keep)
        if len(kept):
            yield as_keys(kept)
        a = a[a_used:] if a_used < len(a) else next(lefts, None)
        b = b[b_used:] if b_used < len(b) else next(rights, None)
    # The rest is read even if it is not kept: a line out of order there could hide a match.
    for first, rest, side in ((a, lefts, _LEFT), (b, rights, _RIGHT)):
        if first is not None:
            yield from (block for block in chain([first], rest) if keep & side)
