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


def hashes_as_marks(line: bytes) -> bytes:
    if b"#" not in line or not (cells := _HASHES.match(line)):
        return line
    return cells[0].replace(b"#", b"x") + line[cells.end() :]


def ones_as_marks(batch: Batch) -> Batch:
    """A `1` is a mark where there are several, and no other digit."""
    only_ones = np.flatnonzero(batch.max(axis=1, initial=0) == 1)
    batch[only_ones[batch[only_ones].sum(axis=1) > 1]] *= MARK
    return batch
