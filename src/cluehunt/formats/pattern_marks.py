"""The marks that may stand for a pattern's clues. Each is turned into `x`, the mark of `core`.

The other marks have a second meaning: `*` is a blank, `#` starts a comment, and `1` is a digit.
"""

import re

import numpy as np

from cluehunt.core.batch import MARK, Batch

# A line that starts with 81 cells, or that is one row with no digits, and has `#` among its cells.
_HASHES = re.compile(
    rb"\s*(?=[0-9#]*[.0_-])[0-9.#_-]{81}(?![0-9.#_-])|[\s|!]*(?:[.0#_-][\s|!]*){9}$"
)


def typed_pattern(text: str) -> str:
    """Returns the 81 cells of a pattern that was given as an argument, with `x` for its mark."""
    cells = stars_as_marks(text.replace("#", "x").encode(errors="replace")).decode()
    return cells.replace("1", "x") if re.fullmatch(r"[1.0_-]+", cells) else cells


def stars_as_marks(cells: bytes) -> bytes:
    """A `*` is a mark only beside another kind of blank, as in `*..*.*...`."""
    has_other_blank = bool(cells.translate(None, b"123456789*"))
    return cells.replace(b"*", b"x") if has_other_blank else cells


def hashes_as_marks(line: bytes) -> bytes:
    if b"#" not in line or not (cells := _HASHES.match(line)):
        return line
    return cells[0].replace(b"#", b"x") + line[cells.end() :]


def ones_as_marks(batch: Batch) -> Batch:
    """A `1` is a mark where there are several, and no other digit."""
    only_ones = np.flatnonzero(batch.max(axis=1, initial=0) == 1)
    batch[only_ones[batch[only_ones].sum(axis=1) > 1]] *= MARK
    return batch
