"""Printing the lines of a line command: in order, each with its puzzle's tag as the last field."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from cluehunt.cli.messages import say
from cluehunt.cli.options import Inputs
from cluehunt.core.batch import Batch
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.lines import Column, join_columns
from cluehunt.formats.output import open_output
from cluehunt.formats.reader import Chunk

Tags: TypeAlias = Sequence[bytes] | None
# Turns puzzles and their tags into text. It raises `PuzzleError`, if at all, before any text.
Printer: TypeAlias = Callable[[Batch, Tags], Iterator[bytes]]

_QUICK = 1 << 20
SLOW = 128  # Puzzles at a time, where each takes long or prints much.


def print_lines(
    inputs: Inputs,
    output: str | None,
    columns: Callable[[Batch], list[Column]],
    *,
    allow_clashes: bool = False,
    at_a_time: int = _QUICK,
) -> None:
    """One line for each puzzle."""

    def printer(batch: Batch, tags: Tags) -> Iterator[bytes]:
        yield join_columns(columns(batch), tags)

    print_text(inputs, output, printer, allow_clashes=allow_clashes, at_a_time=at_a_time)


def print_text(
    inputs: Inputs,
    output: str | None,
    printer: Printer,
    *,
    allow_clashes: bool = False,
    at_a_time: int = _QUICK,
) -> None:
    with open_output(output) as file:
        for chunk in inputs.chunks(allow_clashes=allow_clashes):
            rows = range(len(chunk.puzzles))
            for start in rows[::at_a_time]:
                for text in _texts(
                    chunk, rows[start : start + at_a_time], printer, inputs.skip_bad
                ):
                    file.write(text)
                    file.flush()


def repeated_tag(tags: Tags, index: int, lines: int) -> Tags:
    """For a puzzle that has several lines."""
    return None if tags is None else [tags[index]] * lines


def _texts(chunk: Chunk, rows: range, printer: Printer, skip_bad: bool) -> Iterator[bytes]:
    """Halves the rows round a puzzle that cannot be used, so that those before it are printed."""
    part = slice(rows.start, rows.stop)
    try:
        yield from printer(chunk.puzzles[part], chunk.tags and chunk.tags[part])
        return
    except PuzzleError as error:
        cause = error.cause
    if len(rows) > 1:
        for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
            yield from _texts(chunk, half, printer, skip_bad)
    elif skip_bad:
        say(f"{chunk.place(rows.start)}: skipped: {cause}")
    else:
        raise InputError(f"{chunk.place(rows.start)}: {cause}")
