"""Tells a puzzle that is typed on the command line from the name of a file, and reads it.

The name of a file that exists is that file, and `-` is standard input. Anything else that looks
like cells is a typed puzzle, even with a slip in it, so that the error can point out the slip. A
tag may follow the cells, as on a line that `check` prints.
"""

import os

import numpy as np

from cluehunt.core.batch import BLANKS, as_batch, as_marked
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import Chunk

TYPED_INPUT = "the typed input"  # Stands for the file's name in a message.

_LEAST_CELLS = 40  # Fewer could as well be the name of a file: the ladder has a list called 39.
_MOST_SLIPS = 9  # Characters that are neither digits nor blanks.


def is_typed(argument: str) -> bool:
    """Whether the argument names no file, and is meant as a puzzle."""
    text = _cells_of(argument)
    cells = _count_cells(text)
    is_like_cells = cells == len(text) > 1 or cells >= max(_LEAST_CELLS, len(text) - _MOST_SLIPS)
    return is_like_cells and not os.access(argument, os.F_OK)


def is_whole_puzzle(argument: str) -> bool:
    """Whether the argument has exactly 81 cells before any tag."""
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
    """Reads the argument as if it were that `line` of a file. An error starts with `label`."""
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
    """The first word, if that is most of a puzzle. Otherwise the whole argument."""
    word = next(iter(argument.split()), "")
    return word if _count_cells(word) >= _LEAST_CELLS else argument


def _count_cells(text: str) -> int:
    return sum(letter in f"{BLANKS}123456789xX#" for letter in text)
