"""`Puzzle`: one puzzle, with a method for each function on batches."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from cluehunt import solving, symmetry
from cluehunt.batch import Batch, as_batch, to_strings
from cluehunt.errors import InputError, PuzzleError
from cluehunt.moves.near import near
from cluehunt.moves.twins import twins
from cluehunt.solving import Verdict


@dataclass(frozen=True, order=True, slots=True, init=False, repr=False)
class Puzzle:
    """An immutable set of clues that do not clash, from 81 characters or 81 numbers.

    Puzzles are equal when their cells are; compare their `canon()` to ignore morphs.
    """

    _text: str

    def __init__(self, cells: ArrayLike) -> None:
        try:
            batch = as_batch(cells)
        except PuzzleError as error:
            raise InputError(f"not a puzzle: {error.cause}") from None
        if len(batch) != 1:
            raise InputError(f"expected one puzzle, not {len(batch)}")
        object.__setattr__(self, "_text", to_strings(batch)[0])

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Puzzle({self._text!r})"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._batch()[0], dtype)

    @property
    def clue_count(self) -> int:
        return 81 - self._text.count(".")

    def check(self) -> Verdict:
        return Verdict(solving.check(self._batch())[0])

    def is_unique(self) -> bool:
        return self.count_solutions(limit=2) == 1

    def is_minimal(self) -> bool:
        return self.check() is Verdict.MINIMAL

    def solve(self) -> Puzzle | None:
        """The solution if there is exactly one, else None."""
        grids, counts = solving.solve(self._batch())
        return Puzzle(grids) if counts[0] == 1 else None

    def count_solutions(self, *, limit: int | None = None) -> int:
        return int(solving.count_solutions(self._batch(), limit=limit)[0])

    def solutions(
        self, *, limit: int | None = None, forbid: Iterable[tuple[int, int]] = ()
    ) -> list[Puzzle]:
        """Up to `limit` solutions in which no (cell, digit) of `forbid` holds. Cells are 0-80."""
        return _puzzles(solving.list_solutions(self._batch(), limit, forbid))

    def canon(self, form: str = "subcanon") -> Puzzle:
        return Puzzle(symmetry.canon(self._batch(), form))

    def near(
        self, *, minus: int | None = None, plus: int | None = None, floor: int | None = None
    ) -> list[Puzzle]:
        """Every minimal puzzle at {-minus,+plus}, or above the floor, in subcanon form."""
        return _puzzles(near(self._batch(), minus=minus, plus=plus, floor=floor))

    def twins(self) -> list[Puzzle]:
        """The other minimal twins, in subcanon form."""
        return _puzzles(twins(self._batch()))

    def _batch(self) -> Batch:
        return as_batch(self._text, allow_clashes=True)


def _puzzles(batch: Batch) -> list[Puzzle]:
    """The kernel's results need no checking."""
    puzzles = [object.__new__(Puzzle) for _ in range(len(batch))]
    for puzzle, text in zip(puzzles, to_strings(batch), strict=True):
        object.__setattr__(puzzle, "_text", text)
    return puzzles
