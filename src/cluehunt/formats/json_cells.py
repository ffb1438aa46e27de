"""Reads a JSON board that has an object for each cell, such as `{"value": 5, "given": true}`.

The digit is under a key such as `value`. A key such as `given`, `fixed` or `editable` says which
digits are clues, and the player's digits become blanks. With no such key, every digit is a clue.
Keys such as `row` and `col` say where each cell stands. Without them, the cells are taken to be
listed row by row.
"""

import re
from typing import Any

from cluehunt.formats.damage import FEWEST_CLUES
from cluehunt.formats.findings import DamageError

_DIGIT_KEY = re.compile(r"(?i)v|val|value|digit|num|number")
_CLUE_KEY = re.compile(
    r"(?i)(?:is_?)?(?:given|clue|fixed|initial|original|locked|pre_?filled|read_?only)"
)
_EDITABLE_KEY = re.compile(r"(?i)(?:is_?)?(?:editable|mutable)")
_ROW_KEY, _COLUMN_KEY = re.compile(r"(?i)r|row"), re.compile(r"(?i)c|col|column")
_BLANKS = (None, 0, -1, "", " ", ".", "0")


def clues_of_objects(cells: list[dict[str, Any]]) -> list[Any] | None:
    """Returns each cell's clue or blank, row by row, or None if no key holds a digit.

    Raises `DamageError` if no cell is marked as a clue, or if it is not clear which cells are.
    """
    keys = list(dict.fromkeys(key for cell in cells for key in cell))
    if not (digit := _key(_DIGIT_KEY, keys)):
        return None
    row, column = _key(_ROW_KEY, keys), _key(_COLUMN_KEY, keys)
    if row and column:
        cells = sorted(cells, key=lambda cell: (str(cell.get(row)), str(cell.get(column))))
    values = [cell.get(digit) for cell in cells]
    if flag := _key(_CLUE_KEY, keys):
        are_clues = [bool(cell.get(flag)) for cell in cells]
    elif flag := _key(_EDITABLE_KEY, keys):
        are_clues = [not cell.get(flag) for cell in cells]
    else:
        _refuse_unknown_flags([cell for cell in cells if cell.get(digit) not in _BLANKS], keys)
        return values
    if not any(are_clues):
        raise DamageError(f"by {flag!r}, none of its cells is a clue; give the clues")
    # A cell that is no clue gets the board's own blank, such as null, if it has one other than 0. A
    # board of the digits 0 to 8 then has 0 beside another blank, by which it is recognised.
    blank = next((value for value in values if value in _BLANKS and value not in (0, "0")), 0)
    return [value if is_clue else blank for value, is_clue in zip(values, are_clues, strict=True)]


def _key(wanted: re.Pattern[str], keys: list[str]) -> str:
    return next(filter(wanted.fullmatch, keys), "")


def _refuse_unknown_flags(filled: list[dict[str, Any]], keys: list[str]) -> None:
    """Refuses a board in which an unknown key is true for only some of the `filled` cells.

    If the cells with the flag, or those without it, are enough for a puzzle, then the flag may be
    what tells the clues from the player's digits.
    """
    for key in keys:
        flagged = sum(cell.get(key) is True for cell in filled)
        if 0 < flagged < len(filled) and max(flagged, len(filled) - flagged) >= FEWEST_CLUES:
            raise DamageError(
                f"only some of its digits have {key!r}, so it is not clear which are the clues; "
                'mark the clues with "given"'
            )
