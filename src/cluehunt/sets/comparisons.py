"""What the set operations may compare puzzles by. Each way gives a key that all morphs share."""

from collections.abc import Callable
from typing import NamedTuple

from cluehunt.core.batch import Batch, Keys, pack
from cluehunt.core.hardness import canonical_expansions
from cluehunt.core.patterns import canonical_patterns
from cluehunt.core.solving import unique_solutions
from cluehunt.core.symmetry import forms_of
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_slices


def canonical_keys(batch: Batch, threads: int | None) -> Keys:
    """The keys of the puzzles' subcanon forms. The caller must have ruled out clashing clues."""
    return pack(forms_of(batch, "subcanon", threads))


def expansion_keys(batch: Batch, threads: int | None) -> Keys:
    return pack(map_slices(canonical_expansions, batch, threads))


def _solution_keys(batch: Batch, threads: int | None) -> Keys:
    grids = unique_solutions(batch, "a puzzle that is compared by its solution", threads)
    return pack(forms_of(grids, "minlex", threads))


class Comparison(NamedTuple):
    """One value of the argument `by`."""

    keys: Callable[[Batch, int | None], Keys]  # It may raise `PuzzleError`.
    takes_patterns: bool = False


BY_PUZZLE = Comparison(canonical_keys)
COMPARISONS = {
    "puzzle": BY_PUZZLE,
    "expansion": Comparison(expansion_keys),
    "solution": Comparison(_solution_keys),
    "pattern": Comparison(lambda batch, threads: pack(canonical_patterns(batch, threads)), True),
}


def comparison_named(by: str) -> Comparison:
    if by not in COMPARISONS:
        raise InputError(f"`by` must be one of {', '.join(COMPARISONS)}, not {by!r}")
    return COMPARISONS[by]
