"""Tests that pick puzzles out of a list."""

from collections.abc import Callable, Iterable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core import rating
from cluehunt.core.batch import Batch, Puzzles, as_batch, clue_counts
from cluehunt.core.patterns import canonical_patterns, number_of_kind, one_pattern, symmetry_bits


@checked
def select(
    puzzles: Puzzles,
    *,
    clues: int | Iterable[int] | None = None,
    pattern: Puzzles | None = None,
    symmetry: str | None = None,
    digits: int | None = None,
    depth: int | None = None,
    threads: int | None = None,
) -> NDArray[np.bool_]:
    """For each puzzle, whether it passes every test that is given.

    It must have one of those numbers of `clues`, a morph with that `pattern` and one with that
    `symmetry`, that number of distinct `digits`, and that `depth`.
    """
    batch, tests = as_batch(puzzles), list[Callable[[Batch], NDArray[np.bool_]]]()
    if clues is not None:
        is_wanted = np.isin(np.arange(82), cast("list[int]", clues))
        tests.append(lambda some: is_wanted[clue_counts(some)])
    if digits is not None:
        tests.append(lambda some: _distinct_digits(some) == digits)
    if symmetry is not None:
        bit = 1 << number_of_kind(symmetry)
        tests.append(lambda some: symmetry_bits(some, threads) & bit != 0)
    if pattern is not None:
        form = canonical_patterns(one_pattern(pattern), threads)
        tests.append(lambda some: clue_counts(some) == form.sum())
        tests.append(lambda some: np.all(canonical_patterns(some, threads) == form, axis=1))
    if depth is not None:
        tests.append(lambda some: rating.depth_codes(some, threads) == depth)
    # The dearer tests come later, and see only the puzzles that are left.
    passes = np.ones(len(batch), np.bool_)
    for test in tests:
        passes[passes] = test(batch if passes.all() else batch[passes])
    return passes


def _distinct_digits(batch: Batch) -> NDArray[np.intp]:
    counts: NDArray[np.intp] = np.sum([(batch == digit).any(axis=1) for digit in range(1, 10)], 0)
    return counts
