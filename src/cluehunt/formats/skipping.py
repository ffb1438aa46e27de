"""Names the file and line of a puzzle that a command cannot use, and skips it if asked.

A puzzle can be read well and still be of no use, as a seed that is not minimal is. Functions on
batches report only the first such puzzle, so the others are found by halving the chunk. That costs
nothing for a clean chunk, and at worst one more check of each puzzle for each halving.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias, TypeVar

from cluehunt.core.batch import Batch
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.reader import Chunk

Result = TypeVar("Result")
# Is told of each puzzle that is skipped. With None, the first such puzzle is an error.
OnSkip: TypeAlias = Callable[[str], None] | None


def part_of(chunk: Chunk, rows: slice) -> Chunk:
    """The chunk that has only these rows, with their tags and line numbers."""
    tags = chunk.tags and chunk.tags[rows]
    return replace(chunk, puzzles=chunk.puzzles[rows], tags=tags, lines=chunk.lines[rows])


def results_of_usable(
    chunk: Chunk, use: Callable[[Chunk], Iterator[Result]], on_skip: OnSkip
) -> Iterator[Result]:
    """Yields what `use` makes of the chunk's puzzles, in order, less those that it refuses.

    `use` must raise its `PuzzleError` before it yields or stores anything.
    """
    try:
        yield from use(chunk)
        return
    except PuzzleError as error:
        cause = error.cause
    if half := len(chunk.puzzles) // 2:
        for rows in (slice(half), slice(half, None)):
            yield from results_of_usable(part_of(chunk, rows), use, on_skip)
    elif on_skip:
        on_skip(f"{chunk.place(0)}: skipped: {cause}")
    else:
        raise InputError(f"{chunk.place(0)}: {cause}")


def accepted_parts(chunk: Chunk, accept: Callable[[Batch], None], on_skip: OnSkip) -> list[Chunk]:
    """Passes the chunk's puzzles to `accept`, and returns the parts that it did not refuse."""

    def use(part: Chunk) -> Iterator[Chunk]:
        accept(part.puzzles)
        yield part

    return list(results_of_usable(chunk, use, on_skip))
