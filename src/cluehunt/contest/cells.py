"""Reads and writes the cells of the TupleLine problem as text.

A list of cells may be written in three ways:

- `00 02 21`, with one digit for each coordinate.
- `{"00","02","21"}`, as pasted from the problem. Square brackets work too.
- `(0,0) (0,12)`, with coordinates of any size.

Bare pairs such as `0,0 0,2` are refused, since they could be two cells or four. A list may have
50,000 different cells.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cluehunt.contest.errors import ContestError, LimitError
from cluehunt.contest.text import brief, digits, integer, numbered_lines, quoted

Cell = tuple[int, ...]

MOST_CELLS = 50_000

_BASE = 10
_CLOSING = {"{": "}", "[": "]"}
_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_TOKEN = re.compile(
    rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]|\([^()]*\)|[^\s,{{}}\[\]]+|[,{{}}\[\]]",
)
# Matches coordinates that lack their parentheses, as in `0,0 0,2`.
_BARE_TUPLES = re.compile(r"[0-9],[0-9]+\s+[0-9]+,[0-9]")


def from_digits(text: str) -> Cell:
    """Returns the cell that has one coordinate for each digit: "021" gives (0, 2, 1)."""
    if not (text.isascii() and text.isdigit()):
        raise ContestError(f"{quoted(text)} is not a cell; write one like 021 or (0,2,1)")
    return tuple(map(int, text))


def check_count(different: int, line: int | None = None) -> None:
    """Raises `LimitError` if `different`, the number of different cells, is over the limit."""
    if different > MOST_CELLS:
        raise LimitError(f"the different cells are over the limit of {MOST_CELLS:,}", line)


def check_cell(cell: Cell, size: int, dimension: int) -> None:
    """Raises `ContestError` unless `cell` has `dimension` coordinates, from 0 to `size - 1`."""
    if not cell:
        raise ContestError("a cell has no coordinates")
    if len(cell) != dimension:
        raise ContestError(
            f"the cell {quoted(written(cell, size))} has length {len(cell):,}, "
            f"but the first has length {dimension:,}"
        )
    if min(cell) < 0 or max(cell) >= size:
        raise ContestError(
            f"the cell {quoted(written(cell, size))} is outside the grid, "
            f"whose coordinates run from 0 to {brief(size - 1)}"
        )


def written(cell: Cell, size: int) -> str:
    """Returns `cell` as `read_cells` reads it: `021`, or `(0,2,1)` if `size` is over 10."""
    if size <= _BASE and all(0 <= value < _BASE for value in cell):
        return "".join(map(str, cell))
    return f"({','.join(map(digits, cell))})"


def read_cells(text: str, size: int) -> list[Cell]:
    """Returns the cells in `text`, checked against a grid of `size` cells along each axis."""
    tokens = list(_tokens(text))
    items = list(_items(_unwrapped(tokens)))
    if _BARE_TUPLES.search(text) or (tokens[0][1] not in _CLOSING and _is_table(items)):
        _refuse_coordinates(items, size)
    cells: list[Cell] = []
    for line, token in items:
        try:
            cells.append(_cell(token))
            check_cell(cells[-1], size, len(cells[0]))
        except ContestError as error:
            raise type(error)(error.cause, line) from None
    return cells


def _tokens(text: str) -> Iterator[tuple[int, str]]:
    """Yields the line number and the text of each cell, comma and bracket.

    Different cells are counted as they come, so that a list that is far too long is refused before
    the rest of it is parsed.
    """
    seen = set()
    for number, line in numbered_lines(text):
        for match in _TOKEN.finditer(line):
            if (token := match[0]) not in ",{}[]":
                seen.add(token)
                check_count(len(seen), number)
            yield number, token


def _unwrapped(tokens: Sequence[tuple[int, str]]) -> Sequence[tuple[int, str]]:
    """Returns `tokens` without the braces or brackets round the whole list, if it has them."""
    closing = _CLOSING.get(tokens[0][1])
    if closing is None:
        return tokens
    if tokens[-1][1] != closing:
        raise ContestError(f"the list does not end with {closing}", tokens[-1][0])
    return tokens[1:-1]


def _items(tokens: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yields `tokens` without the commas. A comma that follows no cell raises `ContestError`."""
    previous = ","
    for line, token in tokens:
        if token != ",":
            yield line, token
        elif previous == ",":
            raise ContestError("a cell is missing before a comma", line)
        previous = token


def _is_table(items: Sequence[tuple[int, str]]) -> bool:
    """Returns whether there are several lines with several items each, like rows of coordinates."""
    rows = Counter(line for line, _ in items)
    return len(rows) > 1 and min(rows.values()) > 1


def _refuse_coordinates(items: Sequence[tuple[int, str]], size: int) -> None:
    """Refuses bare numbers such as `0,2`, which may mean one cell but would be read as two."""
    if all(token.isdigit() and (size > _BASE or len(token) == 1) for _, token in items):
        raise ContestError(
            "numbers like 0,2 could be one cell or two; write one as (0,2), two as {0, 2}",
            items[0][0],
        )


def _cell(token: str) -> Cell:
    if token[0] == "(" and token[-1] == ")":
        values = [value.strip() for value in token[1:-1].removesuffix(",").split(",")]
        if not all(value.isascii() and value.isdigit() for value in values):
            raise ContestError(f"{quoted(token)} is not a cell; write one like (0,12,3)")
        return tuple(map(integer, values))
    is_quoted = token[0] in _QUOTES and token[-1] in _QUOTES
    return from_digits(token[1:-1] if is_quoted else token)
