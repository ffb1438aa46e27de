"""`Puzzle`, which holds one puzzle, and offers the main functions on batches as its methods."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from cluehunt.arguments import checked
from cluehunt.clusters.distances import Distance, distance
from cluehunt.core import rating, solving, symmetry, transforms
from cluehunt.core.batch import Batch, as_batch, to_strings
from cluehunt.core.solving import Explanation, Verdict
from cluehunt.core.transforms import Transform
from cluehunt.core.unavoidable import USUAL_SIZE, UnavoidableSets, unavoidable_sets
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats import drawing
from cluehunt.formats.pencil_marks import with_candidates
from cluehunt.moves.minimize import minimize
from cluehunt.moves.minus import minus
from cluehunt.moves.near import near
from cluehunt.moves.plus import plus
from cluehunt.moves.swaps import swaps
from cluehunt.moves.twins import twins


@dataclass(frozen=True, order=True, slots=True, init=False, repr=False)
class Puzzle:
    """One Sudoku puzzle: an immutable set of clues that do not clash, with any number of solutions.

    `cells` is a string of 81 characters with one of `.0*_-` for a blank, or 81 numbers with 0 for a
    blank, or anything else that `as_batch` reads as one puzzle. Raises `InputError` if `cells` is
    not exactly one puzzle, or if its clues clash.

    `str` gives the 81 characters, with `.` for a blank. Puzzles can be hashed and sorted, and draw
    themselves in Jupyter. They are equal when their cells are; compare their `canon()` to treat
    morphs as equal.

    The methods `near`, `minus`, `plus`, `minimize`, `twins` and `swaps` return sorted lists without
    repeats, in the canonical form that `canon()` gives. The functions of the same names in
    `cluehunt` take many puzzles at once, and have more options.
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

    def _repr_svg_(self) -> str:
        return self.svg()

    def show(self, *, candidates: bool = False) -> str:
        """Returns the puzzle as a boxed grid of text.

        With `candidates`, it shows the pencil marks that are left after singles, and marks any
        tridagon, as the forum posts them.
        """
        return with_candidates(self._text) if candidates else drawing.as_text(self._text)

    def svg(self) -> str:
        """Returns a picture of the puzzle, as the text of an SVG image."""
        return drawing.as_svg([self._text])

    @property
    def clue_count(self) -> int:
        """The number of clues."""
        return 81 - self._text.count(".")

    def check(self) -> Verdict:
        """Returns the `Verdict` that says whether the puzzle is minimal, and if not, why not."""
        return Verdict(solving.check(self._batch())[0])

    def explain(self) -> Explanation:
        """Returns an `Explanation`: the spare clues, and proof that the other clues are needed."""
        return solving.explain(self._batch())[0]

    def is_unique(self) -> bool:
        """Returns whether the puzzle has exactly one solution."""
        return self.count_solutions(limit=2) == 1

    def is_minimal(self) -> bool:
        """Returns whether the puzzle has one solution, and would gain more without any one clue."""
        return self.check() is Verdict.MINIMAL

    def solve(self) -> Puzzle | None:
        """Returns the solution if there is exactly one, and otherwise None."""
        grids, counts = solving.solve(self._batch())
        return Puzzle(grids) if counts[0] == 1 else None

    def count_solutions(self, *, limit: int | None = None) -> int:
        """Returns the number of solutions. Counting stops at `limit`, if that is given."""
        return int(solving.count_solutions(self._batch(), limit=limit)[0])

    @checked
    def solutions(
        self, *, limit: int | None = None, forbid: Iterable[tuple[int, int]] = ()
    ) -> list[Puzzle]:
        """Returns a list of the solutions, or of at most `limit` of them.

        `forbid` lists pairs (cell, digit), and leaves out every solution that has such a digit in
        its cell. Cells count from 0 to 80 in reading order. Raises `InputError` if a pair is out of
        range.
        """
        return _puzzles(solving.list_solutions(self._batch(), limit, forbid))

    def expand(self) -> Puzzle:
        """Returns the puzzle after naked and hidden singles have placed all they can.

        Raises `PuzzleError` if singles lead to a contradiction.
        """
        return Puzzle(solving.expand(self._batch()))

    def depth(self) -> int | None:
        """Returns the trial-and-error depth (see `cluehunt.rate`), or None if it is not unique."""
        depth = int(rating.depth_codes(self._batch(), None)[0])
        return depth if depth >= 0 else None

    def rate(
        self, *, by: str | Iterable[str] = rating.USUAL_FIELDS, limit: int = rating.USUAL_LIMIT
    ) -> dict[str, int | None]:
        """Returns a dict with the value of each field in `by`, as `cluehunt.rate` defines them.

        The fields are "depth", "b", "bxb", "bxbb", "rating" and "tridagon". A length of braid of
        `limit` or more is given as `limit`. A value is None if it does not exist, or if the puzzle
        is not unique. Raises `InputError` for an unknown field.
        """
        columns = rating.rate(self._batch(), by=by, limit=limit)
        return {field: int(value) if value >= 0 else None for field, (value,) in columns.items()}

    @checked
    def canon(self, form: str = "subcanon") -> Puzzle:
        """Returns the canonical form, which is the same for all the morphs of the puzzle.

        `form` is "subcanon", "minlex", "patminlex" or "solution", as `cluehunt.canon` defines them.
        Raises `InputError` for any other form, and for "solution" if the puzzle is not unique.
        """
        if form == "pattern":
            raise InputError("a pattern is not a puzzle; call pattern()")
        return Puzzle(symmetry.canon(self._batch(), form))

    def pattern(self) -> str:
        """Returns the canonical pattern as a string, with `x` for a clue and `.` for a blank."""
        return to_strings(symmetry.canon(self._batch(), "pattern"))[0].replace("1", "x")

    def canon_transform(self, form: str = "subcanon") -> Transform:
        """Returns a `Transform` that takes the puzzle to the canonical `form` (see `canon`).

        Raises `InputError` for an unknown form, and for "solution" if the puzzle is not unique.
        """
        return symmetry.canon_transforms(self._batch(), form)[0]

    def automorphisms(self) -> int:
        """Returns how many rearrangements of the cells give this puzzle back after a relabelling.

        The identity counts, so most puzzles have 1.
        """
        return int(symmetry.automorphisms(self._batch())[0])

    def morph(
        self, transform: Transform | str | None = None, *, random_seed: int | None = None
    ) -> Puzzle:
        """Returns the morph that `transform` gives, or a random morph if `transform` is None.

        `transform` is a `Transform` or its text. The same `random_seed` gives the same random
        morph. Raises `InputError` if the text is not a transform, or if the seed is negative.
        """
        if transform is not None:
            way = transform if isinstance(transform, Transform) else Transform.parse(str(transform))
            return Puzzle(way.apply(self._batch()))
        return Puzzle(transforms.morph(self._batch(), random_seed=random_seed))

    def distance(self, other: Puzzle | str) -> Distance:
        """Returns the `Distance` from this puzzle to the nearest morph of `other`.

        It says how many clues must be deleted from this puzzle, and how many added, to reach that
        morph. Raises `InputError` if `other` is not one valid puzzle.
        """
        return distance(self._batch(), Puzzle(other)._batch())[0]

    def unavoidable_sets(self, *, max_size: int = USUAL_SIZE) -> UnavoidableSets:
        """Returns the solution's minimal unavoidable sets of up to `max_size` cells (4 to 30).

        An unavoidable set is a set of cells that can be refilled in another way. Raises
        `PuzzleError` if the puzzle is not unique.
        """
        return unavoidable_sets(self._batch(), max_size=max_size)[0]

    # The moves give their results sorted, in subcanon form.

    def near(
        self,
        *,
        minus: int | None = None,
        plus: int | None = None,
        floor: int | None = None,
        min_clues: int = 0,
    ) -> list[Puzzle]:
        """Returns every minimal puzzle made by deleting `minus` clues and adding up to `plus`.

        In place of `minus`, give `floor` to delete clues until that many are left. `plus` is
        unlimited by default, which only suits puzzles with many clues. Results with fewer than
        `min_clues` clues are left out.

        Raises `InputError` unless exactly one of `minus` and `floor` is given, or if the puzzle has
        too few clues for it. Raises `UnfinishedError` if the results do not fit in memory.
        """
        return _puzzles(
            near(self._batch(), minus=minus, plus=plus, floor=floor, min_clues=min_clues)
        )

    def minus(self, n: int) -> list[Puzzle]:
        """Returns every puzzle made by deleting `n` clues, whatever its number of solutions.

        Raises `PuzzleError` if the puzzle has fewer than `n` clues.
        """
        return _puzzles(minus(self._batch(), n))

    def plus(self, m: int) -> list[Puzzle]:
        """Returns every minimal puzzle made by adding from 0 to `m` clues.

        Raises `UnfinishedError` if the results do not fit in memory.
        """
        return _puzzles(plus(self._batch(), m))

    def minimize(self, *, min_clues: int = 0) -> list[Puzzle]:
        """Returns every minimal puzzle that is a subset of this one and has `min_clues` or more.

        Raises `PuzzleError` if this puzzle is not unique, and `UnfinishedError` if the results do
        not fit in memory.
        """
        return _puzzles(minimize(self._batch(), min_clues=min_clues))

    def twins(self, *, redundant_too: bool = False) -> list[Puzzle]:
        """Returns the other puzzles with this pattern and the same solution in every blank cell.

        Twins with a spare clue are left out, unless `redundant_too` is true. Each twin has as many
        solutions as this puzzle. Raises `PuzzleError` if there is no solution, and
        `UnfinishedError` if there are over a million twins.
        """
        return _puzzles(twins(self._batch(), redundant_too=redundant_too))

    def swaps(self, *, max_size: int = USUAL_SIZE, min_clues: int = 0) -> list[Puzzle]:
        """Returns the minimal puzzles that come from refilling one unavoidable set of the solution.

        It tries the minimal sets of up to `max_size` cells, and those within two rows, two columns
        or two digits. Results with fewer than `min_clues` clues are left out. `cluehunt.swaps` has
        the details. Raises `PuzzleError` if this puzzle is not unique, and `UnfinishedError` if the
        results do not fit in memory.
        """
        return _puzzles(swaps(self._batch(), max_size=max_size, min_clues=min_clues))

    def _batch(self) -> Batch:
        return as_batch(self._text, allow_clashes=True)


def _puzzles(batch: Batch) -> list[Puzzle]:
    """Returns a `Puzzle` for each row, skipping the checks that kernel results do not need."""
    puzzles = [object.__new__(Puzzle) for _ in range(len(batch))]
    for puzzle, text in zip(puzzles, to_strings(batch), strict=True):
        object.__setattr__(puzzle, "_text", text)
    return puzzles
