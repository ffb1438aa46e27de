"""HoDoKu's library lines, and its saved games (`.hsol`).

A library line is `:0000:x:CELLS:::`, where a digit after `+` was placed by the player. A saved game
is a zip file of Java's XML, whose `initialState` is such a line.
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
    """A single + before the whole puzzle is how `diff` marks a line, unless a colon precedes it."""
    is_diff = match[0].rfind(b"+") == 0 and not match.string.endswith(b":", 0, match.start())
    return None if is_diff else _clues(match[0])


def saved_puzzle(element: Element) -> bytes | None:
    is_state = element.previous_attributes.get("property") == "initialState"
    if not is_state or element.depth != _DEPTH_OF_GAME_STATE:
        return None
    if not (line := _LIBRARY_LINE.match(element.text.encode())):
        raise DamageError("the saved game's initialState has no 81 cells; save the clues as text")
    return _clues(line[1])


def _clues(position: bytes) -> bytes:
    return re.sub(rb"\+.", b"0" if b"0" in position else b".", position)
