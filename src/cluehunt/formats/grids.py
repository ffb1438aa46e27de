"""Puzzles of nine rows. Rows are gathered until something else comes, and judged together."""

from typing import NamedTuple

from cluehunt.formats.findings import DamageError, Findings
from cluehunt.formats.rows import COLUMN_NUMBERS, Row
from cluehunt.formats.sheets import place_grids, wrong_height

_MOST_ROWS = 9 * 5000


class _Entry(NamedTuple):
    line: int
    row: Row
    after_gap: bool


class Grids:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._entries: list[_Entry] = []
        self._rules = self._first_rule = 0
        self._is_sheet = self._after_gap = self._any_read = False

    @property
    def has_rows(self) -> bool:
        return bool(self._entries)

    def add_row(self, line: int, row: Row, *, is_sheet: bool = False) -> None:
        if self._entries and (is_sheet != self._is_sheet or len(self._entries) == _MOST_ROWS):
            self.close()
        self._entries.append(_Entry(line, row, self._after_gap))
        self._is_sheet, self._after_gap = is_sheet, False

    def add_rule(self, line: int) -> None:
        self._rules += 1
        self._first_rule = self._first_rule or line

    def add_gap(self) -> None:
        """A blank line ends nine rows; fewer may go on, as bands and double-spaced rows do."""
        entries = self._entries
        if not entries or len(entries) > 36 or len(_trimmed(_without_rules(entries))) >= 9:
            self.close()
        else:
            self._after_gap = True

    def close(self) -> None:
        entries, self._entries = self._entries, []
        if entries and self._is_sheet:
            drawn = self._read_sheet(entries)
        else:
            drawn = bool(entries) and self._read_drawing(entries)
        if self._rules and not drawn:
            self._findings.pass_over(self._first_rule, self._rules)
        self._rules = self._first_rule = 0

    def _read_sheet(self, entries: list[_Entry]) -> bool:
        if faulty := next((entry for entry in entries if entry.row.fault), None):
            self._findings.refuse(faulty.line, faulty.row.fault)
            return True
        if len(entries) % 9 == 1 and entries[0].row.cells.strip() == COLUMN_NUMBERS:
            self._findings.pass_over(entries.pop(0).line)
        try:
            for top, cells in place_grids([entry.row.cells for entry in entries]):
                self._findings.add(entries[top].line, cells.encode())
        except DamageError as error:
            self._findings.refuse(entries[0].line, error)
        return True

    def _read_drawing(self, entries: list[_Entry]) -> bool:
        """Whether there was a grid, whole or damaged."""
        rows = _trimmed(_without_rules(entries))
        # Blank lines may lie inside a grid, or else between a damaged one and its neighbour.
        parts = [rows] if len(rows) % 9 == 0 or len(rows) < 9 else _split_at_gaps(rows)
        parts = [part for part in map(_trimmed, parts) if not self._is_prose(part)]
        for part in parts:
            self._read_rows(part)
        read = {entry.line for part in parts for entry in part}
        for entry in entries:
            if entry.line not in read and not (parts and _sole_blank(entry.row)):
                self._findings.pass_over(entry.line)
        return bool(parts)

    def _is_prose(self, part: list[_Entry]) -> bool:
        """A lone number of nine digits is a count, unless it follows grids."""
        if len(part) != 1:
            return not part
        row = part[0].row
        return bool(_sole_blank(row)) or (row.may_be_prose and not self._any_read)

    def _read_rows(self, part: list[_Entry]) -> None:
        self._any_read = True
        if len(part) % 9 == 1 and len(part) > 1 and part[0].row.is_ruler:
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


def _sole_blank(row: Row) -> str:
    """The one character of a row that could as well be a rule or a spacer."""
    first = row.cells[0]
    return first if first in " *_-" and row.cells == first * 9 else ""


def _without_rules(entries: list[_Entry]) -> list[_Entry]:
    """Nine dashes are an empty row only where other rows have dashes for blanks."""
    marks = [_sole_blank(entry.row) for entry in entries]
    if not any(marks):
        return entries
    rows = [entry.row for entry, mark in zip(entries, marks, strict=True) if not mark]
    if not rows:
        return entries if len(entries) == 9 else []
    blanks = {"", *"".join(row.cells for row in rows if not row.fault)}
    return [entry for entry, mark in zip(entries, marks, strict=True) if mark in blanks]


def _trimmed(entries: list[_Entry]) -> list[_Entry]:
    """Counts and dates above, between and below grids are not their damaged rows."""
    rows: list[_Entry] = []
    for entry in entries:
        if len(rows) % 9 or not _is_number(entry.row):
            rows.append(entry)
    while rows and _is_number(rows[-1].row):
        rows.pop()
    return rows


def _is_number(row: Row) -> bool:
    return bool(row.fault) and row.may_be_prose


def _split_at_gaps(entries: list[_Entry]) -> list[list[_Entry]]:
    parts: list[list[_Entry]] = []
    for entry in entries:
        if entry.after_gap or not parts:
            parts.append([])
        parts[-1].append(entry)
    return parts
