"""An argument of `distance` or `trace`: one puzzle, typed out, or the name of a file."""

from collections.abc import Iterable

from cluehunt.cli.options import Inputs
from cluehunt.cli.typed_puzzle import is_typed, is_whole_puzzle, typed_chunk
from cluehunt.core.batch import Batch


def read_puzzle_argument(
    argument: str, *, label: str, skip_bad: bool = False, prefer_typed: bool = False
) -> Iterable[Batch]:
    """The puzzles that the argument stands for. An error in a typed puzzle starts with `label`.

    A file may be named after a whole puzzle, as in `cluehunt trace DIR $puzzle > $puzzle`. Then
    the argument could be either, and `prefer_typed` decides.
    """
    if is_typed(argument) or (prefer_typed and is_whole_puzzle(argument)):
        return [typed_chunk(argument, label=label).puzzles]
    return Inputs((argument,), skip_bad).batches()
