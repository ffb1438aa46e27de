"""`Puzzle`: one puzzle, with a method for each function on batches."""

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

    def _repr_svg_(self) -> str:
        return self.svg()

    def show(self, *, candidates: bool = False) -> str:
        """A boxed grid of text: the clues, or the `candidates` after singles and any tridagon."""
        return with_candidates(self._text) if candidates else drawing.as_text(self._text)

    def svg(self) -> str:
        return drawing.as_svg([self._text])

    @property
    def clue_count(self) -> int:
        return 81 - self._text.count(".")

    def check(self) -> Verdict:
        """Whether the puzzle is minimal, and if not, why not."""
        return Verdict(solving.check(self._batch())[0])

    def explain(self) -> Explanation:
        """The spare clues, and the proof that each other clue is needed."""
        return solving.explain(self._batch())[0]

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

    @checked
    def solutions(
        self, *, limit: int | None = None, forbid: Iterable[tuple[int, int]] = ()
    ) -> list[Puzzle]:
        """Up to `limit` solutions in which no (cell, digit) of `forbid` holds. Cells are 0-80."""
        return _puzzles(solving.list_solutions(self._batch(), limit, forbid))

    def expand(self) -> Puzzle:
        """The puzzle with everything that naked and hidden singles place."""
        return Puzzle(solving.expand(self._batch()))

    def depth(self) -> int | None:
        """The trial-and-error depth, or None if the puzzle is not unique."""
        depth = int(rating.depth_codes(self._batch(), None)[0])
        return depth if depth >= 0 else None

    def rate(
        self, *, by: str | Iterable[str] = rating.USUAL_FIELDS, limit: int = rating.USUAL_LIMIT
    ) -> dict[str, int | None]:
        """Each field of `cluehunt.rate`. It is None if it does not exist, or if not unique."""
        columns = rating.rate(self._batch(), by=by, limit=limit)
        return {field: int(value) if value >= 0 else None for field, (value,) in columns.items()}

    @checked
    def canon(self, form: str = "subcanon") -> Puzzle:
        """The canonical form, which all morphs of the puzzle share."""
        if form == "pattern":
            raise InputError("a pattern is not a puzzle; call pattern()")
        return Puzzle(symmetry.canon(self._batch(), form))

    def pattern(self) -> str:
        """The canonical pattern, with `x` for a clue."""
        return to_strings(symmetry.canon(self._batch(), "pattern"))[0].replace("1", "x")

    def canon_transform(self, form: str = "subcanon") -> Transform:
        """A transform that takes the puzzle to its canonical form."""
        return symmetry.canon_transforms(self._batch(), form)[0]

    def automorphisms(self) -> int:
        """The number of cell maps that, with a relabelling, give the puzzle back."""
        return int(symmetry.automorphisms(self._batch())[0])

    def morph(
        self, transform: Transform | str | None = None, *, random_seed: int | None = None
    ) -> Puzzle:
        """The morph that `transform` gives, or else a random one."""
        if transform is not None:
            way = transform if isinstance(transform, Transform) else Transform.parse(str(transform))
            return Puzzle(way.apply(self._batch()))
        return Puzzle(transforms.morph(self._batch(), random_seed=random_seed))

    def distance(self, other: Puzzle | str) -> Distance:
        """The least {-n,+m} that leads from this puzzle to a morph of the other."""
        return distance(self._batch(), Puzzle(other)._batch())[0]

    def unavoidable_sets(self, *, max_size: int = USUAL_SIZE) -> UnavoidableSets:
        """The minimal unavoidable sets of up to `max_size` cells in the puzzle's solution."""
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
        """Every minimal puzzle at {-minus,+plus}, or above the floor."""
        return _puzzles(
            near(self._batch(), minus=minus, plus=plus, floor=floor, min_clues=min_clues)
        )

    def minus(self, n: int) -> list[Puzzle]:
        """Every puzzle with `n` clues fewer."""
        return _puzzles(minus(self._batch(), n))

    def plus(self, m: int) -> list[Puzzle]:
        """Every minimal puzzle with up to `m` clues more."""
        return _puzzles(plus(self._batch(), m))

    def minimize(self, *, min_clues: int = 0) -> list[Puzzle]:
        """Every minimal puzzle inside this one, which must be unique."""
        return _puzzles(minimize(self._batch(), min_clues=min_clues))

    def twins(self, *, redundant_too: bool = False) -> list[Puzzle]:
        """The other minimal puzzles with this pattern, and this solution in every blank cell."""
        return _puzzles(twins(self._batch(), redundant_too=redundant_too))

    def swaps(self, *, max_size: int = USUAL_SIZE, min_clues: int = 0) -> list[Puzzle]:
        """The minimal puzzles that come from refilling one unavoidable set of the solution."""
        return _puzzles(swaps(self._batch(), max_size=max_size, min_clues=min_clues))

    def _batch(self) -> Batch:
        return as_batch(self._text, allow_clashes=True)


def _puzzles(batch: Batch) -> list[Puzzle]:
    """A `Puzzle` for each row, made without the checks, which the kernel's results do not need."""
    puzzles = [object.__new__(Puzzle) for _ in range(len(batch))]
    for puzzle, text in zip(puzzles, to_strings(batch), strict=True):
        object.__setattr__(puzzle, "_text", text)
    return puzzles
