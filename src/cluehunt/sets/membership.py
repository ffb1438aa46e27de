"""Which puzzles of a list are in a set, where the list is to keep its own order and lines."""

from collections.abc import Iterable, Iterator
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core.batch import Keys, Puzzles, as_batch, join
from cluehunt.formats.reader import Chunk
from cluehunt.sets.merging import SortedSpill, are_among, in_groups
from cluehunt.sets.operations import PuzzleList, SetOperations, as_sources
from cluehunt.sets.spill import Directory

_BYTES_PER_LINE = 1000  # With its puzzle, its keys and their copies.


@checked
def is_listed(
    puzzles: Puzzles,
    *lists: PuzzleList,
    by: str = "puzzle",
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> NDArray[np.bool_]:
    """For each puzzle, whether a morph of it is in any of the lists. See `union`."""
    operations = SetOperations.of(by, threads, memory, tmp)
    listed = operations.keys_in_any(as_sources(*lists))
    return are_among(operations.keys_of(as_batch(puzzles)), listed, operations.area)


def chosen_lines(
    chunks: Iterable[Chunk], keys: Iterable[Keys], if_listed: bool, operations: SetOperations
) -> Iterator[list[bytes]]:
    """The chunks' lines whose puzzles are among the sorted keys, or else the others.

    The keys are read once for each portion of the lines that fits the memory.
    """
    area = operations.area
    listed = SortedSpill(keys, area)
    size = area.memory // _BYTES_PER_LINE
    for portion in in_groups(chunks, lambda chunk: len(chunk.puzzles), size):
        batch = join(chunk.puzzles for chunk in portion)
        found = are_among(operations.keys_of(batch), listed, area)
        lines = chain.from_iterable(chunk.tags or () for chunk in portion)
        yield list(compress(lines, (found == if_listed).tolist()))
