"""Text, which may mix every form: decides what each line is, and hands it to its format."""

import codecs
import re

import numpy as np

from cluehunt.formats import plain_lines
from cluehunt.formats.columns import Header, parse_header
from cluehunt.formats.damage import refuse_damage, refuse_other_encoding, wrong_length
from cluehunt.formats.findings import DamageError, Findings
from cluehunt.formats.grids import Grids
from cluehunt.formats.one_line import parse_line, parse_spaced
from cluehunt.formats.rows import is_rule, parse_row, simplified
from cluehunt.formats.sheets import parse_fields

# `#12`, a separator and a puzzle is a numbered puzzle, not a comment.
_COMMENT = re.compile(rb"\s*(?://|#(?!\d{1,15}[.):]?[\s,;:|]+(?:- +)?[0-9.*_-]{40}))")
# An .sdk file may go on, after the puzzle, with how far its player got.
_PROGRESS = re.compile(rb"\[(?:State|PencilMarks|Colou?rs)\]", re.IGNORECASE)
_WIDEST_ROW = 400
_WIDEST_SPACED = 1000


class TextParser:
    def __init__(self, findings: Findings, *, tags: bool) -> None:
        self._findings = findings
        self._tags = tags
        self._grids = Grids(findings)
        self._header: Header | None = None
        self._in_progress = False
        self._last_dots: tuple[int, int] | None = None  # The line, and how many.

    def feed(self, first: int, block: bytes) -> None:
        if block.isspace() and b"\t" not in block:
            self._blank()
            return
        found, starts, ends, is_plain = plain_lines.scan(first, block, tags=self._tags)
        self._findings.add_bulk(found)
        # Of several empty or plain lines, only the first can end a grid.
        alike = np.zeros(len(ends), np.bool_)
        is_empty = starts == ends
        alike[1:] = (is_plain[1:] | is_empty[1:]) & is_plain[:-1] | is_empty[1:] & is_empty[:-1]
        for index in map(int, np.flatnonzero(~alike)):
            if is_plain[index]:
                self._end_rows()
            else:
                self.read_line(first + index, block[starts[index] : ends[index]])

    def finish(self) -> None:
        # Elsewhere, dots are a rule. At the end, they are the start of a puzzle that was cut off.
        if self._last_dots:
            number, dots = self._last_dots
            self._findings.refuse(number, wrong_length(dots))
        self._end_rows()

    def read_line(self, number: int, line: bytes) -> None:
        line = line.removeprefix(codecs.BOM_UTF8)
        if not line or _COMMENT.match(line):
            self._blank()
            return
        try:
            if not self._read_puzzle(number, line):
                self._read_other(number, line)
        except DamageError as error:
            self._end_rows()
            self._findings.refuse(number, error)

    def _read_puzzle(self, number: int, line: bytes) -> bool:
        if len(line) < 81 or not (puzzle := parse_line(line, self._header)):
            return False
        self._end_rows()
        self._findings.add(number, puzzle.cells, puzzle.tag)
        self._findings.second_puzzles += puzzle.has_second_puzzle
        return True

    def _read_other(self, number: int, line: bytes) -> None:
        line = line.rstrip(b" ")
        is_short = len(line) <= _WIDEST_SPACED
        text = simplified(line) if is_short else line.decode(errors="surrogateescape")
        if 81 <= len(text) <= _WIDEST_SPACED and (cells := parse_spaced(text)):
            self._end_rows()
            self._findings.add(number, cells)
            return
        if not line.isascii():
            refuse_other_encoding(text)
        refuse_damage(line.strip())
        if not line.isascii():
            refuse_damage(text.encode(errors="surrogateescape"))
        is_stub = len(line) > 3 and not line.strip(b".") and not self._grids.has_rows
        self._last_dots = (number, len(line)) if is_stub else None
        if not self._read_row(number, line, text):
            self._end_rows()
            self._findings.pass_over(number)
            self._header = parse_header(line) or self._header
            self._in_progress = bool(_PROGRESS.fullmatch(line.strip()))

    def _read_row(self, number: int, line: bytes, text: str) -> bool:
        """Whether the line can be part of a grid."""
        is_narrow = len(text) <= _WIDEST_ROW
        if is_narrow and (row := parse_fields(text)):
            self._grids.add_row(number, row, is_sheet=True)
        elif not text.replace(",", "").replace(";", "").replace('""', "").strip():
            self._blank()
        elif is_narrow and (row := parse_row(line, text)):
            if self._in_progress:
                self._findings.pass_over(number)
            else:
                self._grids.add_row(number, row)
        elif is_rule(text):
            self._grids.add_rule(number)
        else:
            return False
        return True

    def _blank(self) -> None:
        self._grids.add_gap()
        self._in_progress = False
        self._last_dots = None

    def _end_rows(self) -> None:
        self._grids.close()
        self._in_progress = False
        self._last_dots = None
