"""Tests which puzzles of a list are in other lists, keeping that list's own order and lines."""

from collections.abc import Iterable, Iterator
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core.batch import Keys, Puzzles, as_batch
from cluehunt.formats.reader import Chunk
from cluehunt.sets.merging import SortedSpill, are_among
from cluehunt.sets.operations import PuzzleList, SetOperations, as_sources
from cluehunt.sets.representatives import portions, representatives
from cluehunt.sets.spill import Directory


@checked
def is_listed(
    puzzles: Puzzles,
    *lists: PuzzleList,
    by: str = "puzzle",
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> NDArray[np.bool_]:
    """Returns a Boolean array that says, for each of `puzzles`, whether `lists` hold a morph of it.

    Each of `lists` is either puzzles or the `pathlib.Path` of a file, and one list that holds the
    morph is enough. If `by` is "expansion", "solution" or "pattern", a puzzle counts as listed when
    a listed puzzle shares that with it, up to morphs.

    `threads`, `memory`, `tmp` and the errors are as in `union`: files may be larger than `memory`,
    and a puzzle, a list or an argument that cannot be used raises `InputError`.
    """
    operations = SetOperations.of(by, threads, memory, tmp)
    listed = operations.keys_in_any(as_sources(*lists))
    keys = operations.comparison.keys(as_batch(puzzles), threads)
    return are_among(keys, listed, operations.area)


def chosen_lines(
    chunks: Iterable[Chunk], keys: Iterable[Keys], if_listed: bool, operations: SetOperations
) -> Iterator[list[bytes]]:
    """Yields the lines of `chunks` whose puzzles have their comparison key in the sorted `keys`.

    If `if_listed` is false, it yields all the other lines instead. The keys are read once for each
    portion of the lines that fits the memory.
    """
    area = operations.area
    listed = SortedSpill(keys, area)
    for portion in portions(chain.from_iterable(map(operations.keyed, chunks)), area.memory):
        found = are_among(portion.keys, listed, area)
        yield list(compress(portion.lines, (found == if_listed).tolist()))


def first_lines(chunks: Iterable[Chunk], operations: SetOperations) -> Iterator[list[bytes]]:
    """Yields the lines of `chunks`, omitting each line whose puzzle matches an earlier line's."""
    parts = chain.from_iterable(map(operations.keyed, chunks))
    for portion, first in representatives(parts, [], operations.area, if_listed=False):
        yield [portion.lines[at] for at in first.tolist()]
