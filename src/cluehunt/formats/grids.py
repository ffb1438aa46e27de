"""Puzzles of nine rows.

One line alone cannot be judged: `123456789` may be a row, a count, or the numbers of the columns.
So lines that may be rows are gathered until something else comes, and judged together. A rule is a
line that is only drawn, such as `+---+---+---+`.
"""

import re
from typing import NamedTuple

from cluehunt.formats.damage import count_clues
from cluehunt.formats.findings import DamageError, Findings
from cluehunt.formats.one_line import fills
from cluehunt.formats.rows import COLUMN_NUMBERS, Row
from cluehunt.formats.sheets import place_grids, wrong_height

# So many rows are judged without waiting for more, to bound the memory that they take.
_MOST_ROWS = 9 * 5000
# After more rows and stray lines than this, a blank line ends them without a closer look.
_MOST_ROWS_ACROSS_GAPS = 36
# No unique puzzle has fewer clues, or fewer rows with a clue.
_FEWEST_CLUES, _FEWEST_ROWS = 17, 6
_PENCIL_MARKS = "it has pencil marks, which do not say what the clues are; give those"


class _NumberedRow(NamedTuple):
    """A row, the number of its line, and whether a blank line came before it."""

    line: int
    row: Row
    after_gap: bool
    drawn: str  # The line, with its spaces.


class Grids:
    """Gathers rows, rules and blank lines, and notes the grids that they make in `findings`."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._entries: list[_NumberedRow] = []
        self._rules = self._first_rule = 0
        self._is_sheet = self._after_gap = self._has_read_a_grid = False
        self._logged = 0  # The line of the last puzzle that a solver's log has followed.

    @property
    def has_rows(self) -> bool:
        return bool(self._entries)

    def add_row(self, line: int, row: Row, *, is_sheet: bool = False, drawn: str = "") -> None:
        if self._entries and (is_sheet != self._is_sheet or len(self._entries) == _MOST_ROWS):
            self.close()
        self._entries.append(_NumberedRow(line, row, self._after_gap, drawn))
        self._is_sheet, self._after_gap = is_sheet, False

    def add_rule(self, line: int) -> None:
        self._rules += 1
        self._first_rule = self._first_rule or line

    def expect_later_states(self, line: int) -> None:
        """This line is part of a log, so grids that go on from the last puzzle are no puzzles."""
        self._logged = self._findings.puzzle_before(line)[0]

    def add_gap(self) -> None:
        """A blank line ends nine rows; fewer may go on, as bands and double-spaced rows do."""
        entries = self._entries
        is_short = 0 < len(entries) <= _MOST_ROWS_ACROSS_GAPS
        if is_short and len(_without_numbers(_without_rules(entries))) < 9:
            self._after_gap = True
        else:
            self.close()

    def close(self) -> None:
        """Judge what has been gathered. Rules that belong to no grid are passed over."""
        entries, self._entries = _without_index(self._entries), []
        if entries and self._is_sheet:
            self._read_sheet(entries)
            was_grid = True
        else:
            was_grid = bool(entries) and self._read_drawing(entries)
        if self._rules and not was_grid:
            self._findings.pass_over(self._first_rule, self._rules)
        self._rules = self._first_rule = 0

    def _read_sheet(self, entries: list[_NumberedRow]) -> None:
        if faulty := next((entry for entry in entries if entry.row.fault), None):
            self._findings.refuse(faulty.line, faulty.row.fault)
            return
        if len(entries) % 9 == 1 and entries[0].row.cells.strip() in COLUMN_NUMBERS:
            self._findings.pass_over(entries.pop(0).line)
        try:
            for top, cells in place_grids([entry.row.cells for entry in entries]):
                self._findings.add(entries[top].line, cells.encode())
        except DamageError as error:
            self._findings.refuse(entries[0].line, error)

    def _read_drawing(self, entries: list[_NumberedRow]) -> bool:
        """Read the rows of drawn grids. Returns whether there was a grid, whole or damaged."""
        rows = _without_numbers(_without_rules(entries))
        # Blank lines may lie inside a grid, or else between a damaged one and its neighbour.
        parts = [rows] if len(rows) % 9 == 0 or len(rows) < 9 else _split_at_gaps(rows)
        parts = [part for part in map(_trimmed, parts) if not self._is_prose(part)]
        for part in parts:
            self._read_rows(part)
        read = {entry.line for part in parts for entry in part}
        unread = [entry for entry in entries if entry.line not in read]
        if cause := _unread_grid(unread):
            self._findings.refuse(unread[0].line, cause)
            return True
        for entry in unread:
            if not (parts and _rule_mark(entry.row)):
                self._findings.pass_over(entry.line)
        return bool(parts)

    def _is_prose(self, part: list[_NumberedRow]) -> bool:
        """A few rows among words are prose. So is a lone number, unless it follows grids."""
        if len(part) < 4 and all(entry.row.is_optional for entry in part):
            return True
        if len(part) != 1:
            return False
        row = part[0].row
        return bool(_rule_mark(row)) or (row.may_be_prose and not self._has_read_a_grid)

    def _read_rows(self, part: list[_NumberedRow]) -> None:
        self._has_read_a_grid = True
        if len(part) % 9 and not any(entry.row.fault or entry.row.has_marks for entry in part):
            self._findings.refuse(part[0].line, wrong_height(len(part)))
            return
        height = len(part) if len(part) % 9 else 9
        for top in range(0, len(part), height):
            self._read_grid(part[top : top + height])

    def _read_grid(self, grid: list[_NumberedRow]) -> None:
        if faulty := next((entry for entry in grid if entry.row.fault), None):
            self._findings.refuse(faulty.line, faulty.row.fault)
            return
        line, rows = grid[0].line, [entry.row for entry in grid]
        cells = "".join([row.cells for row in rows]).replace(" ", ".").encode()
        has_marks = any(row.has_marks for row in rows)
        if self._is_later_state(line, cells, has_marks):
            self._findings.pass_over(line, len(grid))
        elif has_marks:
            self._findings.refuse(line, _PENCIL_MARKS)
        else:
            # Words before the first row alone are a title. Before every row, they are labels.
            words = [b"" if rows[1].before else rows[0].before, *(row.after for row in rows)]
            self._findings.add(line, cells, b" ".join(filter(None, words)))

    def _is_later_state(self, line: int, cells: bytes, has_marks: bool) -> bool:
        """Whether the grid shows how far a solver has got with the last puzzle."""
        place, puzzle = self._findings.puzzle_before(line)
        is_in_log = len(cells) == 81 and (has_marks or place == self._logged)
        if not (is_in_log and count_clues(puzzle) >= _FEWEST_CLUES and fills(cells, puzzle)):
            return False
        self._logged = place
        return True


def _without_index(entries: list[_NumberedRow]) -> list[_NumberedRow]:
    """Drop a first column that numbers nine rows, as pandas writes, and the heading above it."""
    kept: list[_NumberedRow] = []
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
    return Row(row.cells[1:]) if re.fullmatch(r"\d[0-9.*_xX -]{9} *", row.cells) else row


def _trimmed(part: list[_NumberedRow]) -> list[_NumberedRow]:
    """Drop stray numbers, and a heading or a note that is one line too many for whole grids."""
    rows = _without_numbers(part)
    if len(rows) > 9 and len(rows) % 9 in (1, 2) and rows[0].row.is_optional:
        rows = rows[1:]
    return rows[:-1] if len(rows) > 9 and len(rows) % 9 == 1 and rows[-1].row.is_optional else rows


def _unread_grid(entries: list[_NumberedRow]) -> str | None:
    """The fault of lines that are each like prose, but together look like a grid."""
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
    is_like_a_grid = len(entries) >= _FEWEST_ROWS and len(clues) >= _FEWEST_CLUES
    if is_like_a_grid and len(clues) == len(in_rows) == len(in_columns):
        return "it looks like a grid with spaces for blanks; write . for them, or draw its boxes"
    return None


def _rule_mark(row: Row) -> str:
    """The character of a row that could as well be a rule, such as `---------`; else nothing."""
    first = row.cells[0]
    return first if first in " *_-xX" and row.cells == first * 9 else ""


def _without_rules(entries: list[_NumberedRow]) -> list[_NumberedRow]:
    """Drop the rules. Nine dashes are an empty row only where other rows have dashes for blanks."""
    marks = [_rule_mark(entry.row) for entry in entries]
    if not any(marks):
        return entries
    rows = [entry.row for entry, mark in zip(entries, marks, strict=True) if not mark]
    if not rows:
        return entries if len(entries) == 9 else []
    blanks = {"", *"".join(row.cells for row in rows if not row.fault)}
    return [entry for entry, mark in zip(entries, marks, strict=True) if mark in blanks]


def _without_numbers(entries: list[_NumberedRow]) -> list[_NumberedRow]:
    """Drop counts and dates above, between and below grids. Inside one, they are damaged rows."""
    rows: list[_NumberedRow] = []
    for entry in entries:
        if len(rows) % 9 or not _is_stray_number(entry.row):
            rows.append(entry)
    while rows and _is_stray_number(rows[-1].row):
        rows.pop()
    return rows


def _is_stray_number(row: Row) -> bool:
    return bool(row.fault) and row.may_be_prose


def _split_at_gaps(entries: list[_NumberedRow]) -> list[list[_NumberedRow]]:
    parts: list[list[_NumberedRow]] = []
    for entry in entries:
        if entry.after_gap or not parts:
            parts.append([])
        parts[-1].append(entry)
    return parts
