"""Prints the output of a *line command*: one that answers puzzle by puzzle, as `check` does.

The lines come in the order of the input. A puzzle's *tag*, which is whatever else stood on its
input line, is printed as the last field. On a terminal, the fields are aligned in columns below a
header. A file or a pipe gets fields separated by tabs, and no header.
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
# Turns a batch of puzzles and their tags into text. If it raises `PuzzleError`, it must do so
# before it yields any text, because the batch is then tried again in halves.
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
    """Prints one line for each input puzzle. `columns` computes the fields for a batch.

    `header` names the fields, and `at_a_time` is the most puzzles in a batch. `allow_clashes` and
    `marks` are passed to `Inputs.chunks`.
    """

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
    """Prints like `print_lines`, but `printer` may give any number of lines for each puzzle."""

    def text_of(part: Chunk) -> Iterator[bytes]:
        return printer(part.puzzles, part.tags)

    def texts() -> Iterator[bytes]:
        for chunk in inputs.chunks(allow_clashes=allow_clashes, marks=marks):
            for start in range(0, len(chunk.puzzles), at_a_time):
                part = part_of(chunk, slice(start, start + at_a_time))
                yield from results_of_usable(part, text_of, inputs.on_skip)

    write_parts(output, _aligned_below(header, texts()) if is_terminal(output) else texts(), say)


def _aligned_below(header: Sequence[object], texts: Iterator[bytes]) -> Iterator[bytes]:
    """Aligns the tab-separated fields of `texts` in columns, below `header`.

    The header is held back until there is a line to print, so that a command that fails at once
    prints only its error.
    """
    rows, widths = [[str(name).encode() for name in header]], [0] * len(header)
    for text in filter(None, texts):
        rows += [line.split(b"\t", len(header)) for line in text.split(b"\n")[:-1]]
        widths = [max(width, *(len(row[at]) for row in rows)) for at, width in enumerate(widths)]
        padded = (map(bytes.ljust, row, [*widths, 0]) for row in rows)
        yield b"".join(b"  ".join(fields).rstrip(b" ") + b"\n" for fields in padded)
        rows = []


def print_verdict(output: str | None, text: str) -> None:
    """Prints `text`, and ignores a closed standard output, so that the exit status still stands."""
    try:
        with open_output(output) as file:
            file.write(text.encode(errors="replace"))
    except BrokenPipeError as error:
        if error.filename != STANDARD_OUTPUT:
            raise


def repeated_tag(tags: Tags, index: int, lines: int) -> Tags:
    """Returns the tag of the puzzle at `index`, repeated `lines` times, or None without tags."""
    return None if tags is None else [tags[index]] * lines
