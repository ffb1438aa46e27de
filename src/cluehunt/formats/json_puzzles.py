"""Finds the puzzles in a decoded JSON value, and tells them from their solutions."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from cluehunt.core.batch import CELL_OF_BYTE
from cluehunt.formats.columns import PUZZLE_NAME, SOLUTION_NAME
from cluehunt.formats.damage import MEND, refuse_damage, strange_character, wrong_length
from cluehunt.formats.findings import DamageError
from cluehunt.formats.json_cells import clues_of_objects
from cluehunt.formats.one_line import parse_line, parse_spaced, solves

# What may stand for a cell. In Python 1.0 equals 1, so whole floats are here too.
_CELLS = {None: ".", -1: ".", "-1": ".", "": ".", " ": "."} | {n: str(n) for n in range(10)}
_CELLS |= {letter: letter for letter in "0123456789.*_-xX"}
_LIKE_A_GRID = range(60, 101)  # A list of such a length is a grid, whole or damaged.


class JsonPuzzle(NamedTuple):
    """A puzzle as 81 characters, or the fault of a damaged one."""

    cells: bytes = b""
    fault: str = ""
    source: str = ""  # The string that held it, if one did.
    tag: bytes = b""


def puzzles_in(value: Any) -> list[JsonPuzzle]:
    """In order. A full grid is left out if it solves the puzzle before it or after it."""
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
    """As in a table, a key such as `puzzle` picks the field, and the others become the tag."""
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
    fault = f"it has a solution, but no puzzle under {named[0]!r}; {MEND}" if named else ""
    return [solution._replace(fault=fault or solution.fault) for solution in solved]


def _tag(fields: dict[str, Any]) -> bytes:
    plain = {key: value for key, value in fields.items() if not isinstance(value, dict | list)}
    return json.dumps(plain, ensure_ascii=False).encode(errors="backslashreplace") if plain else b""


def _as_puzzle(value: Any) -> JsonPuzzle | None:
    """None unless the value itself is a puzzle, whole or damaged."""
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
    """81 cells, or nine rows that are each a list or a string. A cell may be an object."""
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
        raise DamageError(f"its rows differ in length; {MEND}")
    return "".join([_CELLS[item] for item in items]).encode()


def _are_cell_objects(items: list[Any]) -> bool:
    """About 81 objects may also be as many records, which hold a puzzle each."""
    return all(isinstance(item, dict) for item in items) and not any(_inside(items))
