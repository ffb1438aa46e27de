"""What all the puzzles of a campaign, or of one call of `generate`, must have in common.

That is a symmetry, a pattern, or nothing. A constraint tests puzzles, lays them out so that it
shows, and makes random puzzles that pass it. It is a plain value, so it can go to any worker.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core import patterns
from cluehunt.core.batch import Batch, Puzzles, as_marked
from cluehunt.core.patterns import ALL_KINDS, number_of_kind
from cluehunt.errors import InputError, PuzzleError
from cluehunt.system.variant import kernel

FEWEST_CLUES = 17  # No unique puzzle has fewer.

# The most cells in one orbit, for the kinds where that is not 2.
_ORBIT_CELLS = {"quarter-turn": 4, "both-mirrors": 4, "both-diagonals": 4, "full": 8}
_QUARTER_TURNED = "quarter-turn", "full"  # Their orbits have 4 or 8 cells, apart from the centre.
_USUAL_SYMMETRIC_SIZE = 24  # Every kind's quick method gives this size often.
_ANNEALED_SIZES = range(20, 31)


@dataclass(frozen=True)
class Constraint:
    """No constraint at all, which is false as a bool. The subclasses are the real ones."""

    symmetry: str | None = None
    pattern: str | None = None  # 81 characters: `x` for a clue, and `.` for a blank.

    @staticmethod
    def of(symmetry: str | None, pattern: Puzzles | None) -> Constraint:
        """Checks a user's arguments. A pattern that is given with a symmetry must have it."""
        symmetric = NO_CONSTRAINT if symmetry is None else Symmetric(symmetry)
        if pattern is None:
            return symmetric
        marks = patterns.one_pattern(pattern)
        if not symmetric.holds(marks, 1)[0]:
            raise InputError(f"no morph of that `pattern` has the symmetry {symmetry}")
        return OnPattern(pattern="".join(np.where(marks[0], "x", ".")))

    def __bool__(self) -> bool:
        return bool(self.symmetry or self.pattern)

    def __str__(self) -> str:
        """Completes "It keeps to ..."."""
        return "no symmetry or pattern"

    def is_same_as(self, other: Constraint) -> bool:
        """Returns whether the same puzzles pass both. Two patterns may differ by a morph."""
        return self == other

    def allows_size(self, clues: int) -> bool:
        return clues >= FEWEST_CLUES

    def holds(self, batch: Batch, threads: int | None) -> NDArray[np.bool_]:
        """For each puzzle, whether some morph of it passes."""
        return np.ones(len(batch), np.bool_)

    def require(self, batch: Batch, purpose: str, threads: int | None) -> None:
        """Refuses the first puzzle that does not pass. `purpose` is a phrase such as "a seed"."""
        for index in np.flatnonzero(~self.holds(batch, threads))[:1].tolist():
            raise PuzzleError(index, f"no morph of it has {self}, but {purpose} must; take it out")

    def laid_out(self, batch: Batch, threads: int | None) -> Batch:
        """For each puzzle that passes, a morph in which that shows."""
        return batch

    def attempts_at_a_time(self, sizes: Sequence[int] | None) -> int:
        """Returns about as many of the `attempts` as take a hundredth of a second."""
        return 256

    def attempts(
        self, seed: int, numbers: range, cancel: CancelToken, sizes: Sequence[int] | None = None
    ) -> Batch:
        """Returns the random minimal puzzle of each attempt that succeeds, laid out.

        `sizes` are the numbers of clues that the caller wants. Others may come too.
        """
        return kernel().random_minimal(cancel, seed, numbers.start, len(numbers))


NO_CONSTRAINT = Constraint()


@dataclass(frozen=True)
class Symmetric(Constraint):
    """Some morph of the pattern has the `symmetry`. The digits need not have it."""

    symmetry: str

    def __post_init__(self) -> None:
        number_of_kind(self.symmetry, ALL_KINDS)

    def __str__(self) -> str:
        return f"the symmetry {self.symmetry}"

    @property
    def number(self) -> int:
        return ALL_KINDS.index(self.symmetry)

    @property
    def orbit_cells(self) -> int:
        """The most cells that the symmetry ties together."""
        return _ORBIT_CELLS.get(self.symmetry, 2)

    def allows_size(self, clues: int) -> bool:
        is_whole = self.symmetry not in _QUARTER_TURNED or clues % 4 <= 1
        return is_whole and super().allows_size(clues)

    def holds(self, batch: Batch, threads: int | None) -> NDArray[np.bool_]:
        return patterns.symmetric_codes(batch, self.number, threads)[:, -1] > 0

    def laid_out(self, batch: Batch, threads: int | None) -> Batch:
        return patterns.symmetric_morphs(batch, self.number, threads)

    def attempts_at_a_time(self, sizes: Sequence[int] | None) -> int:
        return 1 if self._annealed_sizes(sizes) else super().attempts_at_a_time(sizes)

    def attempts(
        self, seed: int, numbers: range, cancel: CancelToken, sizes: Sequence[int] | None = None
    ) -> Batch:
        in_turn = self._annealed_sizes(sizes) or [0]
        clues = in_turn[numbers.start % len(in_turn)]
        first, count = numbers.start, len(numbers)
        return kernel().random_symmetric(cancel, seed, first, count, self.number, clues)

    def _annealed_sizes(self, sizes: Sequence[int] | None) -> list[int]:
        """The quick method gives 21 to 24 clues. Other sizes need digits fitted to a pattern."""
        if sizes is None or _USUAL_SYMMETRIC_SIZE in sizes:
            return []
        possible = list(filter(self.allows_size, sizes))
        nearest = min(possible, key=lambda clues: abs(clues - _USUAL_SYMMETRIC_SIZE))
        return [clues for clues in possible if clues in _ANNEALED_SIZES] or [nearest]


@dataclass(frozen=True)
class OnPattern(Constraint):
    """Some morph has the `pattern`."""

    def __post_init__(self) -> None:
        """Refuses a pattern that can be seen at once to hold no unique puzzle."""
        cells = self.marks.reshape(9, 9) != 0
        if cells.sum() < FEWEST_CLUES:
            cause = f"it has {cells.sum()} clues, and a unique puzzle has at least {FEWEST_CLUES}"
        elif _has_two_empty_rows(cells) or _has_two_empty_rows(cells.T):
            cause = "two rows of a band, or two columns of a stack, are empty and could swap"
        else:
            return
        raise InputError(f"no puzzle has that `pattern`: {cause}")

    def __str__(self) -> str:
        return f"the pattern {self.pattern}"

    @property
    def marks(self) -> Batch:
        return as_marked(str(self.pattern))

    def is_same_as(self, other: Constraint) -> bool:
        return isinstance(other, OnPattern) and bool(self.holds(other.marks, 1)[0])

    def allows_size(self, clues: int) -> bool:
        return clues == str(self.pattern).count("x")

    def holds(self, batch: Batch, threads: int | None) -> NDArray[np.bool_]:
        return patterns.have_pattern(batch, self.marks, threads)

    def laid_out(self, batch: Batch, threads: int | None) -> Batch:
        return patterns.onto(batch, self.marks, threads)

    def attempts_at_a_time(self, sizes: Sequence[int] | None) -> int:
        return 1

    def attempts(
        self, seed: int, numbers: range, cancel: CancelToken, sizes: Sequence[int] | None = None
    ) -> Batch:
        return kernel().random_on_pattern(cancel, seed, numbers.start, len(numbers), self.marks)


def _has_two_empty_rows(cells: NDArray[np.bool_]) -> bool:
    """Returns whether some band has at most one row with a clue."""
    return bool(cells.reshape(3, 3, 9).any(axis=2).sum(axis=1).min() < 2)
