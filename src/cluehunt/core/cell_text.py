"""The two ways in which 81 characters can be misread, for typed strings and for files alike.

A pattern may have another mark than `x` for its clues, and each of those marks has a second
meaning. A puzzle may have the digits 0 to 8, and its zeros would then pass for blanks.
"""

import re

DIGITS_FROM_0 = (
    "it has 0 beside another kind of blank, and no 9, so its digits may run from 0 to 8; "
    "add 1 to each digit, or write all blanks alike"
)


def may_count_from_0(cells: bytes) -> bool:
    return b"0" in cells and b"9" not in cells and not cells.isdigit()


def with_x_as_mark(cells: bytes) -> bytes:
    """Puts `x` for the `*`, `#` or `1` that marks a pattern's clues."""
    cells = stars_as_marks(cells.replace(b"#", b"x"))
    has_only_ones = re.fullmatch(rb"[1.0_-]+", cells) and cells.count(b"1") > 1
    return cells.replace(b"1", b"x") if has_only_ones else cells


def stars_as_marks(cells: bytes) -> bytes:
    """A `*` is a mark only beside another kind of blank, as in `*..*.*...`."""
    has_other_blank = bool(cells.translate(None, b"123456789*"))
    return cells.replace(b"*", b"x") if has_other_blank else cells
