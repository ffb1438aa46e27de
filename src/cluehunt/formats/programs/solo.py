"""Reads game IDs of Solo, in Simon Tatham's collection, such as `3x3:n1a2_3_1_2_4a3b5...`.

An ID may stand alone or in a link. After the colon, a digit is a clue, `a` to `z` are runs of 1 to
26 blanks, and `_` only separates. Other sizes than 3x3 are refused, and so are X, jigsaw and killer
games.
"""

import re

from cluehunt.formats.damage import MEND_THE_LINE, wrong_length
from cluehunt.formats.findings import DamageError

# The size, the options for rules, symmetry and difficulty, and the cells. A link escapes the colon.
GAME_ID = re.compile(
    rb"\b(\dx\d|\d\d?(?=j))((?:[xkja]|[rm]d?\d|d[a-z])*+)(?::|%3[Aa])([a-z0-9_]{4,}+)(?!\.[.\d])"
)


def decode(match: re.Match[bytes]) -> bytes | None:
    """Returns the 81 cells of a match of `GAME_ID`, or None if it is no game ID after all."""
    size, options, body = match.groups()
    # A body of letters alone is a word of prose, except in a killer game (`k`), which has no clues.
    # A body of 81 digits and underscores is an ordinary puzzle after a label.
    if (body.isalpha() and b"k" not in options) or re.fullmatch(rb"[0-9_]{81}", body):
        return None
    if size != b"3x3" or re.search(rb"(?<!d)[xkj]", options):
        kind = (size + options).decode()
        raise DamageError(f"it is a Solo game of the kind {kind}, not a plain 3x3; delete the line")
    if b"0" in body:
        raise DamageError(f"the Solo game ID has a 0, which is no clue; {MEND_THE_LINE}")
    cells = re.sub(rb"[a-z]", lambda run: b"." * (ord(run[0]) - ord("a") + 1), body)
    cells = cells.replace(b"_", b"")
    if len(cells) != 81:
        raise DamageError(wrong_length(len(cells)))
    return cells
