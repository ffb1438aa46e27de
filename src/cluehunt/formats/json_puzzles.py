"""Finds the puzzles in a decoded JSON value, and tells them from their solutions.

A puzzle is a string, a list of 81 cells, or a list of nine rows, at any depth. In a list, a blank
may also be null, -1 or an empty string, and a cell may be an object, which `json_cells` reads.

In an object, a key such as `puzzle` picks the field to read. The object's other fields, except
lists and objects, become the puzzle's tag, written as JSON. A solution is left out if its key is a
name such as `solution`, or if it solves the puzzle next to it.
"""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from cluehunt.core.batch import CELL_OF_BYTE
from cluehunt.formats.columns import PUZZLE_NAME, SOLUTION_NAME
from cluehunt.formats.damage import MEND_THE_LINE, refuse_damage, strange_character, wrong_length
from cluehunt.formats.findings import DamageError
from cluehunt.formats.json_cells import clues_of_objects
from cluehunt.formats.one_line import parse_line, parse_spaced, solves

# Maps each JSON value that may stand for a cell to its character. In Python 1.0 equals 1, so whole
# floats are found here too.
_CELLS = {None: ".", -1: ".", "-1": ".", "": ".", " ": "."} | {n: str(n) for n in range(10)}
_CELLS |= {letter: letter for letter in "0123456789.*_-xX"}
_LIKE_A_GRID = range(60, 101)  # A list with this many cells is taken for a grid, whole or damaged.


class JsonPuzzle(NamedTuple):
    """A puzzle as 81 characters in `cells`, or the error message for a damaged one in `fault`."""

    cells: bytes = b""
    fault: str = ""
    source: str = ""  # The JSON string that held the puzzle, if any. It serves to find the line.
    tag: bytes = b""


def puzzles_in(value: Any) -> list[JsonPuzzle]:
    """Returns the puzzles in `value`, in order, damaged ones included.

    A full grid is left out if it solves the puzzle before it or after it.
    """
    found = [puzzle] if (puzzle := _as_puzzle(value)) else list(_inside(value))
    cells = [b"", *(puzzle.cells for puzzle in found), b""]
    neighbours = zip(found, cells, cells[2:], strict=False)
    return [one for one, *others in neighbours if not any(solves(one.cells, o) for o in others)]


def _inside(value: Any) -> Iterator[JsonPuzzle]:
    if isinstance(value, dict):
        yield from _in_object(value)
    elif isinstance(value, list):
        for item in value:
            yield from [puzzle] if (puzzle := _as_puzzle(item)) else _inside(item)


def _in_object(fields: dict[str, Any]) -> list[JsonPuzzle]:
    """Returns the puzzles in a JSON object, and in the lists and objects nested in it.

    If a key such as `puzzle` holds a grid, the object's other grids are not read as puzzles. A grid
    under a key such as `solution` is returned only if the object has no other puzzle, and it is a
    fault if there is a key such as `puzzle` that holds none.
    """
    grids = {key: puzzle for key, value in fields.items() if (puzzle := _as_puzzle(value))}
    named = [key for key in fields if PUZZLE_NAME.fullmatch(key)]
    solutions = [key for key in fields if SOLUTION_NAME.fullmatch(key)]
    chosen = [key for key in named if key in grids] or [
        key for key in grids if key not in solutions
    ]
    tag = _tag({key: value for key, value in fields.items() if key not in chosen})
    # The same puzzle may be given twice, as a string and as rows.
    found = list({grids[key].cells.translate(CELL_OF_BYTE): grids[key] for key in chosen}.values())
    found = [puzzle._replace(tag=tag) for puzzle in found]
    for key, value in fields.items():
        found += () if key in grids or key in solutions else _inside(value)
    if found or not (solved := puzzles_in([fields[key] for key in solutions])):
        return found
    fault = f"it has a solution, but no puzzle under {named[0]!r}; {MEND_THE_LINE}" if named else ""
    return [solution._replace(fault=fault or solution.fault) for solution in solved]


def _tag(fields: dict[str, Any]) -> bytes:
    plain = {key: value for key, value in fields.items() if not isinstance(value, dict | list)}
    return json.dumps(plain, ensure_ascii=False).encode(errors="backslashreplace") if plain else b""


def _as_puzzle(value: Any) -> JsonPuzzle | None:
    """Returns the puzzle, whole or damaged, that `value` itself is, or None if it is not one."""
    is_text = isinstance(value, str | int)
    source = str(value) if is_text else ""
    try:
        cells = _of_text(source) if is_text else _of_list(value)
    except DamageError as error:
        return JsonPuzzle(fault=str(error), source=source)
    return JsonPuzzle(cells, source=source) if cells else None


def _of_text(text: str) -> bytes | None:
    line = text.encode(errors="replace").replace(b"\0", b" ")
    if puzzle := parse_line(line, None):
        return puzzle.cells
    if not (cells := parse_spaced(text)):
        refuse_damage(line)
    return cells


def _of_list(value: Any) -> bytes | None:
    """Returns the cells of a list of 81 cells, or of nine rows that are each a list or a string.

    A cell may be an object. Returns None if `value` is nothing like a grid, and raises
    `DamageError` if it is a damaged one.
    """
    if not isinstance(value, list) or len(value) > _LIKE_A_GRID[-1]:
        return None
    rows = [list(row) if isinstance(row, list | str) and len(row) > 1 else [row] for row in value]
    items: list[Any] = [item for row in rows for item in row]
    if len(items) in _LIKE_A_GRID and _are_cell_objects(items):
        items = clues_of_objects(items) or []
    if len(items) not in _LIKE_A_GRID or any(isinstance(one, dict | list | bool) for one in items):
        return None
    strange = [item for item in items if item not in _CELLS]
    if len(rows) == 1 or len(set(strange)) > 3:
        return None
    if strange:
        raise DamageError(strange_character(str(strange[0])))
    if len(items) != 81:
        raise DamageError(wrong_length(len(items)))
    if len(set(map(len, rows))) > 1:
        raise DamageError(f"its rows differ in length; {MEND_THE_LINE}")
    return "".join([_CELLS[item] for item in items]).encode()


def _are_cell_objects(items: list[Any]) -> bool:
    """Returns whether `items` are objects for single cells, not records that each hold a puzzle."""
    return all(isinstance(item, dict) for item in items) and not any(_inside(items))
