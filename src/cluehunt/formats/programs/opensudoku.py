"""OpenSudoku's XML: each `game` element has a puzzle in its `data` or `cells_data` attribute."""

import re

from cluehunt.formats.damage import strange_character, wrong_length
from cluehunt.formats.findings import DamageError
from cluehunt.formats.xml_parser import Element


def game_puzzle(element: Element) -> bytes | None:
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
    """Each cell has three to five fields: its digit first, and last whether the player may edit it.

    Version 2 writes two bars after some notes, whereas in version 1 a note may be empty.
    """
    fields = re.sub(r"\s*(?:version:\s*\d+)?\s*", "", data, count=1).split("|")[:-1]
    for each in (list(filter(None, fields)), fields):
        width = len(each) // 81
        if len(each) in (243, 324, 405) and set(each[width - 1 :: width]) <= {"0", "1"}:
            cells = zip(each[::width], each[width - 1 :: width], strict=True)
            return "".join(digit if editable == "0" else "0" for digit, editable in cells)
    raise DamageError("the saved game is damaged, or of a version above 5; export it again")
