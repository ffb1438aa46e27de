"""Constraints: what all the puzzles of a campaign, or of one call of `generate`, have in common.

A constraint is a symmetry, a pattern, or nothing. It can test puzzles, morph them so that the
symmetry or the pattern is visible, and make random puzzles that pass it. It is an immutable value,
so it can be sent to any worker.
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

FEWEST_CLUES = 17  # No puzzle with fewer clues has a unique solution.

# An orbit is a cell with all its images under a symmetry. This table has the number of cells in the
# largest orbit, for the kinds of symmetry where that is not 2.
_ORBIT_CELLS = {"quarter-turn": 4, "both-mirrors": 4, "both-diagonals": 4, "full": 8}
_QUARTER_TURNED = "quarter-turn", "full"  # Their orbits have 4 or 8 cells, apart from the centre.
# Adding random orbits of clues often gives this size, under every kind of symmetry.
_USUAL_SYMMETRIC_SIZE = 24
# Annealing aims at the wanted sizes in this range, or else at the wanted size nearest to 24.
_ANNEALED_SIZES = range(20, 31)


@dataclass(frozen=True)
class Constraint:
    """The empty constraint, which every puzzle passes, and the base class of the real ones.

    The empty constraint is false as a bool.
    """

    symmetry: str | None = None
    pattern: str | None = None  # 81 characters: `x` for a clue, and `.` for a blank.

    @staticmethod
    def of(symmetry: str | None, pattern: Puzzles | None) -> Constraint:
        """Returns the constraint for a user's `symmetry` and `pattern`, after checking them.

        If both are given, some morph of the pattern must have the symmetry, and the constraint is
        then the pattern alone.
        """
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
        """Returns a phrase for messages, which completes the sentence "It keeps to ..."."""
        return "no symmetry or pattern"

    def is_same_as(self, other: Constraint) -> bool:
        """Returns whether the same puzzles pass both constraints. Patterns may be morphs."""
        return self == other

    def allows_size(self, clues: int) -> bool:
        return clues >= FEWEST_CLUES

    def holds(self, batch: Batch, threads: int | None) -> NDArray[np.bool_]:
        """Returns, for each puzzle, whether some morph of it meets the constraint."""
        return np.ones(len(batch), np.bool_)

    def require(self, batch: Batch, purpose: str, threads: int | None) -> None:
        """Raises `PuzzleError` for the first puzzle of which no morph meets the constraint.

        `purpose` says in the message what the puzzle is for, such as "a seed".
        """
        for index in np.flatnonzero(~self.holds(batch, threads))[:1].tolist():
            raise PuzzleError(index, f"no morph of it has {self}, but {purpose} must; take it out")

    def laid_out(self, batch: Batch, threads: int | None) -> Batch:
        """Morphs each puzzle to show the symmetry or the pattern, which it must already have."""
        return batch

    def attempts_at_a_time(self, sizes: Sequence[int] | None) -> int:
        """Returns how many attempts one call of `attempts` can make in about 0.01 s."""
        return 256

    def attempts(
        self, seed: int, numbers: range, cancel: CancelToken, sizes: Sequence[int] | None = None
    ) -> Batch:
        """Tries to make one random minimal puzzle for each of `numbers`, and returns the successes.

        Each attempt's random stream depends on `seed` and on its number. The puzzles show the
        symmetry or the pattern without being morphed. `sizes` are the numbers of clues that the
        caller wants, but puzzles of other sizes may be returned too.
        """
        return kernel().random_minimal(cancel, seed, numbers.start, len(numbers))


NO_CONSTRAINT = Constraint()


@dataclass(frozen=True)
class Symmetric(Constraint):
    """Requires that some morph of a puzzle's pattern has the `symmetry`. The digits are ignored."""

    symmetry: str

    def __post_init__(self) -> None:
        number_of_kind(self.symmetry, ALL_KINDS)

    def __str__(self) -> str:
        return f"the symmetry {self.symmetry}"

    @property
    def number(self) -> int:
        """Returns the number by which the kernel knows this symmetry."""
        return ALL_KINDS.index(self.symmetry)

    @property
    def orbit_cells(self) -> int:
        """Returns the number of cells in the largest orbit: a cell together with all its images."""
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
        """Returns the sizes to make by annealing, or an empty list if the quick method will do.

        The quick method adds random orbits of clues, and usually gives 21 to 24 clues. It is used
        unless `sizes` leaves out 24. Annealing draws a symmetric pattern of a chosen size, and then
        fits digits to it.
        """
        if sizes is None or _USUAL_SYMMETRIC_SIZE in sizes:
            return []
        possible = list(filter(self.allows_size, sizes))
        nearest = min(possible, key=lambda clues: abs(clues - _USUAL_SYMMETRIC_SIZE))
        return [clues for clues in possible if clues in _ANNEALED_SIZES] or [nearest]


@dataclass(frozen=True)
class OnPattern(Constraint):
    """Requires that some morph of a puzzle has its clues in exactly the cells of `pattern`."""

    def __post_init__(self) -> None:
        """Raises `InputError` if the pattern plainly cannot hold a unique puzzle."""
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
