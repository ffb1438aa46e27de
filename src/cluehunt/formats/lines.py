"""Builds tab-separated lines of output with NumPy, a whole batch of puzzles at a time."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Batch, clue_counts

# One field of many lines, as a 2-D array with a row of bytes for each line. Short fields are padded
# with zero bytes, which are not printed.
Column: TypeAlias = NDArray[np.uint8]


def words(texts: Sequence[object]) -> Column:
    """Returns a column that has `str(text)` for each of `texts`."""
    strings = np.array([str(text).encode() for text in texts], np.bytes_)
    return strings.view(np.uint8).reshape(len(strings), strings.itemsize)


def numbers(values: Sequence[float | None]) -> Column:
    """Returns a column of `values`, with `-` for each None."""
    return words(["-" if value is None else value for value in values])


_SMALL_NUMBERS = words(range(82))


def clue_column(batch: Batch) -> Column:
    return _SMALL_NUMBERS[clue_counts(batch)]


def join_columns(columns: Sequence[Column], tags: Sequence[bytes] | None = None) -> bytes:
    """Returns the lines that `columns` make, with tabs between the fields.

    If `tags` is given, each line gets its tag as a last field, unless that tag is empty.
    """
    table = np.empty((len(columns[0]), sum(column.shape[1] + 1 for column in columns)), np.uint8)
    start = 0
    for column in columns:
        end = start + column.shape[1]
        table[:, start:end] = column
        table[:, end] = ord("\t")
        start = end + 1
    table[:, -1] = ord("\n")
    text = table.tobytes().replace(b"\0", b"")
    if tags is None:
        return text
    # The whole text becomes one `%` format string, so that a single operation inserts all the tags.
    template = text.replace(b"%", b"%%")
    if all(tags):
        return template.replace(b"\n", b"\t%b\n") % tuple(tags)
    return template.replace(b"\n", b"%b\n") % tuple([tag and b"\t" + tag for tag in tags])


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Returns the lines of a table, with the first column aligned left and the others right."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, texts, others)]) for name, *texts in rows]
