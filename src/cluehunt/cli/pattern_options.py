"""The options that describe a pattern, or a number of clues, for the commands that share them."""

import re
from collections.abc import Callable, Iterable

import click

from cluehunt.cli.file_options import InputFile
from cluehunt.cli.options import Callback, Inputs
from cluehunt.cli.typed_puzzle import is_typed, is_whole_puzzle, typed_chunk
from cluehunt.core.batch import Batch, join
from cluehunt.errors import InputError
from cluehunt.formats.findings import Tags

_RANGE = re.compile(r"(\d\d?)?(:)?(\d\d?)?", re.ASCII)

with_sizes = click.option(
    "--clues",
    "sizes",
    multiple=True,
    metavar="N[:M]",
    help="Only puzzles with N clues, or with N to M. May repeat.",
)


def pattern_option(flag: str, purpose: str) -> Callable[[Callback], Callback]:
    text = f"{purpose}: x and ., a puzzle, or a file with either."
    return click.option(flag, type=InputFile(), metavar="PATTERN", help=text)


def read_pattern(argument: str | None, flag: str) -> Batch | None:
    """Returns the pattern that is typed in `argument`, or is in the file that it names.

    The result is a batch of one, or None if `argument` is None. `flag` is the option's name, for
    error messages.
    """
    if argument is None:
        return None
    if is_typed(argument) or is_whole_puzzle(argument):
        return typed_chunk(argument, label=f"{flag}: not a pattern", marks=True).puzzles
    chunks = Inputs((argument,)).chunks(tags=Tags.NONE, marks=True)
    if len(patterns := join(chunk.puzzles for chunk in chunks)) != 1:
        raise InputError(f"{flag}: {argument} holds {len(patterns):,} patterns; give one")
    return patterns


def sizes_in(texts: Iterable[str]) -> list[int] | None:
    """Returns the clue counts covered by the values of --clues, such as 38, 37:39, 38: or :20.

    Returns None if `texts` is empty.
    """
    return [size for text in texts for size in _range_of(text)] or None


def _range_of(text: str) -> range:
    match = _RANGE.fullmatch(text.strip())
    if match and ((match[2] and (match[1] or match[3])) or (match[1] and not match[3])):
        least = int(match[1] or 0)
        if least <= (most := int(match[3] or 81) if match[2] else least) <= 81:
            return range(least, most + 1)
    raise InputError(f"--clues: {text!r} is not a size or a range up to 81; write 38 or 37:39")
