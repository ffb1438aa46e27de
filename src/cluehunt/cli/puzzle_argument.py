"""Reads an argument of `distance` or `trace`, which is a typed puzzle or the name of a file."""

from collections.abc import Iterable

from cluehunt.cli.options import Inputs
from cluehunt.cli.typed_puzzle import is_typed, is_whole_puzzle, typed_chunk
from cluehunt.core.batch import Batch


def read_puzzle_argument(
    argument: str, *, label: str, skip_bad: bool = False, prefer_typed: bool = False
) -> Iterable[Batch]:
    """Returns the puzzles that `argument` gives. An error in a typed puzzle starts with `label`.

    A file may be named after a whole puzzle, as in `cluehunt trace DIR $puzzle > $puzzle`. Such an
    argument is read as a puzzle if `prefer_typed` is set, and otherwise as the file.
    """
    if is_typed(argument) or (prefer_typed and is_whole_puzzle(argument)):
        return [typed_chunk(argument, label=label).puzzles]
    return Inputs((argument,), skip_bad).batches()
