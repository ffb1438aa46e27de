"""Handles two ambiguities in the 81 characters of a puzzle.

First, a pattern may mark its clues with `*`, `#` or `1` instead of `x`. But `*` can also be a
blank, `#` can start a comment, and `1` can be a clue. This module tells them apart in strings, and
`*` in files too. For `#` and `1` in files, see `formats.pattern_marks` and `batch.ones_as_marks`.

Second, a puzzle may be written with the digits 0 to 8, and its zeros would then be mistaken for
blanks.
"""

import re

DIGITS_FROM_0 = (
    "it has 0 beside another kind of blank, and no 9, so its digits may run from 0 to 8; "
    "add 1 to each digit, or write all blanks alike"
)


def may_count_from_0(cells: bytes) -> bool:
    """Returns whether `cells` may use the digits 0 to 8: it has a 0, a non-digit, and no 9."""
    return b"0" in cells and b"9" not in cells and not cells.isdigit()


def with_x_as_mark(cells: bytes) -> bytes:
    """Replaces the `*`, `#` or `1` that marks a pattern's clues with `x`.

    A `1` is a mark only if there are several, and all the other cells are blanks.
    """
    cells = stars_as_marks(cells.replace(b"#", b"x"))
    has_only_ones = re.fullmatch(rb"[1.0_-]+", cells) and cells.count(b"1") > 1
    return cells.replace(b"1", b"x") if has_only_ones else cells


def stars_as_marks(cells: bytes) -> bytes:
    """Replaces `*` with `x` if `cells` has another kind of blank, as in `*..*.*...`.

    Otherwise the stars are the blanks, and stay as they are.
    """
    has_other_blank = bool(cells.translate(None, b"123456789*"))
    return cells.replace(b"*", b"x") if has_other_blank else cells
