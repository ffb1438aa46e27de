"""Reads `#` and `1` as marks for the clue cells of a pattern, by turning them into the usual `x`.

Both have a second meaning: `#` starts a comment, and `1` is a digit. So each counts as a mark only
in text that is clearly a pattern. `core.cell_text` does the same for `*`, which is also a blank.
"""

import re

import numpy as np

from cluehunt.core.batch import MARK, Batch

# Matches 81 cells at the start of a line, or a line that is one row of nine cells with no clue
# digits. In both, `#` may be a cell.
_HASHES = re.compile(
    rb"\s*(?=[0-9#]*[.0_-])[0-9.#_-]{81}(?![0-9.#_-])|[\s|!]*(?:[.0#_-][\s|!]*){9}$"
)


def hashes_as_marks(line: bytes) -> bytes:
    """Returns `line` with `x` for each `#` that is a cell of a pattern."""
    if b"#" not in line or not (cells := _HASHES.match(line)):
        return line
    return cells[0].replace(b"#", b"x") + line[cells.end() :]


def ones_as_marks(batch: Batch) -> Batch:
    """Turns the ones into `MARK` in each puzzle that has several ones and no other digit.

    It changes `batch` in place, and returns it.
    """
    only_ones = np.flatnonzero(batch.max(axis=1, initial=0) == 1)
    batch[only_ones[batch[only_ones].sum(axis=1) > 1]] *= MARK
    return batch
