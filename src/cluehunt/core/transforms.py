"""Transforms, which take a puzzle to one of its morphs by moving cells and relabelling digits."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked, whole_number
from cluehunt.core.batch import Batch, Puzzles, as_batch, as_puzzle_array
from cluehunt.errors import InputError

# An array of transforms, as the kernel gives them. Each row, or code, has 28 bytes with the fields
# of a `Transform`: 1 for `transposed`, then 9 each for `rows`, `columns` and `digits`.
Codes: TypeAlias = NDArray[np.uint8]

_LINES = tuple(range(9))
_DIGITS = tuple(range(1, 10))
_NUMBER = whole_number()
_TEXT = re.compile(r"(t/)?r([1-9]{9})/c([1-9]{9})/d([1-9]{9})")


@dataclass(frozen=True)
class Transform:
    """A rearrangement of the cells and a relabelling of the digits that keep Sudoku's rules.

    It first transposes the puzzle, if `transposed` is true. Row i of the result is then row
    `rows[i]`, and column j is column `columns[j]`, all counted from 0. Digit d becomes `digits[d -
    1]`. The default is the identity.

    As text, everything counts from 1, as in `t/r123789456/c213456789/d987654321`. The `t/` is there
    only if it transposes.

    Raises `InputError` unless `rows` and `columns` are permutations that keep each band and each
    stack together, and `digits` is a permutation of 1 to 9.
    """

    transposed: bool = False
    rows: tuple[int, ...] = _LINES
    columns: tuple[int, ...] = _LINES
    digits: tuple[int, ...] = _DIGITS

    def __post_init__(self) -> None:
        for name in ("rows", "columns", "digits"):
            numbers = (_NUMBER(one, f"each of the {name}") for one in getattr(self, name))
            object.__setattr__(self, name, tuple(numbers))
        for name, lines in (("rows", self.rows), ("columns", self.columns)):
            groups = sorted(sorted(lines[at : at + 3]) for at in range(0, len(lines), 3))
            if groups != [[0, 1, 2], [3, 4, 5], [6, 7, 8]]:
                raise InputError(f"the {name} must each come once, in their groups of three")
        if tuple(sorted(self.digits)) != _DIGITS:
            raise InputError("the digits 1 to 9 must each come once")

    @classmethod
    def parse(cls, text: str) -> Transform:
        """Returns the transform that `text` spells, in the form that `str` and the commands print.

        Raises `InputError` if `text` is not a valid transform.
        """
        if not (match := _TEXT.fullmatch(text.strip())):
            raise InputError(f"{text!r} is not a transform; write one like {cls(transposed=True)}")
        rows, columns = (tuple(int(line) - 1 for line in match[part]) for part in (2, 3))
        return cls(bool(match[1]), rows, columns, tuple(map(int, match[4])))

    def __str__(self) -> str:
        return code_texts(self._code())[0]

    def apply(self, puzzles: Puzzles) -> Batch:
        """Returns a batch with this transform applied to each puzzle.

        `puzzles` is one puzzle or many, as `as_batch` takes them. Raises `InputError` if a puzzle
        is malformed or has clues that clash.
        """
        return apply_codes(as_batch(puzzles), self._code())

    def inverse(self) -> Transform:
        """Returns the transform that undoes this one."""
        return from_codes(inverse_codes(self._code()))[0]

    def then(self, other: Transform) -> Transform:
        """Returns the transform that applies this one first, and `other` second."""
        rows, columns = (self.columns, self.rows) if other.transposed else (self.rows, self.columns)
        return Transform(
            self.transposed != other.transposed,
            tuple(rows[row] for row in other.rows),
            tuple(columns[column] for column in other.columns),
            tuple(other.digits[digit - 1] for digit in self.digits),
        )

    def _code(self) -> Codes:
        return np.array([[self.transposed, *self.rows, *self.columns, *self.digits]], np.uint8)


@checked
def morph(puzzles: Puzzles, *, random_seed: int | None = None) -> Batch:
    """Returns a batch with a random morph of each puzzle, in the order given.

    Each puzzle gets its own random `Transform`. The same `random_seed` gives the same morphs, and
    the default is a fresh seed.

    `puzzles` is one puzzle or many, as `as_batch` takes them. Raises `InputError` if `random_seed`
    is negative, or if a puzzle is malformed or has clues that clash.
    """
    return random_morphs(as_batch(puzzles), generator(random_seed))


def generator(random_seed: int | None) -> np.random.Generator:
    if random_seed is not None and random_seed < 0:
        raise InputError(f"the random seed must be 0 or more, not {random_seed}")
    return np.random.default_rng(random_seed)


def random_morphs(batch: Batch, random: np.random.Generator) -> Batch:
    # Each puzzle takes exactly 34 random numbers, so its morph does not depend on how a list is cut
    # into batches. Sorting a group of the numbers gives a random permutation. There are 12 for the
    # bands and their rows, 12 for the stacks and their columns, and 9 for the digits. The last
    # number decides whether to transpose.
    draws = random.random((len(batch), 34))
    orders = draws[:, :24].reshape(-1, 2, 4, 3).argsort()
    lines = (3 * orders[:, :, 0, :, None] + orders[:, :, 1:]).reshape(-1, 18)
    codes = np.hstack([draws[:, 33:] < 0.5, lines, draws[:, 24:33].argsort() + 1])
    return apply_codes(batch, codes.astype(np.uint8))


def apply_codes(batch: Batch, codes: Codes) -> Batch:
    """Transforms each puzzle by the same row of `codes`. A single code applies to all puzzles."""
    rows, columns = codes[:, 1:10, None], codes[:, None, 10:19]
    cells = np.where(codes[:, :1, None], 9 * columns + rows, 9 * rows + columns).reshape(-1, 81)
    labels = np.pad(codes[:, 19:], ((0, 0), (1, 0)))
    return as_puzzle_array(np.take_along_axis(labels, np.take_along_axis(batch, cells, 1), 1))


def inverse_codes(codes: Codes) -> Codes:
    transposed = codes[:, :1]
    rows, columns, digits = (codes[:, at : at + 9].argsort() for at in (1, 10, 19))
    lines = np.where(transposed, np.hstack([columns, rows]), np.hstack([rows, columns]))
    return np.hstack([transposed, lines, digits + 1]).astype(np.uint8)


def from_codes(codes: Codes) -> list[Transform]:
    return [Transform(bool(c[0]), c[1:10], c[10:19], c[19:]) for c in codes.tolist()]


def code_texts(codes: Codes) -> list[str]:
    """Returns the text of each transform in `codes`, as `str` gives it for a `Transform`."""
    shown = codes[:, 1:] + np.array([ord("1")] * 18 + [ord("0")] * 9, np.uint8)
    texts = (row.tobytes().decode() for row in shown)
    return [
        f"{'t/' if transposed else ''}r{text[:9]}/c{text[9:18]}/d{text[18:]}"
        for transposed, text in zip(codes[:, 0].tolist(), texts, strict=True)
    ]
