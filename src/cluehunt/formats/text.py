"""Parses text that may mix formats, by passing each line to the parser for its format.

A clue is a digit from 1 to 9. A blank is `.`, `0`, `*`, `_` or `-`. It may also be `x` or `X`, if
the puzzle has no other blank. Where cells are separated, `-1`, `null`, `None` and `nan` are blanks
too. A comment is a line that starts with `#` or `//`, but `#12` followed by a puzzle is a numbered
puzzle. A line that is neither a puzzle, nor a part of one, nor a damaged one is prose, and is
passed over.

A line may have 1 MB, unless it is JSON. One JSON value may have a sixteenth of the memory limit,
but at least 4 MB and at most 256 MB.
"""

import codecs
import re

import numpy as np

from cluehunt.formats import plain_lines
from cluehunt.formats.columns import Header, parse_header
from cluehunt.formats.compression import StreamError
from cluehunt.formats.damage import LONG_RUN, is_list_of_numbers, refuse_damage, wrong_length
from cluehunt.formats.findings import DamageError, Findings
from cluehunt.formats.frames import Frame, ruled_runs
from cluehunt.formats.games import Games, Sighting
from cluehunt.formats.grids import Grids
from cluehunt.formats.json_values import JsonValues, may_hold_json, starts_json
from cluehunt.formats.one_line import parse_line, parse_spaced
from cluehunt.formats.pattern_marks import hashes_as_marks
from cluehunt.formats.programs import Sections
from cluehunt.formats.rows import COLUMN_NUMBERS, is_rule, parse_row, simplified
from cluehunt.formats.sheets import is_index_header, parse_fields
from cluehunt.formats.streams import LONGEST_LINE

# `#12`, a separator and a puzzle is a numbered puzzle, not a comment.
_COMMENT = re.compile(rb"\s*(?://|#(?!\d{1,15}[.):]?[\s,;:|]+(?:- +)?[0-9.*_-]{40}))")
# Matches what follows the first puzzle on a line that `cluster` printed for a link: the second
# puzzle, and the kind of link.
_REST_OF_LINK = re.compile(rb"([.1-9]{81})\t(?:minus:\d+|twins|swaps|pattern|solution)\t")
_WIDEST_ROW = 400  # A line with more characters is never a row of a grid.
_WIDEST_SPACED_PUZZLE = 2500  # In characters. NumPy saves each of the 81 cells as 25.
_LEAST_JSON_BYTES, _MOST_JSON_BYTES = 4 << 20, 256 << 20


class TextParser:
    """Takes the blocks of one text in order, and records what they hold in `findings`.

    `memory` is the memory limit in bytes. If the parser cannot go on, it raises `StreamError`, and
    the attribute `line` has the number of the line at which it stopped.
    """

    def __init__(self, findings: Findings, memory: int) -> None:
        self.line = 0
        self._findings = findings
        self._games = Games(findings)
        self._grids = Grids(findings, self._games)
        self._frame, self._sections = Frame(), Sections()
        # Once it is decoded, JSON takes up to 16 times its size.
        most_json = min(max(memory // 16, _LEAST_JSON_BYTES), _MOST_JSON_BYTES)
        self._json = JsonValues(findings, most_json, self._read_text, self._end_game)
        self._long_line = bytearray()
        self._header: Header | None = None
        self._has_index = False  # Whether the first field of a sheet's rows is pandas's index.
        # If the last line was nothing but dots: its number, and how many there were.
        self._trailing_dots: tuple[int, int] | None = None

    def feed(self, first: int, block: bytes) -> None:
        """Reads a block whose first line has the number `first`."""
        self.line = first
        if self._long_line or not block.endswith(b"\n"):
            self._feed_long_line(first, block)
        elif self._json.is_open or may_hold_json(block):
            self._feed_each_line(first, block)
        elif block.isspace() and b"\t" not in block:
            self._read_blank()
        else:
            self._feed_plain_lines(first, block)

    def finish(self) -> None:
        """Reads whatever is still open at the end of the text: a JSON value, a grid or a game."""
        self._json.close()
        # A line of dots is usually a horizontal rule. As the last line of the text, it is taken for
        # the start of a puzzle that was cut off.
        if self._trailing_dots:
            number, dots = self._trailing_dots
            self._games.refuse(number, wrong_length(dots))
        self._end_game()

    def _feed_long_line(self, number: int, block: bytes) -> None:
        """Gathers a line that comes in several blocks. Raises `StreamError` unless it is JSON."""
        self._long_line += block
        if not (self._json.is_open or starts_json(self._long_line)):
            limit = f"{LONGEST_LINE >> 20} MB"
            raise StreamError(f"the line is longer than {limit}; is this the right file?")
        self._json.check_size(len(self._long_line))
        if block.endswith(b"\n"):
            lines, self._long_line = bytes(self._long_line), bytearray()
            self._feed_each_line(number, lines)

    def _feed_each_line(self, first: int, block: bytes) -> None:
        for self.line, line in enumerate(block.split(b"\n")[:-1], first):
            self._read_line(self.line, line)

    def _feed_plain_lines(self, first: int, block: bytes) -> None:
        """Reads plain lines in bulk, by the fast path, and the other lines one at a time."""
        found, starts, ends, is_plain = plain_lines.scan(first, block, tags=self._findings.tags)
        self._findings.add_plain_lines(found)
        # The loop must still visit a plain or an empty line, because it may end a grid above it.
        # But only the first of several in a row can do that, so the rest are skipped.
        skipped = np.zeros(len(ends), np.bool_)
        is_empty = starts == ends
        skipped[1:] = (is_plain[1:] | is_empty[1:]) & is_plain[:-1] | is_empty[1:] & is_empty[:-1]
        for index in map(int, np.flatnonzero(~skipped)):
            if not is_plain[index]:
                self._read_line(first + index, block[starts[index] : ends[index]])
                continue
            self._end_grid()
            if self._games.is_watching:
                place = int(found.lines.searchsorted(first + index))
                if self._games.must_judge(*found.line_and_cells(place)):
                    # The line may be a log's repeat, so the rest of the block is read slowly.
                    self._findings.add_plain_lines(found.select(np.arange(place)))
                    self._feed_each_line(first + index, block[starts[index] :])
                    return
                self._games.end()

    def _read_line(self, number: int, line: bytes) -> None:
        line = line.removeprefix(codecs.BOM_UTF8)  # Concatenated files keep their BOMs.
        if self._json.is_open or starts_json(line):
            self._json.add(number, line)
        else:
            self._read_text(number, line)

    def _read_text(self, number: int, line: bytes) -> None:
        line = hashes_as_marks(line) if self._findings.marks else line
        try:
            if not line or _COMMENT.match(line):
                self._read_blank()
            elif self._sections.holds(number, line):
                self._findings.pass_over(number)
            elif not self._read_puzzle(number, line):
                self._read_other(number, line)
        except DamageError as error:
            self._end_grid()
            self._games.refuse(number, error)

    def _read_puzzle(self, number: int, line: bytes) -> bool:
        """Reads a puzzle of 81 cells in a row, and returns whether there was one."""
        if not (puzzle := parse_line(line, self._header)):
            return False
        self._end_grid()
        if self._findings.links and (link := _REST_OF_LINK.match(puzzle.tag)):
            self._games.end()
            for end in (puzzle.cells, link[1]):
                self._findings.add(number, end)
        else:
            self._games.add(Sighting(number, puzzle.cells, puzzle.tag, line))
            self._findings.lines_with_several += puzzle.has_second_puzzle
        return True

    def _read_other(self, number: int, line: bytes) -> None:
        """Reads a line that has no 81 cells in a row.

        It tries, in this order: 81 spaced cells, a damaged puzzle, a part of a grid, and prose.
        """
        line = line.rstrip(b" ")
        is_short = len(line) <= _WIDEST_SPACED_PUZZLE
        text = simplified(line) if is_short else line.decode(errors="surrogateescape")
        if 81 <= len(text) <= _WIDEST_SPACED_PUZZLE and (cells := parse_spaced(text)):
            self._end_grid()
            self._games.add(Sighting(number, cells))
            return
        is_progress_bar = self._games.is_log and len(line) >= LONG_RUN and not line.strip(b".")
        if is_progress_bar or is_list_of_numbers(line):
            self._read_prose(number, line, text)
            return
        refuse_damage(line.strip())
        # The damage may show only once typographic characters are ASCII, and `null` is a blank.
        if (plain := text.encode(errors="surrogateescape")) != line:
            refuse_damage(plain)
        may_be_cut_off = len(line) > 3 and not line.strip(b".") and not self._grids.has_rows
        self._trailing_dots = (number, len(line)) if may_be_cut_off else None
        if not self._read_row(number, line, text):
            self._read_prose(number, line, text)
        self._has_index |= is_index_header(text)

    def _read_prose(self, number: int, line: bytes, text: str) -> None:
        self._end_grid()
        self._games.add_prose(number, line)
        self._header = parse_header(text) or self._header

    def _read_row(self, number: int, line: bytes, text: str) -> bool:
        """Passes a row, a rule or an empty line to `_grids`. Returns False for any other line."""
        is_narrow = len(text) <= _WIDEST_ROW
        if is_narrow and (row := parse_fields(text, has_index=self._has_index)):
            self._grids.add_row(number, row, is_sheet=True)
        elif not text.replace(",", "").replace(";", "").replace('""', "").strip():
            self._read_blank()  # This is how a spreadsheet saves an empty row.
        else:
            return is_narrow and self._read_drawing(number, line, text)
        return True

    def _read_drawing(self, number: int, line: bytes, text: str) -> bool:
        """Passes a drawn row or a rule to `_grids`, and returns whether the line was either."""
        row, framed = parse_row(line, text), self._frame.row_inside(text)
        # Prefer the row inside the frame, which shows reliably where a row ends. If both readings
        # agree, keep that of `parse_row`, because only it has the note beside the row.
        if framed and not (row and row.cells == framed[0].cells):
            row, text = framed
        elif row and not framed and row.cells in COLUMN_NUMBERS and ruled_runs(text):
            row = None  # Next to a rule, 1 to 9 in order are a legend beside the grid, not a row.
        is_inner_rule = not framed and (not row or row.fault) and self._frame.note_rule(text)
        if row and not is_inner_rule:
            self._grids.add_row(number, row, drawn=text)
        elif is_rule(text) or (is_inner_rule and self._grids.has_rows):
            self._grids.add_rule(number)
        else:
            return False
        return True

    def _read_blank(self) -> None:
        self._grids.add_gap()
        self._has_index = False
        self._trailing_dots = None

    def _end_grid(self) -> None:
        self._grids.close()
        self._has_index = False
        self._trailing_dots = None

    def _end_game(self) -> None:
        self._end_grid()
        self._games.end()
