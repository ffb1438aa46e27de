"""Which puzzles of a list are in a set, where the list is to keep its own order and lines."""

from collections.abc import Iterable, Iterator
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Keys, Puzzles, as_batch, join
from cluehunt.formats.reader import Chunk
from cluehunt.sets.merging import SortedKeys, SortedSpill, shared
from cluehunt.sets.operations import PuzzleList, SetOperations, as_sources, canonical_keys
from cluehunt.sets.spill import Directory, SpillArea

_BYTES_PER_LINE = 1000  # With its puzzle, its keys and their copies.


@checked
def is_listed(
    puzzles: Puzzles,
    *lists: PuzzleList,
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> NDArray[np.bool_]:
    """For each puzzle, whether a morph of it is in any of the lists. See `union`."""
    area = SpillArea.of(memory, tmp)
    listed = SetOperations(area, threads).union(as_sources(*lists))
    return _are_among(as_batch(puzzles), listed, area, threads)


def chosen_lines(
    chunks: Iterable[Chunk],
    keys: Iterable[Keys],
    if_listed: bool,
    area: SpillArea,
    threads: int | None,
) -> Iterator[list[bytes]]:
    """The chunks' lines whose puzzles are among the sorted keys, or else the others.

    The keys are read once for each portion of the lines that fits the memory.
    """
    listed = SortedSpill(keys, area)
    for portion in _portions(chunks, area.memory // _BYTES_PER_LINE):
        found = _are_among(join(chunk.puzzles for chunk in portion), listed, area, threads)
        lines = chain.from_iterable(chunk.tags or () for chunk in portion)
        yield list(compress(lines, (found == if_listed).tolist()))


def _portions(chunks: Iterable[Chunk], size: int) -> Iterator[list[Chunk]]:
    portion, lines = [], 0
    for chunk in chunks:
        portion.append(chunk)
        if (lines := lines + len(chunk.puzzles)) >= size:
            yield portion
            portion, lines = [], 0
    yield portion


def _are_among(
    batch: Batch, listed: SortedKeys, area: SpillArea, threads: int | None
) -> NDArray[np.bool_]:
    distinct, which = np.unique(canonical_keys(batch, threads), return_inverse=True)
    found = np.zeros(len(distinct), np.bool_)
    for keys in shared([distinct], listed, area):
        found[np.searchsorted(distinct, keys)] = True
    return found[which]
