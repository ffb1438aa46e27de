"""Reads puzzles that are written as nine rows, as in `.sdk` and `.ss` files.

One line alone cannot be judged: `123456789` may be a row, a count, or the numbers of the columns.
So lines that may be rows are gathered, and judged together when a blank line, other text or the end
of the input follows them. A grid from a pipe is not read before then. A blank line does not end
fewer than nine rows, so bands may be set apart, and rows double-spaced.

A rule is a horizontal line such as `+---+---+---+`. Rules, column numbers and the index column of a
pandas frame are dropped. Words before the first row and notes after any row become the tag. These
are refused: a number of rows that is not a multiple of nine, spaces for blanks with no boxes round
them, and one cell a line. `rows` lists the forms that a single row may take.
"""

import re
from itertools import pairwise

from cluehunt.formats.damage import FEWEST_CLUES, FEWEST_ROWS
from cluehunt.formats.findings import DamageError, Findings
from cluehunt.formats.frames import padding_lines
from cluehunt.formats.games import Games, Sighting
from cluehunt.formats.rows import COLUMN_NUMBERS, NumberedRow, Row
from cluehunt.formats.sheets import place_grids, wrong_height

# Once this many rows have been gathered, they are judged at once, to bound their memory.
_MOST_ROWS = 27 * 2000
# Once more lines than this have been gathered, a blank line always ends them, and the real rows
# among them are not counted.
_MOST_ROWS_ACROSS_GAPS = 36


class Grids:
    """Gathers rows, rules and blank lines, and hands the grids that they make to `games`."""

    def __init__(self, findings: Findings, games: Games) -> None:
        self._games = games
        self._findings = findings
        self._entries: list[NumberedRow] = []
        self._rules = self._first_rule = 0
        self._is_sheet = self._after_gap = self._has_read_a_grid = False

    @property
    def has_rows(self) -> bool:
        return bool(self._entries)

    def add_row(self, line: int, row: Row, *, is_sheet: bool = False, drawn: str = "") -> None:
        """Gathers `row`, from line number `line`.

        `is_sheet` says that the row came from a spreadsheet's fields. Otherwise `drawn` is its
        text.
        """
        if self._entries and (is_sheet != self._is_sheet or len(self._entries) == _MOST_ROWS):
            self.close()
        self._entries.append(NumberedRow(line, row, self._after_gap, self._rules, drawn))
        self._is_sheet, self._after_gap = is_sheet, False

    def add_rule(self, line: int) -> None:
        self._rules += 1
        self._first_rule = self._first_rule or line

    def add_gap(self) -> None:
        """Takes a blank line, which ends the grid unless fewer than nine rows have been gathered.

        A grid may have blank lines between its bands, or between all its rows.
        """
        entries = self._entries
        is_short = 0 < len(entries) <= _MOST_ROWS_ACROSS_GAPS
        if is_short and len(_without_numbers(_without_rules(entries))) < 9:
            self._after_gap = True
        else:
            self.close()

    def close(self) -> None:
        """Reads the gathered rows as grids. Rules that belong to no grid are passed over."""
        entries, self._entries = _without_index(self._entries), []
        if entries and self._is_sheet:
            self._read_sheet(entries)
            was_grid = True
        else:
            was_grid = bool(entries) and self._read_drawing(entries)
        if self._rules and not was_grid:
            self._findings.pass_over(self._first_rule, self._rules)
        self._rules = self._first_rule = 0

    def _read_sheet(self, entries: list[NumberedRow]) -> None:
        if faulty := next((entry for entry in entries if entry.row.fault), None):
            self._games.refuse(faulty.line, faulty.row.fault)
            return
        # Drop a heading of column numbers that is wider than the row below it. That row has had its
        # index column removed, whereas the heading still has an empty field there.
        headings = {
            above.line
            for above, below in pairwise(entries)
            if above.row.cells.strip() in COLUMN_NUMBERS
            and len(below.row.cells) == 9 < len(above.row.cells)
        }
        entries = [entry for entry in entries if entry.line not in headings]
        if len(entries) % 9 == 1 and entries[0].row.cells.strip() in COLUMN_NUMBERS:
            self._findings.pass_over(entries.pop(0).line)
        try:
            for top, cells in place_grids([entry.row.cells for entry in entries]):
                self._games.add(Sighting(entries[top].line, cells.encode(), is_drawn=True))
        except DamageError as error:
            self._games.refuse(entries[0].line, error)

    def _read_drawing(self, entries: list[NumberedRow]) -> bool:
        """Reads the rows of drawn grids, and returns whether there was a grid, whole or damaged."""
        try:
            padding = padding_lines(entries)
        except DamageError as error:
            self._games.refuse(entries[0].line, error)
            return True
        entries = [entry for entry in entries if entry.line not in padding]
        rows = _without_numbers(_without_rules(entries))
        # Blank lines may lie inside a grid, so they are ignored if the rows make whole grids.
        # Otherwise the rows are split at them, to keep a damaged grid apart from its neighbours.
        parts = [rows] if len(rows) % 9 == 0 or len(rows) < 9 else _split_at_gaps(rows)
        parts = [part for part in map(_trimmed, parts) if not self._is_prose(part)]
        for part in parts:
            self._read_rows(part)
        read = {entry.line for part in parts for entry in part}
        unread = [entry for entry in entries if entry.line not in read]
        if cause := _unread_grid(unread):
            self._games.refuse(unread[0].line, cause)
            return True
        for entry in unread:
            if not (parts and _rule_mark(entry.row)):
                self._findings.pass_over(entry.line)
        return bool(parts)

    def _is_prose(self, part: list[NumberedRow]) -> bool:
        """Returns whether the lines in `part` only look like rows, and should be passed over.

        That holds for up to three rows that may each be a heading or a note, and for a lone rule.
        It also holds for a lone number, except after a grid in a text that is not a log. There the
        number is refused as a damaged grid.
        """
        if len(part) < 4 and all(entry.row.is_optional for entry in part):
            return True
        if len(part) != 1:
            return False
        row = part[0].row
        follows_grids = self._has_read_a_grid and not self._games.is_log
        return bool(_rule_mark(row)) or (row.may_be_prose and not follows_grids)

    def _read_rows(self, part: list[NumberedRow]) -> None:
        self._has_read_a_grid = True
        if len(part) % 9 and not any(entry.row.fault or entry.row.has_marks for entry in part):
            self._games.refuse(part[0].line, wrong_height(len(part)))
            return
        height = len(part) if len(part) % 9 else 9
        for top in range(0, len(part), height):
            self._read_grid(part[top : top + height])

    def _read_grid(self, grid: list[NumberedRow]) -> None:
        if faulty := next((entry for entry in grid if entry.row.fault), None):
            self._games.refuse(faulty.line, faulty.row.fault)
            return
        line, rows = grid[0].line, [entry.row for entry in grid]
        cells = "".join([row.cells for row in rows]).replace(" ", ".").encode()
        if any(row.has_marks for row in rows):
            self._games.add_pencil_marks(line, cells, len(grid))
        else:
            # Words before the first row are a title, and go into the tag. But if the second row has
            # words before it too, they are row labels, and are dropped.
            words = [b"" if rows[1].before else rows[0].before, *(row.after for row in rows)]
            self._games.add(Sighting(line, cells, b" ".join(filter(None, words)), is_drawn=True))


def _without_index(entries: list[NumberedRow]) -> list[NumberedRow]:
    """Drops a first column that numbers nine rows, as pandas writes, and the heading above it."""
    kept: list[NumberedRow] = []
    for entry in entries:
        kept.append(entry)
        rows = [one.row.cells for one in kept[-9:]] if len(entry.row.cells) > 9 else []
        if "".join(cells[0] for cells in rows if len(cells) > 9) not in COLUMN_NUMBERS:
            continue
        has_heading = len(kept) > 9 and kept[-10].row.cells.strip() in COLUMN_NUMBERS
        if has_heading or any(cells[9:].strip() for cells in rows):
            start = -10 if has_heading else -9
            kept[start:] = [one._replace(row=_tail(one.row)) for one in kept[-9:]]
    return kept


def _tail(row: Row) -> Row:
    """Returns `row` without its first cell if that is an index before nine cells."""
    return Row(row.cells[1:]) if re.fullmatch(r"\d[0-9.*_xX -]{9} *", row.cells) else row


def _trimmed(part: list[NumberedRow]) -> list[NumberedRow]:
    """Drops stray numbers, and a heading or a note that is one line too many for whole grids."""
    rows = _without_numbers(part)
    if len(rows) > 9 and len(rows) % 9 in (1, 2) and rows[0].row.is_optional:
        rows = rows[1:]
    return rows[:-1] if len(rows) > 9 and len(rows) % 9 == 1 and rows[-1].row.is_optional else rows


def _unread_grid(entries: list[NumberedRow]) -> str | None:
    """Returns an error message if lines that each look like prose together look like a grid.

    That is a grid with one cell a line, or one with spaces for blanks and no boxes. The second is
    recognised by having enough digits, none of which repeats in a line or a column of the text.
    """
    singles = [entry.row.cells for entry in entries if len(entry.row.cells) == 1]
    if len(singles) >= 81 and {"0", "."}.intersection(singles):
        return "it has one cell a line; write 81 cells on a line, or nine rows of nine"
    clues = [
        (digit, row, column)
        for row, entry in enumerate(entries)
        for column, digit in enumerate(entry.drawn)
        if digit.isdigit()
    ]
    in_rows, in_columns = ({(clue[0], clue[side]) for clue in clues} for side in (1, 2))
    is_like_a_grid = len(entries) >= FEWEST_ROWS and len(clues) >= FEWEST_CLUES
    if is_like_a_grid and len(clues) == len(in_rows) == len(in_columns):
        return "it looks like a grid with spaces for blanks; write . for them, or draw its boxes"
    return None


def _rule_mark(row: Row) -> str:
    """Returns the repeated character of a row that may be a rule, as `---------` may, or ""."""
    first = row.cells[0]
    return first if first in " *_-xX" and row.cells == first * 9 else ""


def _without_rules(entries: list[NumberedRow]) -> list[NumberedRow]:
    """Drops the rows that are really rules.

    Nine dashes count as an empty row only if other rows use dashes for blanks, and likewise for the
    other characters of `_rule_mark`.
    """
    marks = [_rule_mark(entry.row) for entry in entries]
    if not any(marks):
        return entries
    rows = [entry.row for entry, mark in zip(entries, marks, strict=True) if not mark]
    if not rows:
        return entries if len(entries) == 9 else []
    blanks = {"", *"".join(row.cells for row in rows if not row.fault)}
    return [entry for entry, mark in zip(entries, marks, strict=True) if mark in blanks]


def _without_numbers(entries: list[NumberedRow]) -> list[NumberedRow]:
    """Drops counts and dates that stand above, between or below grids.

    A number inside a grid is kept, so that it is reported as a damaged row.
    """
    rows: list[NumberedRow] = []
    for entry in entries:
        if len(rows) % 9 or not _is_stray_number(entry.row):
            rows.append(entry)
    while rows and _is_stray_number(rows[-1].row):
        rows.pop()
    return rows


def _is_stray_number(row: Row) -> bool:
    return bool(row.fault) and row.may_be_prose


def _split_at_gaps(entries: list[NumberedRow]) -> list[list[NumberedRow]]:
    parts: list[list[NumberedRow]] = []
    for entry in entries:
        if entry.after_gap or not parts:
            parts.append([])
        parts[-1].append(entry)
    return parts
