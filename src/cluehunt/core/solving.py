"""Solutions and verdicts. Here, clues that clash only mean that there is no solution."""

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

# What the kernel gives as the depth of a puzzle that is not unique.
NO_SOLUTION, SEVERAL_SOLUTIONS = -1, -2


class Verdict(IntEnum):
    """What `check` says of a puzzle."""

    MINIMAL = 0
    REDUNDANT = 1
    IRREDUCIBLE = 2
    MULTIPLE = 3
    UNSOLVABLE = 4

    def __str__(self) -> str:
        return self.name.lower()

    def __eq__(self, other: object) -> bool:
        """It equals its name too, so that `frame.verdict == "minimal"` is not silently false."""
        return str(self) == other if isinstance(other, str) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return str(self) != other if isinstance(other, str) else super().__ne__(other)

    __hash__ = IntEnum.__hash__


class _VerdictArray(ResultArray):
    """The values of verdicts, which show their names, and become `Verdict`s in a column."""

    def as_column(self) -> list[Verdict] | None:
        return list(map(Verdict, self.tolist())) if self.ndim == 1 else None

    def __repr__(self) -> str:
        names = np.array(list(map(str, Verdict))).take(np.asarray(self), mode="clip")
        return f"verdicts({np.array2string(names, separator=', ', prefix='verdicts(')})"


class Solved(NamedTuple):
    """For each puzzle, its solution and how many it has.

    A row of `grids` is blank unless the puzzle is unique. A count is 0, 1, or 2 for several.
    """

    grids: Batch
    counts: NDArray[np.uint8]


class Explanation(NamedTuple):
    """Why a puzzle has its verdict. Cells count from 0; an unsolvable puzzle has neither kind."""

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
    """The value of each puzzle's `Verdict`. As a column of a data frame, they show their names."""
    batch = as_batch(puzzles, allow_clashes=True)
    return map_slices(kernel().judge, batch, threads).view(_VerdictArray)


@checked
def explain(puzzles: Puzzles) -> list[Explanation]:
    """Each puzzle's spare clues, and the proof that the others are needed."""
    batch = as_batch(puzzles, allow_clashes=True)
    return explain_solvable(batch, count_solutions(batch, limit=1) > 0)


def explain_solvable(batch: Batch, solvable: NDArray[np.bool_]) -> list[Explanation]:
    """As `explain`, for a caller that knows already which puzzles have a solution."""
    return [
        _explained(puzzle) if has_solution else Explanation([], {})
        for puzzle, has_solution in zip(batch[:, None], solvable, strict=True)
    ]


@checked
def solve(puzzles: Puzzles, *, threads: int | None = None) -> Solved:
    """The solution of each unique puzzle, and which puzzles those are."""
    rows = map_slices(kernel().solve, as_batch(puzzles, allow_clashes=True), threads)
    counts = rows[:, 81].copy()
    return Solved(as_puzzle_array(rows[:, :81] * (counts == 1)[:, None]), counts)


@checked
def count_solutions(
    puzzles: Puzzles, *, limit: int | None = None, threads: int | None = None
) -> NDArray[np.uint64]:
    """The number of solutions of each puzzle, counted no further than `limit`."""
    batch, most = as_batch(puzzles, allow_clashes=True), _kernel_limit(limit)
    return map_slices(lambda part, cancel: kernel().count(part, cancel, most), batch, threads)


def list_solutions(
    puzzle: Batch, limit: int | None, forbid: Iterable[tuple[int, int]] = ()
) -> Batch:
    """The solutions of a batch of one in which no (cell, digit) of `forbid` holds."""
    forbidden = np.zeros(729, np.uint8)
    for cell, digit in forbid:
        forbidden[9 * cell + digit - 1] = 1
    return kernel().solutions(puzzle, CancelToken(), _kernel_limit(limit), forbidden)


def solution_batches(puzzle: Batch, limit: int | None) -> Iterator[Batch]:
    """The solutions of a batch of one, in bounded memory however many there are.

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
        # A case is likely to be too large as well, and counting tells that sooner than listing.
        if left > _SOLUTIONS_AT_A_TIME == count_solutions(case, limit=_SOLUTIONS_AT_A_TIME)[0]:
            waiting += _cases(case)
        elif len(grids := list_solutions(case, left)):
            left -= len(grids)
            yield grids


@checked
def expand(puzzles: Puzzles, *, threads: int | None = None) -> Batch:
    """Each puzzle with everything that naked and hidden singles place."""
    rows = map_slices(kernel().expand, as_batch(puzzles), threads)
    for index in np.flatnonzero(rows[:, 81] == 0)[:1].tolist():
        raise PuzzleError(index, "singles lead to a contradiction: it has no solution; take it out")
    return as_puzzle_array(rows[:, :81].copy())


def unique_solutions(batch: Batch, purpose: str, threads: int | None) -> Batch:
    """Each puzzle's solution. A puzzle that is not unique is refused, as by `require_unique`."""
    grids, counts = solve(batch, threads=threads)
    require_one_each(counts, purpose)
    return grids


def require_unique(batch: Batch, purpose: str, threads: int | None = None) -> None:
    """Refuse the first puzzle that is not unique.

    `purpose` says in the error what the puzzle is for, such as "a puzzle to minimize".
    """
    require_one_each(count_solutions(batch, limit=2, threads=threads), purpose)


def require_minimal(batch: Batch, purpose: str, threads: int | None = None) -> None:
    """Refuse the first puzzle that is not minimal. `purpose` is as in `require_unique`."""
    require_minimal_verdicts(check(batch, threads=threads), purpose)


def require_minimal_verdicts(verdicts: NDArray[np.integer], purpose: str) -> None:
    """As `require_minimal`, for a caller that has checked the puzzles already."""
    for index in np.flatnonzero(verdicts != Verdict.MINIMAL)[:1].tolist():
        verdict = Verdict(verdicts[index])
        cure = _HOW_TO_MINIMIZE if verdict is Verdict.REDUNDANT else "take it out"
        raise PuzzleError(index, f"{_FAULTS[verdict]}, but {purpose} must be minimal; {cure}")


def require_one_each(counts: NDArray[np.integer], purpose: str) -> None:
    """As `require_unique`, for a caller that has counted the solutions already."""
    for index in np.flatnonzero(counts != 1)[:1].tolist():
        fault = _FAULTS[Verdict.IRREDUCIBLE if counts[index] else Verdict.UNSOLVABLE]
        raise PuzzleError(index, f"{fault}, but {purpose} must be unique; take it out")


def _cases(puzzle: Batch) -> list[Batch]:
    """The puzzle with each digit in its first blank cell, from 9 down, to be taken from the end."""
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
