"""Tells a puzzle that is typed on the command line from the name of a file, and reads it.

An argument that names an existing file is that file, and `-` is standard input. Any other argument
that consists mostly of cell characters is a typed puzzle, even if it has a typing mistake, so that
the error can point the mistake out. Other text, the *tag*, may follow the cells, as on a line that
`check` prints.
"""

import os

import numpy as np

from cluehunt.core.batch import BLANKS, as_batch, as_marked
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import Chunk

TYPED_INPUT = "the typed input"  # Stands for the file's name in a message.

# Text with fewer cells than this may well be meant as a file name: `climb` has a list called 39.
_LEAST_CELLS = 40
_MOST_SLIPS = 9  # The most characters of a typed puzzle that may be something other than cells.


def is_typed(argument: str) -> bool:
    """Returns whether `argument` looks like a puzzle, and is not the name of an existing file.

    A whole puzzle counts even if a folder has that name. Windows drops the dots at the end of a
    name, so there the empty grid of 81 dots names the current folder.
    """
    if is_whole_puzzle(argument):
        # `Path.is_dir` would raise an error if a long tag made the name too long for a file.
        return os.path.isdir(argument) or not os.access(argument, os.F_OK)  # noqa: PTH112
    text = _cells_of(argument)
    cells = _count_cells(text)
    is_like_cells = cells == len(text) > 1 or cells >= max(_LEAST_CELLS, len(text) - _MOST_SLIPS)
    return is_like_cells and not os.access(argument, os.F_OK)


def is_whole_puzzle(argument: str) -> bool:
    """Returns whether `argument` has exactly 81 cells, and nothing else before any tag."""
    text = _cells_of(argument)
    return _count_cells(text) == len(text) == 81


def typed_chunk(
    argument: str,
    line: int = 1,
    *,
    label: str | None = None,
    allow_clashes: bool = False,
    tags: Tags = Tags.NONE,
    marks: bool = False,
) -> Chunk:
    """Reads `argument` as if it were line number `line` of a file, and returns a chunk of one.

    The message of an `InputError` starts with `label`, if that is given.
    """
    text, whole = _cells_of(argument), argument.strip()
    try:
        puzzle = as_marked(text) if marks else as_batch(text, allow_clashes=allow_clashes)
    except PuzzleError as error:
        place = label or f"{TYPED_INPUT}, line {line}"
        no_file = f"; nor is there a file {argument}" if _count_cells(text) < _LEAST_CELLS else ""
        raise InputError(f"{place}: {error.cause}{no_file}") from None
    tag = {Tags.NONE: "", Tags.REST: whole.removeprefix(text).lstrip(), Tags.LINES: whole}[tags]
    return Chunk(puzzle, [os.fsencode(tag)] if tag else None, TYPED_INPUT, np.array([line]))


def _cells_of(argument: str) -> str:
    """Returns the first word if it has at least `_LEAST_CELLS` cells, or else all of `argument`."""
    word = next(iter(argument.split()), "")
    return word if _count_cells(word) >= _LEAST_CELLS else argument


def _count_cells(text: str) -> int:
    return sum(letter in f"{BLANKS}123456789xX#" for letter in text)
