"""Converts, checks and packs batches, the arrays in which puzzles are passed around.

A batch is a `uint8` array of shape (n, 81). Each row holds the cells of one puzzle in reading
order, with 0 for a blank.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.cell_text import DIGITS_FROM_0, may_count_from_0, with_x_as_mark
from cluehunt.core.result_array import ResultArray
from cluehunt.core.wording import counted
from cluehunt.errors import InputError, PuzzleError
from cluehunt.system.variant import kernel

Batch: TypeAlias = NDArray[np.uint8]
Keys: TypeAlias = NDArray[np.void]  # Puzzles packed into 41 bytes each, by `pack`.
Indices: TypeAlias = NDArray[np.intp]
# What a user may give: a batch, one puzzle, or an iterable of puzzles. Each puzzle is a `Puzzle`,
# 81 characters or 81 numbers.
Puzzles: TypeAlias = ArrayLike | Iterable[ArrayLike]

BLANKS = ".0*_-"
NOT_A_CELL = 255
# A table for `bytes.translate`. It maps a digit to its value, a blank or an x to 0, and any other
# byte to NOT_A_CELL.
CELL_OF_BYTE = bytes(
    0 if chr(byte) in f"{BLANKS}xX" else byte - 48 if 48 < byte < 58 else NOT_A_CELL
    for byte in range(256)
)
MARK = 10  # The cell value of a pattern's clue whose digit is not given. It is written as x.
MARKED_CELL_OF_BYTE = bytes(MARK if chr(at) in "xX" else CELL_OF_BYTE[at] for at in range(256))
NOT_A_PUZZLE = "it is a pattern, with x for a clue; give the digits, or write x for every blank"
KEY_BYTES = 41

_WORD = re.compile(r"[^\W\d_xX]{2}")
_MANY_CELLS = re.compile(r"[\d.*_xX-]{20}")
_HOW_TO_GIVE_A_FILE = (
    "a string stands for a puzzle, so read a file with `cluehunt.read`, or give its "
    "`pathlib.Path` to a function that takes files"
)


class PuzzleArray(ResultArray):
    """The class of the batches that users get, in which `puzzle in batch` compares whole puzzles.

    For a plain array, `in` compares cell by cell, and is true if any one cell agrees. When this
    array is assigned to a column of a data frame, each puzzle becomes a string.
    """

    __array_priority__ = 1  # This makes `np.concatenate` return this class.

    def __contains__(self, item: Any) -> bool:
        """Returns whether some row has exactly the cells of the puzzle `item`.

        If `item` is a single number, it is looked for among the cells, as in a plain array.
        """
        if self.shape[1:] != (81,) or (np.ndim(item) == 0 and not isinstance(item, str | bytes)):
            return super().__contains__(item)
        if len(puzzle := as_batch(item, allow_clashes=True)) != 1:
            raise InputError(f"`in` takes one puzzle, not {len(puzzle):,}; `is_listed` takes many")
        return bool((self == puzzle).all(axis=1).any())

    def as_column(self) -> list[str] | None:
        return to_strings(self) if self.shape[1:] == (81,) else None


def as_puzzle_array(batch: Batch) -> Batch:
    """Returns a view of `batch` as a `PuzzleArray`, which is what public functions must return."""
    return batch.view(PuzzleArray)


def empty_batch() -> Batch:
    return np.empty((0, 81), np.uint8)


def join(batches: Iterable[Batch]) -> Batch:
    return as_puzzle_array(np.concatenate([empty_batch(), *batches]))


@checked
def as_batch(puzzles: Puzzles, *, allow_clashes: bool = False) -> Batch:
    """Converts one puzzle or many to a batch: a `uint8` array of shape (n, 81), with 0 for a blank.

    `puzzles` is a single puzzle, an iterable of puzzles, or an array of shape (n, 81) or (n, 9, 9).
    A puzzle is a `Puzzle`, 81 numbers from 0 to 9, or a string of 81 characters in which a blank is
    one of `.0*_-`. A string may use `x` for its blanks if it has no other kind of blank. A string
    is never taken as the name of a file; `read` reads files. The result may share its memory with
    an array that was given.

    Raises `PuzzleError`, which holds the puzzle's `index`, if a puzzle is malformed or is only a
    pattern. It does the same if a digit is repeated in a row, a column or a box, unless
    `allow_clashes` is true. Raises `InputError` if `puzzles` has the wrong type or shape.
    """
    batch = _checked_cells(_as_array(puzzles))
    if not allow_clashes and len(clashing := find_clashes(batch)):
        raise PuzzleError(int(clashing[0]), describe_clash(batch[clashing[0]]))
    return as_puzzle_array(batch)


def as_strings(puzzles: Puzzles) -> list[str]:
    """Returns a list with a string of 81 characters for each puzzle, with `.` for a blank.

    `puzzles` is one puzzle or many, as `as_batch` takes them. Clues may clash. Raises `InputError`
    if a puzzle is malformed. `as_batch` converts the strings back.
    """
    return to_strings(as_batch(puzzles, allow_clashes=True))


def as_marked(patterns: Puzzles) -> Batch:
    """Converts `patterns` as `as_batch` does, but lets cells be marks. Refuses clues that clash.

    A mark is a clue whose digit is not given. It is `x` in a string, and `MARK` in the result.
    """
    batch = ones_as_marks(_checked_cells(_as_array(patterns, marks=True), MARK))
    as_batch(without_marks(batch))
    return batch


def ones_as_marks(batch: Batch) -> Batch:
    """Returns `batch` with `MARK` for the ones of each row that has several, and no other digit.

    That is how the forum writes a pattern, and how `canon` returns one.
    """
    only_ones = np.flatnonzero(batch.max(axis=1, initial=0) == 1)
    if len(patterns := only_ones[batch[only_ones].sum(axis=1) > 1]):
        batch = batch.copy()
        batch[patterns] *= MARK
    return batch


def without_marks(batch: Batch) -> Batch:
    return np.where(batch == MARK, np.uint8(0), batch)


def clue_counts(batch: Batch) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = (batch != 0).sum(axis=1, dtype=np.uint8)
    return counts


def characters(batch: Batch) -> NDArray[np.uint8]:
    """Returns the ASCII code of each cell, with `.` for a blank."""
    cells = batch.reshape(-1, 81)
    text: NDArray[np.uint8] = cells + (cells != 0).view(np.uint8) * (ord("0") - ord(".")) + ord(".")
    return text


def marked_characters(batch: Batch) -> NDArray[np.uint8]:
    """Returns the ASCII code of each cell, with `.` for a blank and `x` for a `MARK`."""
    return np.where(batch == MARK, np.uint8(ord("x")), characters(batch))


def to_strings(batch: Batch) -> list[str]:
    return _rows_of(characters(batch))


def marked_strings(batch: Batch) -> list[str]:
    """Returns each row as a string, with `.` for a blank and `x` for a `MARK`."""
    return _rows_of(marked_characters(batch))


def _rows_of(cells: NDArray[np.uint8]) -> list[str]:
    text = cells.tobytes().decode()
    return [text[start : start + 81] for start in range(0, len(text), 81)]


def pack(batch: Batch) -> Keys:
    """Packs each puzzle into a key of 41 bytes, with two cells to a byte.

    The keys sort in the same order as the puzzles' strings.
    """
    keys = batch[:, 0::2] << 4
    keys[:, :-1] |= batch[:, 1::2]
    return as_keys(np.ascontiguousarray(keys))


def as_keys(data: NDArray[np.uint8] | bytes) -> Keys:
    """Returns a view of the bytes `data` as an array of keys, without copying them."""
    return np.frombuffer(data, f"V{KEY_BYTES}")


def unpack(keys: Keys | bytes) -> Batch:
    """Returns the batch that `pack` made `keys` from. The keys may be joined into one `bytes`."""
    pairs = np.frombuffer(keys, np.uint8).reshape(-1, KEY_BYTES)
    batch = np.empty((len(pairs), 81), np.uint8)
    batch[:, 0::2] = pairs >> 4
    batch[:, 1::2] = pairs[:, :-1] & 15
    return batch


def first_of_each(batch: Batch) -> Indices:
    """Returns the index of each distinct puzzle's first occurrence, ordered by puzzle string."""
    return np.unique(pack(batch), return_index=True)[1]


def find_clashes(batch: Batch) -> Indices:
    """Returns the indices of the puzzles that have a digit twice in a row, a column or a box."""
    return np.flatnonzero(kernel().clashes(batch, CancelToken()))


def require_clues(batch: Batch, least: int, need: str) -> None:
    """Raises `PuzzleError` for the first puzzle that has fewer than `least` clues.

    `need` describes that bound in the message, as in "it has 2 clues, fewer than the 3 to delete".
    """
    clues = clue_counts(batch)
    for index in np.flatnonzero(clues < least)[:1].tolist():
        cause = f"it has {counted(clues[index], 'clue')}, fewer than {need}"
        raise PuzzleError(index, f"{cause}; lower that or take it out")


def is_pattern(cells: bytes) -> bool:
    """Returns whether the text `cells` is a pattern, in which x stands for a clue.

    If the text holds only x and the digits 1 to 9, then x stands for a blank instead.
    """
    others = cells.translate(None, b"xX")
    return len(others) < len(cells) and (not others.isdigit() or b"0" in others)


def cell_name(cell: int) -> str:
    return f"r{cell // 9 + 1}c{cell % 9 + 1}"


def describe_clash(puzzle: NDArray[np.uint8]) -> str:
    """Returns an error message that names the first two clues that clash."""
    a, b = next(
        (a, b)
        for a, b in combinations(np.flatnonzero(puzzle).tolist(), 2)
        if puzzle[a] == puzzle[b] and _see_each_other(a, b)
    )
    return f"clues clash: {cell_name(a)} and {cell_name(b)} are both {puzzle[a]}; correct one"


def _see_each_other(a: int, b: int) -> bool:
    return a // 9 == b // 9 or a % 9 == b % 9 or (a // 27, a % 9 // 3) == (b // 27, b % 9 // 3)


def _as_array(puzzles: Any, marks: bool = False) -> NDArray[Any]:
    if isinstance(puzzles, str | bytes):
        return _parse(0, puzzles, marks)
    if hasattr(puzzles, "__array__") and np.asarray(puzzles).dtype.kind not in "USO":
        return np.asarray(puzzles)
    if not isinstance(puzzles, Iterable):
        cure = "; `cluehunt.read` reads a file" if isinstance(puzzles, os.PathLike) else ""
        raise InputError(f"expected puzzles, not {type(puzzles).__name__}{cure}")
    rows = [
        _parse(index, row, marks) if isinstance(row, str | bytes) else row
        for index, row in enumerate(puzzles)
    ]
    try:
        return np.array(rows) if rows else empty_batch()
    except ValueError:
        raise InputError("every puzzle must have 81 cells, and these differ in length") from None


def _parse(index: int, text: str | bytes, marks: bool) -> NDArray[np.uint8]:
    """Converts one string to 81 cells. `index` is the puzzle's position, for error messages.

    If `marks` is true, the string may be a pattern, whose marks become `MARK`.
    """
    text = (text.decode(errors="replace") if isinstance(text, bytes) else text).strip()
    letters = text.encode("ascii", "replace")
    # A string of stars and blanks with no digit must be a pattern. Turning its stars into marks
    # keeps it from being read as an empty grid.
    if marks or not letters.translate(None, b".0*_-"):
        letters = with_x_as_mark(letters)
    cells = letters.translate(CELL_OF_BYTE)
    if (len(cells) != 81 or NOT_A_CELL in cells) and _is_file_name(text):
        raise PuzzleError(index, f"{text!r} is not 81 cells; {_HOW_TO_GIVE_A_FILE}")
    if NOT_A_CELL in cells:
        wrong = text[cells.index(NOT_A_CELL)]
        raise PuzzleError(index, f"{wrong!r} is neither a digit nor a blank (one of {BLANKS})")
    if len(cells) != 81:
        raise PuzzleError(index, f"it has {counted(len(cells), 'cell')}, and a puzzle has 81")
    if is_pattern(letters):
        if not marks:
            raise PuzzleError(index, NOT_A_PUZZLE)
        cells = letters.translate(MARKED_CELL_OF_BYTE)
    elif may_count_from_0(letters):
        raise PuzzleError(index, DIGITS_FROM_0)
    return np.frombuffer(cells, np.uint8)


def _is_file_name(text: str) -> bool:
    """Guesses whether `text`, which is not a valid puzzle, was meant as the name of a file.

    It was if such a file exists, or if it has a word in it and no long run of cells.
    """
    return os.path.lexists(text) or bool(_WORD.search(text) and not _MANY_CELLS.search(text))


def _checked_cells(array: NDArray[Any], most: int = 9) -> Batch:
    """Returns `array` as a batch, after checking its shape and that its cells are 0 to `most`."""
    is_whole = array.dtype.kind == "f" and np.array_equal(array, np.floor(array))
    if array.dtype.kind not in "iu" and not is_whole:
        raise InputError(f"cells must be integers, not {array.dtype}")
    if array.shape[-2:] != (9, 9) and array.shape[-1:] != (81,):
        raise InputError(f"puzzles must have the shape (n, 81), not {array.shape}")
    array = array.reshape(-1, 81)
    if array.size and (array.min() < 0 or array.max() > most):
        index = np.flatnonzero(((array < 0) | (array > most)).any(axis=1))[0]
        raise PuzzleError(int(index), "cells must hold 1 to 9, or 0 for a blank")
    return np.ascontiguousarray(array, np.uint8)
