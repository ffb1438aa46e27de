"""An argument that is either a puzzle, typed out, or the name of a file of puzzles.

The name of a file that exists is that file, and `-` is standard input. Anything else that looks
like cells is a typed puzzle, even with a slip in it, so that the error can point out the slip. A
tag may follow the cells, as on a line that `check` prints.
"""

import os
from collections.abc import Iterable

from cluehunt.cli.options import Inputs
from cluehunt.core.batch import BLANKS, Batch, as_batch
from cluehunt.errors import InputError, PuzzleError

# The `context_settings` of a command with such an argument. Without them, click would take a
# puzzle that starts with `-` for a blank to be an option.
ALLOW_LEADING_DASH = {"ignore_unknown_options": True}

_LEAST_CELLS = 40  # Fewer could as well be the name of a file: the ladder has a list called 39.
_MOST_SLIPS = 9  # Characters that are neither digits nor blanks.


def read_puzzle_argument(
    argument: str, *, label: str, skip_bad: bool = False, prefer_typed: bool = False
) -> Iterable[Batch]:
    """The puzzles that the argument stands for. An error in a typed puzzle starts with `label`.

    A file may be named after a whole puzzle, as in `cluehunt trace DIR $puzzle > $puzzle`. Then
    the argument could be either, and `prefer_typed` decides.
    """
    text = _without_tag(argument)
    cells = _count_cells(text)
    if os.access(argument, os.F_OK):
        is_typed = prefer_typed and cells == len(text) == 81
    else:
        is_typed = cells == len(text) > 1 or cells >= max(_LEAST_CELLS, len(text) - _MOST_SLIPS)
    if not is_typed:
        return Inputs((argument,), skip_bad).batches()
    try:
        return [as_batch(text)]
    except PuzzleError as error:
        no_file = f"; nor is there a file {argument}" if cells < _LEAST_CELLS else ""
        raise InputError(f"{label}: {error.cause}{no_file}") from None


def _without_tag(argument: str) -> str:
    """The first word, if that is most of a puzzle. Otherwise the whole argument."""
    word = next(iter(argument.split()), "")
    return word if _count_cells(word) >= _LEAST_CELLS else argument


def _count_cells(text: str) -> int:
    return sum(letter in f"{BLANKS}123456789xX" for letter in text)
