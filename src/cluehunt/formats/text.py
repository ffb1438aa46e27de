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
_SAVED_STATE = re.compile(rb"\[(?:State|PencilMarks|Colou?rs)\]", re.IGNORECASE)
_WIDEST_ROW = 400
_WIDEST_SPACED_PUZZLE = 1000


class TextParser:
    """Takes the blocks of one text in order, and notes what they hold in `findings`."""

    def __init__(self, findings: Findings, *, tags: bool) -> None:
        self._findings = findings
        self._tags = tags
        self._grids = Grids(findings)
        self._header: Header | None = None
        self._in_saved_state = False
        # If the last line was nothing but dots: its number, and how many there were.
        self._trailing_dots: tuple[int, int] | None = None

    def feed(self, first: int, block: bytes) -> None:
        """Read a block of whole lines, the first of which has the number `first`."""
        if block.isspace() and b"\t" not in block:
            self._read_blank()
            return
        found, starts, ends, is_plain = plain_lines.scan(first, block, tags=self._tags)
        self._findings.add_plain_lines(found)
        # A plain or an empty line still matters here, because it may end a grid above it. But of
        # several in a row only the first can, so the others are skipped.
        skipped = np.zeros(len(ends), np.bool_)
        is_empty = starts == ends
        skipped[1:] = (is_plain[1:] | is_empty[1:]) & is_plain[:-1] | is_empty[1:] & is_empty[:-1]
        for index in map(int, np.flatnonzero(~skipped)):
            if is_plain[index]:
                self._end_grid()
            else:
                self.read_line(first + index, block[starts[index] : ends[index]])

    def finish(self) -> None:
        # Elsewhere, dots are a rule. At the end, they are the start of a puzzle that was cut off.
        if self._trailing_dots:
            number, dots = self._trailing_dots
            self._findings.refuse(number, wrong_length(dots))
        self._end_grid()

    def read_line(self, number: int, line: bytes) -> None:
        """Read any one line, without the fast path."""
        line = line.removeprefix(codecs.BOM_UTF8)  # Files that were joined keep their marks.
        if not line or _COMMENT.match(line):
            self._read_blank()
            return
        try:
            if not self._read_puzzle(number, line):
                self._read_other(number, line)
        except DamageError as error:
            self._end_grid()
            self._findings.refuse(number, error)

    def _read_puzzle(self, number: int, line: bytes) -> bool:
        """Whether the line holds a puzzle as 81 cells in a row."""
        if len(line) < 81 or not (puzzle := parse_line(line, self._header)):
            return False
        self._end_grid()
        self._findings.add(number, puzzle.cells, puzzle.tag)
        self._findings.lines_with_several += puzzle.has_second_puzzle
        return True

    def _read_other(self, number: int, line: bytes) -> None:
        """Read a line as spaced cells, damage, a part of a grid or prose, in that order."""
        line = line.rstrip(b" ")
        is_short = len(line) <= _WIDEST_SPACED_PUZZLE
        text = simplified(line) if is_short else line.decode(errors="surrogateescape")
        if 81 <= len(text) <= _WIDEST_SPACED_PUZZLE and (cells := parse_spaced(text)):
            self._end_grid()
            self._findings.add(number, cells)
            return
        if not line.isascii():
            refuse_other_encoding(text)
        refuse_damage(line.strip())
        if not line.isascii():  # The damage may show only once typographic characters are ASCII.
            refuse_damage(text.encode(errors="surrogateescape"))
        may_be_cut_off = len(line) > 3 and not line.strip(b".") and not self._grids.has_rows
        self._trailing_dots = (number, len(line)) if may_be_cut_off else None
        if not self._read_row(number, line, text):
            self._end_grid()
            self._findings.pass_over(number)
            self._header = parse_header(line) or self._header
            self._in_saved_state = bool(_SAVED_STATE.fullmatch(line.strip()))

    def _read_row(self, number: int, line: bytes, text: str) -> bool:
        """Whether the line can be part of a grid."""
        is_narrow = len(text) <= _WIDEST_ROW
        if is_narrow and (row := parse_fields(text)):
            self._grids.add_row(number, row, is_sheet=True)
        elif not text.replace(",", "").replace(";", "").replace('""', "").strip():
            self._read_blank()  # This is how a spreadsheet saves an empty row.
        elif is_narrow and (row := parse_row(line, text)):
            if self._in_saved_state:
                self._findings.pass_over(number)
            else:
                self._grids.add_row(number, row)
        elif is_rule(text):
            self._grids.add_rule(number)
        else:
            return False
        return True

    def _read_blank(self) -> None:
        self._grids.add_gap()
        self._in_saved_state = False
        self._trailing_dots = None

    def _end_grid(self) -> None:
        self._grids.close()
        self._in_saved_state = False
        self._trailing_dots = None
