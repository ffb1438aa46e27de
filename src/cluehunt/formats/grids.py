"""Puzzles of nine rows.

One line alone cannot be judged: `123456789` may be a row, a count, or the numbers of the columns.
So lines that may be rows are gathered until something else comes, and judged together. A rule is a
line that is only drawn, such as `+---+---+---+`.
"""

from typing import NamedTuple

from cluehunt.formats.findings import DamageError, Findings
from cluehunt.formats.rows import COLUMN_NUMBERS, Row
from cluehunt.formats.sheets import place_grids, wrong_height

# So many rows are judged without waiting for more, to bound the memory that they take.
_MOST_ROWS = 9 * 5000
# After more rows and stray lines than this, a blank line ends them without a closer look.
_MOST_ROWS_ACROSS_GAPS = 36


class _NumberedRow(NamedTuple):
    """A row, the number of its line, and whether a blank line came before it."""

    line: int
    row: Row
    after_gap: bool


class Grids:
    """Gathers rows, rules and blank lines, and notes the grids that they make in `findings`."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._entries: list[_NumberedRow] = []
        self._rules = self._first_rule = 0
        self._is_sheet = self._after_gap = self._has_read_a_grid = False

    @property
    def has_rows(self) -> bool:
        return bool(self._entries)

    def add_row(self, line: int, row: Row, *, is_sheet: bool = False) -> None:
        if self._entries and (is_sheet != self._is_sheet or len(self._entries) == _MOST_ROWS):
            self.close()
        self._entries.append(_NumberedRow(line, row, self._after_gap))
        self._is_sheet, self._after_gap = is_sheet, False

    def add_rule(self, line: int) -> None:
        self._rules += 1
        self._first_rule = self._first_rule or line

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
        entries, self._entries = self._entries, []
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
        if len(entries) % 9 == 1 and entries[0].row.cells.strip() == COLUMN_NUMBERS:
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
        parts = [part for part in map(_without_numbers, parts) if not self._is_prose(part)]
        for part in parts:
            self._read_rows(part)
        read = {entry.line for part in parts for entry in part}
        for entry in entries:
            if entry.line not in read and not (parts and _rule_mark(entry.row)):
                self._findings.pass_over(entry.line)
        return bool(parts)

    def _is_prose(self, part: list[_NumberedRow]) -> bool:
        """A lone number of nine digits is a count, unless it follows grids."""
        if len(part) != 1:
            return not part
        row = part[0].row
        return bool(_rule_mark(row)) or (row.may_be_prose and not self._has_read_a_grid)

    def _read_rows(self, part: list[_NumberedRow]) -> None:
        self._has_read_a_grid = True
        if len(part) % 9 == 1 and len(part) > 1 and part[0].row.may_number_columns:
            part = part[1:]
        if len(part) % 9 and not any(entry.row.fault for entry in part):
            self._findings.refuse(part[0].line, wrong_height(len(part)))
            return
        height = len(part) if len(part) % 9 else 9
        for top in range(0, len(part), height):
            grid = part[top : top + height]
            if faulty := next((entry for entry in grid if entry.row.fault), None):
                self._findings.refuse(faulty.line, faulty.row.fault)
                continue
            cells = "".join([entry.row.cells for entry in grid]).replace(" ", ".")
            tag = b" ".join([entry.row.remark for entry in grid if entry.row.remark])
            self._findings.add(grid[0].line, cells.encode(), tag)


def _rule_mark(row: Row) -> str:
    """The character of a row that could as well be a rule, such as `---------`; else nothing."""
    first = row.cells[0]
    return first if first in " *_-" and row.cells == first * 9 else ""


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
