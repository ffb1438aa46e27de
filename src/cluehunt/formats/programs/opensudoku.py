"""Reads OpenSudoku's XML, in which each `game` element holds a puzzle.

The attribute `data` or `cells_data` has either 81 cells, or a saved game of version 1 to 5.
"""

import re

from cluehunt.formats.damage import strange_character, wrong_length
from cluehunt.formats.findings import DamageError
from cluehunt.formats.xml_parser import Element


def game_puzzle(element: Element) -> bytes | None:
    """Returns the 81 cells of a `game` element, or None for any other element."""
    if element.name.lower() != "game":
        return None
    data = element.attributes.get("data") or element.attributes.get("cells_data", "")
    cells = _clues_of_saved_game(data) if "|" in data else "".join(data.split())
    if strange := re.search(r"[^0-9.*_xX-]", cells):
        raise DamageError(strange_character(strange[0]))
    if len(cells) != 81:
        raise DamageError(wrong_length(len(cells)))
    return cells.encode()


def _clues_of_saved_game(data: str) -> str:
    """Returns the 81 cells of a saved game, with 0 in each cell that the player may edit.

    Each cell has three to five fields, each ended by a bar. The first is its digit, and the last
    says whether it may be edited. The fields are tried both without and with the empty ones,
    because version 2 writes two bars after some notes, whereas in version 1 a note may be empty.
    """
    fields = re.sub(r"\s*(?:version:\s*\d+)?\s*", "", data, count=1).split("|")[:-1]
    for each in (list(filter(None, fields)), fields):
        width = len(each) // 81
        if len(each) in (243, 324, 405) and set(each[width - 1 :: width]) <= {"0", "1"}:
            cells = zip(each[::width], each[width - 1 :: width], strict=True)
            return "".join(digit if editable == "0" else "0" for digit, editable in cells)
    raise DamageError("the saved game is damaged, or of a version above 5; export it again")
