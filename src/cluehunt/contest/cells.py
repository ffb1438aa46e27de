"""TupleLine's cells as text: `00 02 21`, `{"00","02","21"}`, or `(0,0) (0,12)` for large grids."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cluehunt.contest.errors import ContestError
from cluehunt.contest.text import brief, digits, integer, numbered_lines, quoted

Cell = tuple[int, ...]

_BASE = 10
_CLOSING = {"{": "}", "[": "]"}
_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_TOKEN = re.compile(
    rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]|\([^()]*\)|[^\s,{{}}\[\]]+|[,{{}}\[\]]",
)


def from_digits(text: str) -> Cell:
    if not (text.isascii() and text.isdigit()):
        raise ContestError(f"{quoted(text)} is not a cell; write one digit a coordinate, like 021")
    return tuple(map(int, text))


def check_cell(cell: Cell, size: int, dimension: int) -> None:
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
    """The cell as `read_cells` takes it."""
    if size <= _BASE and all(0 <= value < _BASE for value in cell):
        return "".join(map(str, cell))
    return f"({','.join(map(digits, cell))})"


def read_cells(text: str, size: int) -> list[Cell]:
    """The cells in `text`, checked against a grid of this size."""
    tokens = [(n, token) for n, line in numbered_lines(text) for token in _TOKEN.findall(line)]
    items = list(_items(_unwrapped(tokens)))
    if tokens[0][1] not in _CLOSING:
        _refuse_table(items, size)
    cells: list[Cell] = []
    for line, token in items:
        try:
            cells.append(_cell(token))
            check_cell(cells[-1], size, len(cells[0]))
        except ContestError as error:
            raise type(error)(error.cause, line) from None
    return cells


def _unwrapped(tokens: Sequence[tuple[int, str]]) -> Sequence[tuple[int, str]]:
    closing = _CLOSING.get(tokens[0][1])
    if closing is None:
        return tokens
    if tokens[-1][1] != closing:
        raise ContestError(f"the list does not end with {closing}", tokens[-1][0])
    return tokens[1:-1]


def _items(tokens: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    previous = ","
    for line, token in tokens:
        if token != ",":
            yield line, token
        elif previous == ",":
            raise ContestError("a cell is missing before a comma", line)
        previous = token


def _refuse_table(items: Sequence[tuple[int, str]], size: int) -> None:
    """Rows such as `0,2` may be meant as one cell each, and would silently be read as two."""
    rows = Counter(line for line, _ in items)
    if len(rows) < 2 or min(rows.values()) < 2:
        return
    if all(token.isdigit() and (size > _BASE or len(token) == 1) for _, token in items):
        raise ContestError(
            "a row could be one cell or several; write a cell as (0,2), or the list in braces",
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
