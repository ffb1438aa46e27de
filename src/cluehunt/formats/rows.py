"""One row of a drawn grid: bare, spaced, boxed or labelled."""

import re
import unicodedata
from typing import NamedTuple

from cluehunt.formats.damage import MEND, strange_character

COLUMN_NUMBERS = "123456789"
_BARS = "¦│┃║┆┇┊┋╎╏"
_TO_ASCII = (
    dict.fromkeys(range(0x2500, 0x2580), "=")
    | dict.fromkeys(map(ord, _BARS), "|")
    | dict.fromkeys(map(ord, "·•∙⋅"), ".")
    | dict.fromkeys([0x2013, 0x2212], "-")  # Dashes, as word processors set them.
    | dict.fromkeys([0xAD, 0x200B, 0xFEFF], "")  # Invisible.
    # The same symbols as Windows code pages save them, each a byte that is not UTF-8.
    | {0xDCA6: "|", 0xDCB7: ".", 0xDC95: ".", 0xDC85: "...", 0xDC96: "-", 0xDCA0: " ", 0xDCAD: ""}
)
_MARKUP = re.compile(
    r"^[> ]*>|\[/?(?:code|quote|b|pre)\]|</?(?:br|pre|code) ?/?>|`"  # Mail and forums.
    r"|^\s*(?:\w+ ?= ?)?(?:\w+\.)?(?:array\()?(?=\[\[)|, dtype=[\w.]+\)",  # Python and NumPy.
    re.IGNORECASE,
)
# What names a row, to the left of its cells: `A `, `r1 `, `Row 1:` or `1 |`.
_ROW_LABEL = re.compile(
    r"^\s*(?:[A-Ja-j]|[Rr](?:ow ?)?[1-9])(?:[\s:]+|(?=\|))|^\s*[1-9](?::| *(?=\|))"
)
_REMARK_START = re.compile(rb"(?:  |\t|\| )(?=[A-Za-z#(<])")
# The parts of a row between its spaces, bars and brackets.
_GROUPS = re.compile(r"""[^\s|:,;\[\](){}"']+""")
_CELLS = re.compile(r"[0-9.*_-]+")
# Cells, and the characters that people put in their place.
_MISTYPED = re.compile(r"[0-9.*_xXoOl?-]+")
_RULE = re.compile(r"""[\s|:.,'"+=*_~#\\/-]+""")
# A number as it stands in prose: `39`, `11.9`, `1.2.3`, `9x9` or `**2.**`.
_NUMBER = re.compile(r"[*_-]*(?:\d{1,4}(?:[.-]\d{1,4}){2}|(?:0?[1-9]\d*|0)(?:[.x-]\d+)?)[.*_?-]*")
_DATE = re.compile(r"\d\d?([.-])\d\d?\1(20\d\d)|20\d\d([.-])\d\d?\3\d\d?")
# The pencil marks of one cell: digits in rising order, perhaps starred.
_CANDIDATES = re.compile(r"\*?1?2?3?4?5?6?7?8?9?\*?")


class Row(NamedTuple):
    """A line that may be a row of a grid. `grids` decides, from the lines round it."""

    cells: str  # A space is a blank that was left empty.
    fault: str = ""  # What is wrong with it, if it is a row.
    may_be_prose: bool = False  # It is just as likely a count, a date or an ellipsis.
    may_number_columns: bool = False  # It is 1 to 9 in order.
    remark: bytes = b""  # Text to the right of the cells, which becomes the tag.


def simplified(line: bytes) -> str:
    """The line with ASCII in place of box-drawing and typographic characters, less its markup."""
    text = line.decode(errors="surrogateescape")
    if not line.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TO_ASCII)
    return _MARKUP.sub("", text.replace("!", "|"))


def parse_row(line: bytes, text: str) -> Row | None:
    """A row, whole or damaged. `text` is the simplified line."""
    if len(text) == 9 and _CELLS.fullmatch(text) and not _DATE.fullmatch(text):
        return Row(text, may_be_prose=not text.strip(".") or (text.isdigit() and text[0] != "0"))
    if cells := _nine_cells(text) or _nine_cells(_ROW_LABEL.sub("", text)):
        are_numbers = all(map(_NUMBER.fullmatch, _GROUPS.findall(text)))
        return Row(cells, may_be_prose=are_numbers, may_number_columns=cells == COLUMN_NUMBERS)
    for remark in _REMARK_START.finditer(line):
        head = simplified(line[: remark.end()])
        if (cells := _nine_cells(head)) and not head.strip().isdigit():
            return Row(cells, remark=line[remark.end() :].strip())
    return None if is_rule(text) and not _is_spaced_dots(text) else _damaged_row(text)


def is_rule(text: str) -> bool:
    """Whether the line is only drawn, as `+---+---+---+` is."""
    return bool(_RULE.fullmatch(text))


def _is_spaced_dots(text: str) -> bool:
    return text.count(". ") > 6 and not text.strip(". |")


def _nine_cells(text: str) -> str | None:
    """The cells, if the text is one whole row."""
    groups = _GROUPS.findall(text)
    cells = "".join(groups)
    if len(cells) != 9 or not _CELLS.fullmatch(cells):
        return _boxed_with_spaces(text.strip()) if "|" in text else None
    # Uneven groups are more often a time, or numbers in a table.
    is_even = len(groups) in (3, 9) and len(set(map(len, groups))) == 1
    is_number = re.fullmatch(r"\s*[1-9]\d\d([,'])\d{3}\1\d{3}\s*", text)
    if is_number or _DATE.fullmatch(text.strip()):
        return None
    return cells if is_even or len(groups) == 1 or "|" in text else None


def _boxed_with_spaces(text: str) -> str | None:
    """The cells of a row with spaces for blanks: `| 5 3   |   7   |       |`, or nine boxes."""
    if text[0] != "|" or text[-1] != "|":
        return None
    boxes = [box for box in text.split("|") if box]
    if len(boxes) == 9:
        cells = "".join(box.strip() or " " for box in boxes)
    elif len(boxes) == 3 and (width := len(boxes[0])) in (3, 7, 9):
        places = {3: slice(3), 7: slice(1, 7, 2), 9: slice(1, 9, 3)}[width]
        cells = "".join(box[places] for box in boxes if len(box) == width)
    else:
        return None
    is_all = cells.replace(" ", "") == "".join(_GROUPS.findall(text))
    return cells if is_all and re.fullmatch(r"[1-9 ]{9}", cells) else None


def _damaged_row(text: str) -> Row | None:
    """The row with its fault, if the text is like a row without being one; None for prose."""
    groups = _GROUPS.findall(text)
    cells = "".join(groups)
    strange = _CELLS.sub("", cells)
    has_other_blanks = len(cells) == 9 and len(strange) > 2 and len(set(strange)) == 1
    if not (has_other_blanks or _MISTYPED.fullmatch(cells)) or not re.search(r"[0-9.]", cells):
        return None
    if len(groups) == 9 and "|" in text and all(map(_CANDIDATES.fullmatch, groups)):
        return Row(cells, "it has pencil marks, which do not say what the clues are; give those")
    if strange:
        fault = strange_character(strange[0])
    elif len(cells) == 9:
        fault = f"its nine cells are not evenly spaced; {MEND}"
    else:
        fault = f"it has {len(cells)} cells, and a puzzle has 81, a row 9; {MEND}"
    singles = sum(len(group) == 1 for group in groups)
    are_numbers = all(_NUMBER.fullmatch(group) or not group.strip("*_x?-") for group in groups)
    return Row(cells, fault, may_be_prose=len(cells) < 4 or (are_numbers and singles < 7))
