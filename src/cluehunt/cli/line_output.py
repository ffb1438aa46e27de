"""Prints the output of a line command, which is one that answers puzzle by puzzle, as `check` does.

The lines come in the order of the input, each with its puzzle's tag as the last field. On
a terminal they come in columns, below a header that names them. A file or a pipe never gets one.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from cluehunt.cli.options import Inputs
from cluehunt.core.batch import Batch
from cluehunt.formats.lines import Column, join_columns
from cluehunt.formats.output import STANDARD_OUTPUT, is_terminal, open_output, write_parts
from cluehunt.formats.reader import Chunk
from cluehunt.formats.skipping import part_of, results_of_usable
from cluehunt.system.messages import say

Tags: TypeAlias = Sequence[bytes] | None
# Turns puzzles and their tags into text. It raises `PuzzleError`, if at all, before any text.
Printer: TypeAlias = Callable[[Batch, Tags], Iterator[bytes]]

# How many puzzles are worked on before their lines are printed.
_LARGE_BATCH = 1 << 20
SMALL_BATCH = 128  # For commands where each puzzle takes long or prints much.


def print_lines(
    inputs: Inputs,
    output: str | None,
    header: Sequence[object],
    columns: Callable[[Batch], list[Column]],
    *,
    allow_clashes: bool = False,
    marks: bool = False,
    at_a_time: int = _LARGE_BATCH,
) -> None:
    """Print one line for each puzzle. `columns` gives the fields for a batch of them."""

    def printer(batch: Batch, tags: Tags) -> Iterator[bytes]:
        yield join_columns(columns(batch), tags)

    print_text(
        inputs,
        output,
        header,
        printer,
        allow_clashes=allow_clashes,
        marks=marks,
        at_a_time=at_a_time,
    )


def print_text(
    inputs: Inputs,
    output: str | None,
    header: Sequence[object],
    printer: Printer,
    *,
    allow_clashes: bool = False,
    marks: bool = False,
    at_a_time: int = _LARGE_BATCH,
) -> None:
    """Print what `printer` makes of the puzzles, which may be any number of lines for each."""

    def text_of(part: Chunk) -> Iterator[bytes]:
        return printer(part.puzzles, part.tags)

    def texts() -> Iterator[bytes]:
        for chunk in inputs.chunks(allow_clashes=allow_clashes, marks=marks):
            for start in range(0, len(chunk.puzzles), at_a_time):
                part = part_of(chunk, slice(start, start + at_a_time))
                yield from results_of_usable(part, text_of, inputs.on_skip)

    write_parts(output, _below(header, texts()) if is_terminal(output) else texts(), say)


def _below(header: Sequence[object], texts: Iterator[bytes]) -> Iterator[bytes]:
    """Lines the fields up with spaces. The header waits for a line, so no error stands below it."""
    rows, widths = [[str(name).encode() for name in header]], [0] * len(header)
    for text in filter(None, texts):
        rows += [line.split(b"\t", len(header)) for line in text.split(b"\n")[:-1]]
        widths = [max(width, *(len(row[at]) for row in rows)) for at, width in enumerate(widths)]
        padded = (map(bytes.ljust, row, [*widths, 0]) for row in rows)
        yield b"".join(b"  ".join(fields).rstrip(b" ") + b"\n" for fields in padded)
        rows = []


def print_verdict(output: str | None, text: str) -> None:
    """Print the text of a command whose exit status must stand even if nobody reads it."""
    try:
        with open_output(output) as file:
            file.write(text.encode(errors="replace"))
    except BrokenPipeError as error:
        if error.filename != STANDARD_OUTPUT:
            raise


def repeated_tag(tags: Tags, index: int, lines: int) -> Tags:
    """The tag of the puzzle at `index`, once for each of the `lines` that are printed for it."""
    return None if tags is None else [tags[index]] * lines
