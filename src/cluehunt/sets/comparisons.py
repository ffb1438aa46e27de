"""The ways in which set operations compare puzzles: by puzzle, expansion, solution or pattern.

Each way turns a puzzle into a canonical key, which is the same for all morphs of the puzzle. Two
puzzles count as one if their keys are equal.
"""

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
    """Returns the keys of the puzzles' subcanon forms. The puzzles' clues must not clash."""
    return pack(forms_of(batch, "subcanon", threads))


def expansion_keys(batch: Batch, threads: int | None) -> Keys:
    """Returns each puzzle's canonical key after all its naked and hidden singles are placed."""
    return pack(map_slices(canonical_expansions, batch, threads))


def _solution_keys(batch: Batch, threads: int | None) -> Keys:
    grids = unique_solutions(batch, "a puzzle that is compared by its solution", threads)
    return pack(forms_of(grids, "minlex", threads))


class Comparison(NamedTuple):
    """One way to compare puzzles, which the user chooses with the argument `by`."""

    # Takes a batch and a number of threads, and returns a key for each puzzle. It raises
    # `PuzzleError` for a puzzle that has no key, such as one without a unique solution to compare.
    keys: Callable[[Batch, int | None], Keys]
    takes_patterns: bool = False  # Whether a file may hold bare patterns, with `x` for a clue.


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
