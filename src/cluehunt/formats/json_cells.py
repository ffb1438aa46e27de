"""A board in JSON that has an object for each cell, such as `{"value": 5, "given": true}`."""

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
    """Returns each cell's clue, row by row; or None if the objects have no key for a digit."""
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
    # A blank keeps its spelling, so that a board of the digits 0 to 8 can still be recognised.
    blank = next((value for value in values if value in _BLANKS and value not in (0, "0")), 0)
    return [value if is_clue else blank for value, is_clue in zip(values, are_clues, strict=True)]


def _key(wanted: re.Pattern[str], keys: list[str]) -> str:
    return next(filter(wanted.fullmatch, keys), "")


def _refuse_unknown_flags(filled: list[dict[str, Any]], keys: list[str]) -> None:
    """A flag that only some digits have may be what tells the clues from the player's digits."""
    for key in keys:
        flagged = sum(cell.get(key) is True for cell in filled)
        if 0 < flagged < len(filled) and max(flagged, len(filled) - flagged) >= FEWEST_CLUES:
            raise DamageError(
                f"only some of its digits have {key!r}, so it is not clear which are the clues; "
                'mark the clues with "given"'
            )
