"""Reads grids that were saved from a spreadsheet, with one cell to a field.

An empty field is a blank. So an empty row or column may be a part of a grid, or of the margin round
it. Every placement of evenly spaced grids is tried, and if several fit, those in which clues clash
are dropped. The grids are read only if exactly one placement is left: a grid that could start on
either of two rows is refused.

A first column of row names is dropped, and so is the index of a pandas frame, whatever its labels.
"""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from cluehunt.core.batch import CELL_OF_BYTE, find_clashes
from cluehunt.formats.columns import split_fields
from cluehunt.formats.damage import strange_character
from cluehunt.formats.findings import DamageError
from cluehunt.formats.rows import COLUMN_NUMBERS, Row

_FIELD = re.compile(r"[0-9.*_xX-]?")
_ROW_NAME = re.compile(r"[A-J]|r(?:ow ?)?\d|\d{2,9}", re.IGNORECASE)
_WIDEST_GAP = 3  # The most empty rows that may lie between two grids.


def is_index_header(text: str) -> bool:
    """Returns whether `text` is a pandas header: an empty field, and then nine column names."""
    if text[:1] not in (",", ";", "\t"):
        return False
    names = split_fields(text.rstrip(text[0]), text[0])[1:]
    are_words = not any(map(_FIELD.fullmatch, names))
    return len(names) == 9 and (are_words or "".join(names) in COLUMN_NUMBERS)


def parse_fields(text: str, *, has_index: bool) -> Row | None:
    """Returns the row if `text` has nine fields or more, each a cell or empty, or else None.

    The row keeps any margin, so it may have more than nine cells. `has_index` says that the first
    field is a pandas index. A line that is a row except for one field gives a row with a fault.
    """
    for delimiter in ",;\t":
        if text.count(delimiter) >= 8 and len(fields := split_fields(text, delimiter)) >= 9:
            if len(fields) > 9 and has_index and fields[0] and not any(fields[10:]):
                fields = fields[1:10]
            elif len(fields) > 9 and _ROW_NAME.fullmatch(fields[0]):
                fields = fields[1:]
            wrong = [field for field in fields if not _FIELD.fullmatch(field)]
            if not wrong:
                return Row("".join(field or " " for field in fields))
            # With only one clue beside it, a word is more likely a title.
            if len(fields) == 9 and len(wrong) == 1 and len(set(fields) & set("123456789")) > 1:
                return Row(text, strange_character(wrong[0])) if "" in fields else None
    return None


def place_grids(rows: list[str]) -> list[tuple[int, str]]:
    """Returns the index in `rows` of each grid's first row, and the grid's 81 cells.

    Each of `rows` has a character for each field, with a space for an empty field. Raises
    `DamageError` unless the grids can be placed in exactly one way.
    """
    used = [index for index, row in enumerate(rows) if row.strip()]
    if not used:
        return []
    width = min(map(len, rows))
    left = min(len(rows[index]) - len(rows[index].lstrip()) for index in used)
    right = max(len(row.rstrip()) for row in rows)
    if not (columns := range(max(right - 9, 0), min(left, width - 9) + 1)):
        raise DamageError("the grid is wider than 9 columns; delete what stands beside it")
    placements = {}
    for tops, column in product(_row_placements(used, len(rows)), columns):
        grids = ["".join(row[column : column + 9] for row in rows[top : top + 9]) for top in tops]
        placements[tuple(grid.replace(" ", ".") for grid in grids)] = tops
    if not placements:
        raise DamageError(wrong_height(len(rows)))
    if len(placements) > 1:  # In the wrong place, a grid's clues usually clash.
        placements = {grids: tops for grids, tops in placements.items() if not _any_clash(grids)}
    if len(placements) != 1:
        raise DamageError(
            "it is not clear which empty rows and columns belong to the grid; "
            "delete the others, or write 0 in the blank cells"
        )
    [(cells, tops)] = placements.items()
    return list(zip(tops, cells, strict=True))


def wrong_height(rows: int) -> str:
    count = "1 row" if rows == 1 else f"{rows} rows"
    return f"the grid that starts here has {count}, and a puzzle has 9; mend or delete it"


def _row_placements(used: list[int], height: int) -> Iterator[range]:
    """Yields each way to cover the rows in `used` with evenly spaced grids, as their first rows.

    `used` has the indices of the rows that are not empty, and `height` is the number of all rows.
    """
    for top in range(max(used[0] - 8, 0), used[0] + 1):
        for step in range(9, 10 + _WIDEST_GAP):
            tops = range(top, used[-1] + 1, step)
            if tops[-1] + 9 <= height and all((row - top) % step < 9 for row in used):
                yield tops


def _any_clash(grids: tuple[str, ...]) -> bool:
    cells = "".join(grids).encode().translate(CELL_OF_BYTE)
    return bool(len(find_clashes(np.frombuffer(cells, np.uint8).reshape(-1, 81))))
