"""Reads `#` as a mark for the clue cells of a pattern, by turning it into the usual `x`.

`#` also starts a comment, so it counts as a mark only in text that is clearly a pattern.
`core.cell_text` does the same for `*`, which is also a blank.
"""

import re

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
