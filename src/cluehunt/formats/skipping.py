"""Names the file and line of a puzzle that a command cannot use, and skips it if asked.

A puzzle can be well formed and still be of no use, such as a seed that is not minimal. Functions on
batches report only the first such puzzle, so the chunk is split in halves, recursively, until each
bad puzzle is alone. That costs nothing for a clean chunk, and at worst one more check of each
puzzle for each level of halving.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias, TypeVar

from cluehunt.core.batch import Batch
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.reader import Chunk

Result = TypeVar("Result")
# A function that is called with a message for each puzzle that is skipped. With None instead, the
# first unusable puzzle raises `InputError`.
OnSkip: TypeAlias = Callable[[str], None] | None


def part_of(chunk: Chunk, rows: slice) -> Chunk:
    """Returns a chunk with only the given `rows` of `chunk`, with their tags and line numbers."""
    tags = chunk.tags and chunk.tags[rows]
    return replace(chunk, puzzles=chunk.puzzles[rows], tags=tags, lines=chunk.lines[rows])


def results_of_usable(
    chunk: Chunk, use: Callable[[Chunk], Iterator[Result]], on_skip: OnSkip
) -> Iterator[Result]:
    """Yields the results of `use` on the puzzles of `chunk`, in order, without those it refuses.

    `use` refuses a puzzle by raising `PuzzleError`. It must do so before it yields or stores
    anything, because it is then called again on each half of the chunk.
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
