"""Transforms: the way from a puzzle to one of its morphs."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked, whole_number
from cluehunt.core.batch import Batch, Puzzles, as_batch, as_puzzle_array
from cluehunt.errors import InputError

# Many transforms, as the kernel gives them. A code is a row of 28 bytes with the fields of a
# `Transform`: 1 for `transposed`, then 9 each for `rows`, `columns` and `digits`.
Codes: TypeAlias = NDArray[np.uint8]

_LINES = tuple(range(9))
_DIGITS = tuple(range(1, 10))
_NUMBER = whole_number()
_TEXT = re.compile(r"(t/)?r([1-9]{9})/c([1-9]{9})/d([1-9]{9})")


@dataclass(frozen=True)
class Transform:
    """Transposes if asked, takes `rows` and `columns` in that order, and relabels the digits.

    Rows and columns count from 0, and digit d becomes `digits[d - 1]`. As text everything counts
    from 1: `t/r123789456/c213456789/d987654321`, with `t/` only if it transposes.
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
        """Undo `str`, which is how the commands print a transform."""
        if not (match := _TEXT.fullmatch(text.strip())):
            raise InputError(f"{text!r} is not a transform; write one like {cls(transposed=True)}")
        rows, columns = (tuple(int(line) - 1 for line in match[part]) for part in (2, 3))
        return cls(bool(match[1]), rows, columns, tuple(map(int, match[4])))

    def __str__(self) -> str:
        return code_texts(self._code())[0]

    def apply(self, puzzles: Puzzles) -> Batch:
        """The morph of each puzzle."""
        return apply_codes(as_batch(puzzles), self._code())

    def inverse(self) -> Transform:
        return from_codes(inverse_codes(self._code()))[0]

    def then(self, other: Transform) -> Transform:
        """The transform that does this one first, and then the other."""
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
    """A random morph of each puzzle, in order."""
    return random_morphs(as_batch(puzzles), generator(random_seed))


def generator(random_seed: int | None) -> np.random.Generator:
    if random_seed is not None and random_seed < 0:
        raise InputError(f"the random seed must be 0 or more, not {random_seed}")
    return np.random.default_rng(random_seed)


def random_morphs(batch: Batch, random: np.random.Generator) -> Batch:
    # Each puzzle takes 34 random numbers, so its morph does not depend on how a list is cut into
    # batches. Sorting them gives random orders: 12 for the bands and the rows in each, 12 for the
    # stacks and their columns, and 9 for the digits. The last decides whether to transpose.
    draws = random.random((len(batch), 34))
    orders = draws[:, :24].reshape(-1, 2, 4, 3).argsort()
    lines = (3 * orders[:, :, 0, :, None] + orders[:, :, 1:]).reshape(-1, 18)
    codes = np.hstack([draws[:, 33:] < 0.5, lines, draws[:, 24:33].argsort() + 1])
    return apply_codes(batch, codes.astype(np.uint8))


def apply_codes(batch: Batch, codes: Codes) -> Batch:
    """Apply one code to all puzzles, or each to its own."""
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
    """Each transform as text, as `str(Transform)` gives it."""
    shown = codes[:, 1:] + np.array([ord("1")] * 18 + [ord("0")] * 9, np.uint8)
    texts = (row.tobytes().decode() for row in shown)
    return [
        f"{'t/' if transposed else ''}r{text[:9]}/c{text[9:18]}/d{text[18:]}"
        for transposed, text in zip(codes[:, 0].tolist(), texts, strict=True)
    ]
