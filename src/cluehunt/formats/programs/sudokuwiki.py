"""SudokuWiki's packed boards, which stand after `bd=` in its links, or alone.

Both encodings have two characters for each cell:

- After `S9B` they are a number in base 36. From 1 to 9 it is a clue, from 10 to 18 a digit that
  the player placed, and above that a set of candidates.
- Without that prefix they are in base 32. The lowest bit marks a clue, and the other bits are a
  set of digits.
"""

import re

from cluehunt.formats.findings import DamageError

BOARD = re.compile(rb"\b(?:(?<=bd=)\w{40,}|S9B\w{20,}|[0-9a-v]{162}\b)")
_LARGEST_S9B = 18 + 511  # The value of a cell that has all nine candidates.
_CLUE_OF_BASE_32 = {1 << digit | 1: digit for digit in range(1, 10)}


def decode(match: re.Match[bytes]) -> bytes | None:
    """Returns the 81 cells of a match of `BOARD`, or None if it is no packed board after all."""
    board = match[0]
    if re.fullmatch(rb"[0-9_xX]+", board):  # A link may also hold plain cells.
        return None
    is_s9b = board.startswith(b"S9B")
    clues = _s9b_clues(board[3:]) if is_s9b else _base_32_clues(board)
    if clues and any(clues):
        return "".join(map(str, clues)).encode()
    if not is_s9b and not match.string.endswith(b"bd=", 0, match.start()):
        return None  # Other long words, such as keys and hashes, have this shape too.
    if clues:
        raise DamageError("the SudokuWiki board does not mark any digit as a clue; give the clues")
    raise DamageError(
        "the SudokuWiki board is damaged, cut short or not a plain Sudoku; copy the link again"
    )


def _s9b_clues(pairs: bytes) -> list[int] | None:
    if not re.fullmatch(rb"(?i)[0-9a-z]{162}", pairs):
        return None
    values = _numbers(pairs, 36)
    return [value if value <= 9 else 0 for value in values] if max(values) <= _LARGEST_S9B else None


def _base_32_clues(pairs: bytes) -> list[int] | None:
    if not re.fullmatch(rb"(?i)[0-9a-v]{162}", pairs):
        return None
    values = _numbers(pairs, 32)
    if any(value & 1 and value not in _CLUE_OF_BASE_32 for value in values):
        return None
    return [_CLUE_OF_BASE_32.get(value, 0) for value in values]


def _numbers(pairs: bytes, base: int) -> list[int]:
    return [int(pairs[start : start + 2], base) for start in range(0, len(pairs), 2)]
