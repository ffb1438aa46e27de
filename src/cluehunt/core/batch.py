"""Batches: many puzzles as one `uint8` array of shape (n, 81), row by row, with 0 for a blank."""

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
Keys: TypeAlias = NDArray[np.void]  # See `pack`.
Indices: TypeAlias = NDArray[np.intp]
# A batch, one puzzle, or many, each as a `Puzzle`, 81 characters or 81 numbers.
Puzzles: TypeAlias = ArrayLike | Iterable[ArrayLike]

BLANKS = ".0*_-"
NOT_A_CELL = 255
# For `bytes.translate`: each digit's value, 0 for a blank, and NOT_A_CELL for any other byte.
CELL_OF_BYTE = bytes(
    0 if chr(byte) in f"{BLANKS}xX" else byte - 48 if 48 < byte < 58 else NOT_A_CELL
    for byte in range(256)
)
MARK = 10  # In a pattern: a clue whose digit is not given, written as x.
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
    """The array in which a batch is handed to a user, so that `puzzle in batch` is right.

    For a plain array, `in` compares cell by cell, and is true if any one cell agrees. As a column
    of a data frame, this array becomes strings.
    """

    __array_priority__ = 1  # `np.concatenate` then keeps this class.

    def __contains__(self, item: Any) -> bool:
        """Whether some row has exactly the cells of `item`. A number is looked for in the cells."""
        if self.shape[1:] != (81,) or (np.ndim(item) == 0 and not isinstance(item, str | bytes)):
            return super().__contains__(item)
        if len(puzzle := as_batch(item, allow_clashes=True)) != 1:
            raise InputError(f"`in` takes one puzzle, not {len(puzzle):,}; `is_listed` takes many")
        return bool((self == puzzle).all(axis=1).any())

    def as_column(self) -> list[str] | None:
        return to_strings(self) if self.shape[1:] == (81,) else None


def as_puzzle_array(batch: Batch) -> Batch:
    """The same batch, without a copy, as a public function must return it."""
    return batch.view(PuzzleArray)


def empty_batch() -> Batch:
    return np.empty((0, 81), np.uint8)


def join(batches: Iterable[Batch]) -> Batch:
    return as_puzzle_array(np.concatenate([empty_batch(), *batches]))


@checked
def as_batch(puzzles: Puzzles, *, allow_clashes: bool = False) -> Batch:
    """Turn one puzzle or many into a checked batch."""
    batch = _checked_cells(_as_array(puzzles))
    if not allow_clashes and len(clashing := find_clashes(batch)):
        raise PuzzleError(int(clashing[0]), describe_clash(batch[clashing[0]]))
    return as_puzzle_array(batch)


def as_strings(puzzles: Puzzles) -> list[str]:
    """Each puzzle as 81 characters, with `.` for a blank. `as_batch` leads back."""
    return to_strings(as_batch(puzzles, allow_clashes=True))


def as_marked(patterns: Puzzles) -> Batch:
    """As `as_batch`, where a cell may also be a `MARK`. Clues that clash are refused."""
    batch = _checked_cells(_as_array(patterns, marks=True), MARK)
    as_batch(without_marks(batch))
    return batch


def without_marks(batch: Batch) -> Batch:
    return np.where(batch == MARK, np.uint8(0), batch)


def clue_counts(batch: Batch) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = (batch != 0).sum(axis=1, dtype=np.uint8)
    return counts


def characters(batch: Batch) -> NDArray[np.uint8]:
    """The batch in ASCII, with `.` for a blank."""
    cells = batch.reshape(-1, 81)
    text: NDArray[np.uint8] = cells + (cells != 0).view(np.uint8) * (ord("0") - ord(".")) + ord(".")
    return text


def marked_characters(batch: Batch) -> NDArray[np.uint8]:
    """As `characters`, with `x` for a `MARK`."""
    return np.where(batch == MARK, np.uint8(ord("x")), characters(batch))


def to_strings(batch: Batch) -> list[str]:
    return _rows_of(characters(batch))


def marked_strings(batch: Batch) -> list[str]:
    """As `to_strings`, with `x` for a `MARK`."""
    return _rows_of(marked_characters(batch))


def _rows_of(cells: NDArray[np.uint8]) -> list[str]:
    text = cells.tobytes().decode()
    return [text[start : start + 81] for start in range(0, len(text), 81)]


def pack(batch: Batch) -> Keys:
    """Keys of 41 bytes, two cells to a byte. They sort as the puzzles' text does."""
    keys = batch[:, 0::2] << 4
    keys[:, :-1] |= batch[:, 1::2]
    return as_keys(np.ascontiguousarray(keys))


def as_keys(data: NDArray[np.uint8] | bytes) -> Keys:
    """Keys from their bytes, without a copy."""
    return np.frombuffer(data, f"V{KEY_BYTES}")


def unpack(keys: Keys | bytes) -> Batch:
    """Undo `pack`, from its keys or their bytes joined."""
    pairs = np.frombuffer(keys, np.uint8).reshape(-1, KEY_BYTES)
    batch = np.empty((len(pairs), 81), np.uint8)
    batch[:, 0::2] = pairs >> 4
    batch[:, 1::2] = pairs[:, :-1] & 15
    return batch


def first_of_each(batch: Batch) -> Indices:
    """The index of each distinct puzzle's first occurrence, in the order of the puzzles' text."""
    return np.unique(pack(batch), return_index=True)[1]


def find_clashes(batch: Batch) -> Indices:
    """The indices of the puzzles that have a digit twice in a row, a column or a box."""
    return np.flatnonzero(kernel().clashes(batch, CancelToken()))


def require_clues(batch: Batch, least: int, need: str) -> None:
    """Refuse the first puzzle with fewer than `least` clues. The error calls that bound `need`."""
    clues = clue_counts(batch)
    for index in np.flatnonzero(clues < least)[:1].tolist():
        cause = f"it has {counted(clues[index], 'clue')}, fewer than {need}"
        raise PuzzleError(index, f"{cause}; lower that or take it out")


def is_pattern(cells: bytes) -> bool:
    """Whether x stands for a clue here. With digits and no other blank, it stands for a blank."""
    others = cells.translate(None, b"xX")
    return len(others) < len(cells) and (not others.isdigit() or b"0" in others)


def cell_name(cell: int) -> str:
    return f"r{cell // 9 + 1}c{cell % 9 + 1}"


def describe_clash(puzzle: NDArray[np.uint8]) -> str:
    """Name the first two clues that clash."""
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
    text = (text.decode(errors="replace") if isinstance(text, bytes) else text).strip()
    letters = text.encode("ascii", "replace")
    # Stars with no digit can only be a pattern, so they are never taken for an empty grid.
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
    """Whether a string that is no puzzle names a file, or has a word and is likely meant to."""
    return os.path.lexists(text) or bool(_WORD.search(text) and not _MANY_CELLS.search(text))


def _checked_cells(array: NDArray[Any], most: int = 9) -> Batch:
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
