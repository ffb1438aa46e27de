"""Solves puzzles, counts their solutions, and says whether they are minimal.

Except in `expand`, clues that clash are not an error here. They mean that there is no solution.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, as_batch, as_puzzle_array, to_strings
from cluehunt.core.result_array import ResultArray
from cluehunt.errors import PuzzleError
from cluehunt.system.parallel import map_slices
from cluehunt.system.variant import kernel

_NO_LIMIT = 2**64 - 1  # Counting that far would take millennia.
_SOLUTIONS_AT_A_TIME = 1 << 16

# The codes that the kernel gives as the depth of a puzzle that is not unique.
NO_SOLUTION, SEVERAL_SOLUTIONS = -1, -2


class Verdict(IntEnum):
    """What `check` says of a puzzle. A clue is spare if deleting it adds no solution.

    - `MINIMAL`: it has one solution and no spare clue.
    - `REDUNDANT`: it has one solution and a spare clue.
    - `IRREDUCIBLE`: it has several solutions and no spare clue.
    - `MULTIPLE`: it has several solutions and a spare clue.
    - `UNSOLVABLE`: it has no solution.

    A verdict prints as its name in lower case, and equals both that string and its number.
    """

    MINIMAL = 0
    REDUNDANT = 1
    IRREDUCIBLE = 2
    MULTIPLE = 3
    UNSOLVABLE = 4

    def __str__(self) -> str:
        return self.name.lower()

    def __eq__(self, other: object) -> bool:
        """Also equals its lower-case name, so that `frame.verdict == "minimal"` works."""
        return str(self) == other if isinstance(other, str) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return str(self) != other if isinstance(other, str) else super().__ne__(other)

    __hash__ = IntEnum.__hash__


class _VerdictArray(ResultArray):
    """An array of verdict numbers. It prints their names, and becomes `Verdict`s in pandas."""

    def as_column(self) -> list[Verdict] | None:
        return list(map(Verdict, self.tolist())) if self.ndim == 1 else None

    def __repr__(self) -> str:
        names = np.array(list(map(str, Verdict))).take(np.asarray(self), mode="clip")
        return f"verdicts({np.array2string(names, separator=', ', prefix='verdicts(')})"


class Solved(NamedTuple):
    """What `solve` returns: the solution of each puzzle, and how many solutions it has.

    `grids` is a batch of shape (n, 81), in which a row is all zeros unless the puzzle has exactly
    one solution. `counts` has the shape (n,), and holds 0, 1, or 2 for two solutions or more.
    """

    grids: Batch
    counts: NDArray[np.uint8]


class Explanation(NamedTuple):
    """What `explain` returns for one puzzle: its spare clues, and why the others are needed.

    `spare` lists the cells whose clue can be deleted without adding a solution. `witnesses` maps
    the cell of every other clue to a full grid, as a string, that contradicts that clue and no
    other. Cells count from 0 to 80 in reading order. Both are empty if the puzzle has no solution.
    """

    spare: list[int]  # The cells whose clue can be deleted without adding a solution.
    witnesses: dict[int, str]  # For each other clue's cell, a grid that contradicts it alone.


_FAULTS = {
    Verdict.REDUNDANT: "it has a clue to spare",
    Verdict.IRREDUCIBLE: "it has several solutions",
    Verdict.MULTIPLE: "it has several solutions and a clue to spare",
    Verdict.UNSOLVABLE: "it has no solution",
}
_HOW_TO_MINIMIZE = "`minimize` gives the minimal puzzles inside it"


@checked
def check(puzzles: Puzzles, *, threads: int | None = None) -> NDArray[np.uint8]:
    """Says whether each puzzle is minimal, and if not, why not.

    Returns a `uint8` array with the number of each puzzle's `Verdict`, so `check(puzzles) ==
    Verdict.MINIMAL` is a mask of the minimal ones. When the array is printed, or assigned to a
    column of a data frame, it shows the verdicts' names.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    A puzzle whose clues clash is unsolvable. Raises `InputError` if a puzzle is malformed.
    """
    batch = as_batch(puzzles, allow_clashes=True)
    return map_slices(kernel().judge, batch, threads).view(_VerdictArray)


@checked
def explain(puzzles: Puzzles) -> list[Explanation]:
    """Returns each puzzle's spare clues, and the proof that its other clues are needed.

    The result is a list with an `Explanation` for each puzzle. `puzzles` is one puzzle or many, as
    `as_batch` takes them. Clues that clash count as having no solution. Raises `InputError` if a
    puzzle is malformed.
    """
    batch = as_batch(puzzles, allow_clashes=True)
    return explain_solvable(batch, count_solutions(batch, limit=1) > 0)


def explain_solvable(batch: Batch, solvable: NDArray[np.bool_]) -> list[Explanation]:
    """Does the work of `explain`, given a mask of the puzzles that are `solvable`."""
    return [
        _explained(puzzle) if has_solution else Explanation([], {})
        for puzzle, has_solution in zip(batch[:, None], solvable, strict=True)
    ]


@checked
def solve(puzzles: Puzzles, *, threads: int | None = None) -> Solved:
    """Solves each puzzle, and returns a `Solved` pair of arrays, `grids` and `counts`.

    A row of `grids` is the solution if the puzzle has exactly one, and all zeros otherwise. A count
    is 0, 1, or 2 for two solutions or more.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    A puzzle whose clues clash has no solution. Raises `InputError` if a puzzle is malformed.
    """
    rows = map_slices(kernel().solve, as_batch(puzzles, allow_clashes=True), threads)
    counts = rows[:, 81].copy()
    return Solved(as_puzzle_array(rows[:, :81] * (counts == 1)[:, None]), counts)


@checked
def count_solutions(
    puzzles: Puzzles, *, limit: int | None = None, threads: int | None = None
) -> NDArray[np.uint64]:
    """Returns a `uint64` array with the number of solutions of each puzzle.

    Counting stops at `limit`, so `limit=2` is a quick test for uniqueness. By default there is no
    limit, and a puzzle with very few clues may then take practically for ever.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    A puzzle whose clues clash has no solution. Raises `InputError` if a puzzle is malformed.
    """
    batch, most = as_batch(puzzles, allow_clashes=True), _kernel_limit(limit)
    return map_slices(lambda part, cancel: kernel().count(part, cancel, most), batch, threads)


def list_solutions(
    puzzle: Batch, limit: int | None, forbid: Iterable[tuple[int, int]] = ()
) -> Batch:
    """Returns up to `limit` solutions of `puzzle`, which is a batch of one.

    `forbid` lists pairs (cell, digit). No solution that is returned has such a digit in its cell.
    """
    forbidden = np.zeros(729, np.uint8)
    for cell, digit in forbid:
        forbidden[9 * cell + digit - 1] = 1
    return kernel().solutions(puzzle, CancelToken(), _kernel_limit(limit), forbidden)


def solution_batches(puzzle: Batch, limit: int | None) -> Iterator[Batch]:
    """Yields up to `limit` solutions of `puzzle`, a batch of one, in batches of bounded size.

    The kernel cannot resume a listing. So a puzzle with too many solutions for one batch is split
    into nine cases, one for each digit in its first blank cell.
    """
    left = _kernel_limit(limit)
    grids = list_solutions(puzzle, min(left, _SOLUTIONS_AT_A_TIME))
    waiting = _cases(puzzle) if len(grids) == _SOLUTIONS_AT_A_TIME < left else []
    if len(grids) and not waiting:
        yield grids
    while waiting and left:
        case = waiting.pop()
        # A case probably has too many solutions as well. Counting shows that sooner than listing.
        if left > _SOLUTIONS_AT_A_TIME == count_solutions(case, limit=_SOLUTIONS_AT_A_TIME)[0]:
            waiting += _cases(case)
        elif len(grids := list_solutions(case, left)):
            left -= len(grids)
            yield grids


@checked
def expand(puzzles: Puzzles, *, threads: int | None = None) -> Batch:
    """Returns a batch with each puzzle after naked and hidden singles have placed all they can.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Raises `PuzzleError` if singles lead to a contradiction, and `InputError` if a puzzle is
    malformed or has clues that clash.
    """
    rows = map_slices(kernel().expand, as_batch(puzzles), threads)
    for index in np.flatnonzero(rows[:, 81] == 0)[:1].tolist():
        raise PuzzleError(index, "singles lead to a contradiction: it has no solution; take it out")
    return as_puzzle_array(rows[:, :81].copy())


def unique_solutions(batch: Batch, purpose: str, threads: int | None) -> Batch:
    """Returns each puzzle's solution. Raises as `require_unique` does if a puzzle is not unique."""
    grids, counts = solve(batch, threads=threads)
    require_one_each(counts, purpose)
    return grids


def require_unique(batch: Batch, purpose: str, threads: int | None = None) -> None:
    """Raises `PuzzleError` for the first puzzle that does not have exactly one solution.

    `purpose` says in the message what the puzzle is for, such as "a puzzle to minimize".
    """
    require_one_each(count_solutions(batch, limit=2, threads=threads), purpose)


def require_minimal(batch: Batch, purpose: str, threads: int | None = None) -> None:
    """Raises `PuzzleError` for the first puzzle that is not minimal.

    `purpose` says in the message what the puzzle is for, such as "a seed".
    """
    require_minimal_verdicts(check(batch, threads=threads), purpose)


def require_minimal_verdicts(verdicts: NDArray[np.integer], purpose: str) -> None:
    """Raises as `require_minimal` does, given the `verdicts` that `check` has already returned."""
    for index in np.flatnonzero(verdicts != Verdict.MINIMAL)[:1].tolist():
        verdict = Verdict(verdicts[index])
        cure = _HOW_TO_MINIMIZE if verdict is Verdict.REDUNDANT else "take it out"
        raise PuzzleError(index, f"{_FAULTS[verdict]}, but {purpose} must be minimal; {cure}")


def require_one_each(counts: NDArray[np.integer], purpose: str) -> None:
    """Raises as `require_unique` does, given the puzzles' `counts` of solutions."""
    for index in np.flatnonzero(counts != 1)[:1].tolist():
        fault = _FAULTS[Verdict.IRREDUCIBLE if counts[index] else Verdict.UNSOLVABLE]
        raise PuzzleError(index, f"{fault}, but {purpose} must be unique; take it out")


def _cases(puzzle: Batch) -> list[Batch]:
    """Returns nine copies of `puzzle`, each with a different digit in its first blank cell.

    The digits run from 9 down to 1, so that popping from the list gives them in ascending order.
    """
    cases = puzzle.repeat(9, axis=0)
    cases[:, puzzle.argmin()] = range(9, 0, -1)
    return list(cases[:, None])


def _explained(puzzle: Batch) -> Explanation:
    grids = kernel().witnesses(puzzle, CancelToken())
    needed = np.flatnonzero(grids[:, 0])
    spare = np.setdiff1d(np.flatnonzero(puzzle), needed).tolist()
    return Explanation(spare, dict(zip(needed.tolist(), to_strings(grids[needed]), strict=True)))


def _kernel_limit(limit: int | None) -> int:
    return min(limit or _NO_LIMIT, _NO_LIMIT)
