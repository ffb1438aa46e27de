"""The formats that belong to one program each, and the table from which the reader picks them.

These formats are recognised exactly, so nothing here guesses. Of a game in progress, only the clues
are read. To add a format, write a module in this package, and give it a row in `PROGRAMS` that
names the hooks it needs.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, NamedTuple

from cluehunt.formats.compression import Pieces
from cluehunt.formats.damage import CELLS
from cluehunt.formats.programs import hodoku, opensudoku, sadman, solo, sudokuwiki, workbooks
from cluehunt.formats.xml_parser import XmlReader

# Takes a match, and returns the puzzle's 81 cells, or None if the match is no puzzle after all.
Decoder = Callable[[re.Match[bytes]], bytes | None]
# Takes a zip file that can seek, and yields the name and the text of each of its parts.
Unpacker = Callable[[IO[bytes]], Iterator[tuple[str, Pieces]]]


class Program(NamedTuple):
    """The hooks of one program's formats. A hook raises `DamageError` for a damaged puzzle."""

    # A puzzle that is encoded within a line: the pattern that finds it, and its decoder.
    code: tuple[re.Pattern[bytes], Decoder] | None = None
    # A puzzle in XML: a function that returns the cells of an element, or None.
    xml: XmlReader | None = None
    # Lines that hold no clues: the pattern of their heading, and that of the nine rows below it.
    section: tuple[re.Pattern[bytes], re.Pattern[bytes]] | None = None
    # A zip file that is one document: the name of the member that identifies it, and its unpacker.
    document: tuple[str, Unpacker] | None = None


PROGRAMS = {
    "Excel": Program(document=(workbooks.MEMBER, workbooks.sheets_as_text)),
    "HoDoKu": Program(code=(hodoku.POSITION, hodoku.decode), xml=hodoku.saved_puzzle),
    "OpenSudoku": Program(xml=opensudoku.game_puzzle),
    "SadMan": Program(section=(sadman.HEADING, sadman.ROW)),
    "Solo": Program(code=(solo.GAME_ID, solo.decode)),
    "SudokuWiki": Program(code=(sudokuwiki.BOARD, sudokuwiki.decode)),
}
XML_READERS = [program.xml for program in PROGRAMS.values() if program.xml]
DOCUMENTS = dict(program.document for program in PROGRAMS.values() if program.document)
_CODES = [program.code for program in PROGRAMS.values() if program.code]
_SECTIONS = [program.section for program in PROGRAMS.values() if program.section]


def decode_line(line: bytes) -> bytes:
    """Returns the line with 81 cells in place of each encoded puzzle."""
    for pattern, decode in _CODES:
        line = pattern.sub(partial(_replacement, decode), line)
    return line


def _replacement(decode: Decoder, match: re.Match[bytes]) -> bytes:
    if not (cells := decode(match)):
        return match[0]
    # A full stop or a dash after the code must not become an 82nd cell.
    following = match.string[match.end() : match.end() + 1]
    return cells + b" " if following and following in CELLS else cells


class Sections:
    """Follows the lines of one text, to recognise sections that hold a player's progress.

    Such a section is a heading like SadMan's `[State]`, with up to nine rows directly below it.
    """

    def __init__(self) -> None:
        self._row: re.Pattern[bytes] | None = None
        self._heading_line = self._last_line = 0

    def holds(self, number: int, line: bytes) -> bool:
        """Returns whether `line`, which has the line number `number`, is a row of such a section.

        For the heading itself the result is False, so that it is read as ordinary text.
        """
        is_next = number == self._last_line + 1 and number <= self._heading_line + 9
        if self._row and is_next and self._row.fullmatch(line.strip()):
            self._last_line = number
            return True
        for heading, row in _SECTIONS:
            if heading.fullmatch(line.strip()):
                self._row, self._heading_line, self._last_line = row, number, number
        return False
