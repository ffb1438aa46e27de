"""Reads one line as a row of a drawn grid. `grids` puts the rows together.

A row may be bare, spaced or boxed, in ASCII or in box-drawing characters. It may have a row letter
or other words before it, a note after it, and forum tags or mail quotes round it. It may be a row
of a Markdown table, of a nested Python list, or of an array that NumPy or pandas printed or saved.
Cells may then be floats, and `-1`, `null`, `None` and `nan` are blanks. Inside boxes, spaces may be
the blanks, as Sage prints them. Two rows side by side are a fault.

A row of pencil marks is recognised too, even with a solver's signs on it, as in `*569`, `569#@` or
`56-9`.

In text that is not Unicode, a grid must be drawn in ASCII, or with the `·`, `•`, `¦`, dash and
no-break space of Windows. A row with other symbols is refused, with the advice to save the file as
UTF-8. So is a title in such a file that consists only of several numbers and very short non-ASCII
words, because it looks like such a row.
"""

import re
import unicodedata
from typing import NamedTuple

from cluehunt.formats.damage import MEND_THE_LINE, NOT_UTF8, strange_character

COLUMN_NUMBERS = "123456789", "012345678"
SIDE_BY_SIDE = f"it has several rows side by side; {MEND_THE_LINE}"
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
# Matches a cell as programs write it: a float such as `5.`, `5.0` or `5.000e+00`, or for a blank,
# `nan`, `None`, `null` or `-1`. The `-1` must stand alone, because in `-1--2----` the dash is a
# blank and the 1 is a clue.
_PROGRAM_CELL = re.compile(
    r"""(?<![\w.])(?:(\d)(?:\.0*)?(?:e\+?0+)?|nan|none|null)(?![\w.])"""
    r"""|(?<![^\s,;|\[({"'])-1(?:\.0*)?(?:e\+?0+)?(?![^\s,;|\])}"'])""",
    re.IGNORECASE,
)
# These match where the words before a row may end, and where a note after it may begin. A label
# such as `1 |` counts as a word.
_WORDS_END = re.compile(rb"^\s*[1-9] *(?=\|)|[^\s|]:|[^\s\d.*_xX|-][^\s|:]*(?=[\s|])| \d\d(?= )|^")
_NOTE_START = re.compile(rb"(?<=[\s|])(?=[^\s\d.*_xX|:,;-]|-+ \w\w|->|\d\d?(?:\.\d)?\S? \w\w)|$")
# The parts of a row between its spaces, bars and brackets.
_GROUPS = re.compile(r"""[^\s|:,;\[\](){}"']+""")
_CELLS = re.compile(r"[0-9.*_xX-]+")
_MAY_HOLD_A_ROW = re.compile(r"""(?:[0-9.*_xX-][\s|:,;\[\]"']*+){9}|\|.*\|""")
# Matches cells, and the characters that people type by mistake for them, such as `O` for `0`.
_MISTYPED = re.compile(r"[0-9.*_xXoOl?-]+")
_RUNS = re.compile(f"{_CELLS.pattern}|{NOT_UTF8.pattern}+")
_RULE = re.compile(r"""[\s|:.,'"+=*_~#\\/\[\]-]+""")
# A number as it stands in prose: `39`, `11.9`, `1.2.3`, `9x9` or `**2.**`.
_NUMBER = re.compile(r"[*_-]*(?:\d{1,4}(?:[.-]\d{1,4}){2}|(?:0?[1-9]\d*|0)(?:[.x-]\d+)?)[.*_?-]*")
_DATE = re.compile(r"\d\d?([.-])\d\d?\1(20\d\d)|20\d\d([.-])\d\d?\3\d\d?")
# The pencil marks of one cell are digits in rising order. Solvers put signs or a letter on them to
# show a step, as in `*569`, `569#@`, `A56` or `56-9`, and some move a signed digit to the end.
_CANDIDATES = re.compile(
    r"[^\d.]{0,2}(?=\d)1?2?3?4?5?6?7?8?9?(?:[*#@^+-][1-9]{1,8}){0,4}[^\d.]{0,3}|\*"
)
# Where spaces are the blanks, this maps the width of a box, in characters, to the positions of its
# three cells. In a box wider than 9, each cell has a third of the width.
_PLACES = {3: slice(3), 5: slice(0, 5, 2), 7: slice(1, 7, 2), 9: slice(1, 9, 3)}


class Row(NamedTuple):
    """A line that may be a row of a grid. `grids` decides, from the lines around it."""

    cells: str  # A space is a blank that was left empty.
    fault: str = ""  # The error to report if the line turns out to be a row.
    may_be_prose: bool = False  # It is just as likely a count, a date or an ellipsis.
    # It may be a heading or a note, so it can be dropped if nine rows remain without it.
    is_optional: bool = False
    has_marks: bool = False  # Its blanks are cells that show pencil marks.
    before: bytes = b""  # The words before the cells. `after` has the words after them.
    after: bytes = b""


class NumberedRow(NamedTuple):
    """A row, and where it stands among the lines that `grids` has gathered."""

    line: int
    row: Row
    after_gap: bool  # A blank line came before it.
    rules_above: int  # The number of horizontal rules that were gathered before it.
    drawn: str  # The text of the line, with its spacing.


def simplified(line: bytes) -> str:
    """Returns `line` as text without markup, with ASCII for typographic characters.

    Floats become digits, and blanks such as `nan` become dots, unless the line has other dots.
    """
    text = line.decode(errors="surrogateescape")
    if not line.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TO_ASCII)
    text = _MARKUP.sub("", text.replace("!", "|"))
    if "." in _PROGRAM_CELL.sub("", text):  # Where dots are the blanks, `5.` is two cells.
        return text
    return _PROGRAM_CELL.sub(lambda cell: cell[1] or ".", text)


def parse_row(line: bytes, text: str) -> Row | None:
    """Returns a whole or damaged row, or None for prose. `text` is `simplified(line)`."""
    if cells := _nine_cells(text):
        are_numbers = all(map(_NUMBER.fullmatch, _GROUPS.findall(text)))
        if len(text) == 9:  # A bare row. No count starts with a zero.
            are_numbers = not text.strip(".") or (text.isdigit() and text[0] != "0")
        is_heading = cells in COLUMN_NUMBERS and len(text) > 9
        return Row(cells, may_be_prose=are_numbers, is_optional=is_heading)
    if is_rule(text):
        return _damaged_row(text) if text.count(". ") > 6 and not text.strip(". |") else None
    if _has_unreadable_symbols(text):
        return Row(text, strange_character(text))
    return _pencil_marks(text) or _row_among_words(line, text) or _damaged_row(text)


def is_rule(text: str) -> bool:
    """Returns whether `text` is a horizontal rule, such as `+---+---+---+`."""
    return bool(_RULE.fullmatch(text))


def _nine_cells(text: str) -> str | None:
    """Returns the cells if the text is one whole row."""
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
    """Reads a row of three or nine boxes with spaces for blanks, as in `|5 3  |  7  |     |`."""
    if text[0] != "|" or text[-1] != "|":
        return None
    boxes = [box for box in text.split("|") if box]
    if len(boxes) == 9:
        cells = "".join(box.strip() or " " for box in boxes)
    elif len(boxes) == 3 and len(set(map(len, boxes))) == 1:
        cells = "".join(map(_cells_of_box, boxes))
    else:
        return None
    is_all = cells.replace(" ", "") == "".join(_GROUPS.findall(text))
    return cells if is_all and re.fullmatch(r"[1-9 ]{9}", cells) else None


def _cells_of_box(box: str) -> str:
    """Returns the three cells in the text between two bars, or "" if they cannot be placed."""
    width = len(box)
    if width <= max(_PLACES):
        return box[_PLACES[width]] if width in _PLACES else ""
    thirds = [box[width * third // 3 : width * (third + 1) // 3].strip() for third in range(3)]
    return "" if re.search(r"\d\d", box) else "".join(third or " " for third in thirds)


def _has_unreadable_symbols(text: str) -> bool:
    """Returns whether `text` is a row whose bars or blanks are bytes that are not UTF-8.

    Such a row has many short runs of cells and of symbols. A title has few runs, or long ones.
    """
    if not NOT_UTF8.search(text) or _RUNS.sub("", text).strip(" \t|,;"):
        return False
    runs = _RUNS.findall(text)
    are_short = all(len(run) <= 3 if run.isascii() else len(set(run)) <= 4 for run in runs)
    return len(runs) >= 5 and are_short and any(map(str.isdigit, text))


def _pencil_marks(text: str) -> Row | None:
    """Returns the row if `text` is nine cells of candidates. A lone candidate becomes a digit."""
    groups = _GROUPS.findall(text)
    if len(groups) != 9 or not all(map(_CANDIDATES.fullmatch, groups)):
        return None
    digits = [re.sub(r"\D", "", group) for group in groups]
    if "|" not in text and sum(map(str.isdigit, groups)) < 3:  # Prose such as `r1 r2 r3`.
        return None
    cells = "".join(candidates if len(candidates) == 1 else "." for candidates in digits)
    return Row(cells, is_optional="|" not in text, has_marks=True)


def _row_among_words(line: bytes, text: str) -> Row | None:
    """Returns the row if `line` has nine cells with words before or after them, or else None.

    The words keep the bytes that they have in `line`. If different cells can be read from the line,
    the row has a fault.
    """
    if not _MAY_HOLD_A_ROW.search(text):
        return None
    stops = [note.start() for note in _NOTE_START.finditer(line)]
    readings = {
        cells: Row(cells, is_optional=True, before=line[:start].strip(), after=line[stop:].strip())
        for start in (0, *(words.end() for words in _WORDS_END.finditer(line)))
        for stop in stops
        if stop - start >= 9 and (cells := _nine_cells(simplified(line[start:stop])))
        # Nine digits in a row with a repeat among them are a count, because a row cannot repeat a
        # clue.
        if not (cells in text and cells.isdigit() and _repeats_a_clue(cells))
    }
    if len(readings) > 1:
        return Row(text, SIDE_BY_SIDE)
    return next(iter(readings.values()), None)


def _repeats_a_clue(cells: str) -> bool:
    return any(cells.count(digit) > 1 for digit in "123456789")


def _damaged_row(text: str) -> Row | None:
    """Returns a row with a fault if the text resembles a row, or None for prose."""
    groups = _GROUPS.findall(text)
    cells = "".join(groups)
    strange = _CELLS.sub("", cells)
    has_other_blanks = len(cells) == 9 and len(strange) > 2 and len(set(strange)) == 1
    if not (has_other_blanks or _MISTYPED.fullmatch(cells)) or not re.search(r"[0-9.]", cells):
        return None
    if strange:
        fault = strange_character(strange[0])
    elif len(cells) == 9:
        fault = f"its nine cells are not evenly spaced; {MEND_THE_LINE}"
    else:
        fault = f"it has {len(cells)} cells, and a puzzle has 81, a row 9; {MEND_THE_LINE}"
    singles = sum(len(group) == 1 for group in groups)
    are_numbers = all(_NUMBER.fullmatch(group) or not group.strip("*_x?-") for group in groups)
    return Row(cells, fault, may_be_prose=len(cells) < 4 or (are_numbers and singles < 7))
