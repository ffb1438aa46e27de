"""Reads HoDoKu's library lines, and its saved games (`.hsol`).

A library line is `:0000:x:CELLS:::`, where a digit after `+` was placed by the player and is no
clue. A saved game is a zip file of Java's XML, whose `initialState` is such a line. The grids that
HoDoKu prints need no code here, because `games` reads them as a solver's log.
"""

import re

from cluehunt.formats.findings import DamageError
from cluehunt.formats.xml_parser import Element

_CELLS = rb"(?:[0-9.*_xX-]|\+[1-9]){81}(?![0-9.*_xX+-])"
# The look-ahead finds a + quickly, so that lines without one cost little.
POSITION = re.compile(rb"(?<![\w.*+-])(?=[0-9.*_xX-]*+\+)" + _CELLS)
_LIBRARY_LINE = re.compile(rb"\s*:[^:]*:[^:]*:(%b)" % _CELLS)
# The game is the first object in the file. Its save points lie deeper, and repeat the puzzle.
_DEPTH_OF_GAME_STATE = 4


def decode(match: re.Match[bytes]) -> bytes | None:
    """Returns the 81 cells of a position, with blanks for the digits that the player placed.

    Returns None if the only `+` stands before the first cell, because that is how `diff` marks an
    added line. After a colon, as in a library line, such a `+` is HoDoKu's own.
    """
    is_diff = match[0].rfind(b"+") == 0 and not match.string.endswith(b":", 0, match.start())
    return None if is_diff else _clues(match[0])


def saved_puzzle(element: Element) -> bytes | None:
    """Returns the clues if `element` holds the initial state of a saved game, or else None."""
    is_state = element.previous_attributes.get("property") == "initialState"
    if not is_state or element.depth != _DEPTH_OF_GAME_STATE:
        return None
    if not (line := _LIBRARY_LINE.match(element.text.encode())):
        raise DamageError("the saved game's initialState has no 81 cells; save the clues as text")
    return _clues(line[1])


def _clues(position: bytes) -> bytes:
    return re.sub(rb"\+.", b"0" if b"0" in position else b".", position)
