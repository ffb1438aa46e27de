"""Tests that pick puzzles out of a list."""

from collections.abc import Callable, Iterable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core import rating
from cluehunt.core.batch import Batch, Puzzles, as_batch, as_marked, clue_counts
from cluehunt.core.patterns import have_pattern, number_of_kind, one_pattern, symmetry_bits
from cluehunt.core.solving import Verdict, check
from cluehunt.core.symmetry import automorphisms


@checked
def select(
    puzzles: Puzzles,
    *,
    clues: int | Iterable[int] | None = None,
    pattern: Puzzles | None = None,
    symmetry: str | None = None,
    digits: int | None = None,
    depth: int | None = None,
    minimal: bool = False,
    automorphic: bool = False,
    threads: int | None = None,
) -> NDArray[np.bool_]:
    """For each puzzle, whether it passes every test that is given.

    It must have one of those numbers of `clues`, a morph with that `pattern` and one with that
    `symmetry`, that number of distinct `digits`, and that `depth`. It must be `minimal`, and
    `automorphic`: some morph other than the identity leaves it unchanged. If no test looks at the
    digits, a pattern with `x` for its clues will do for a puzzle.
    """
    read = as_batch if needs_digits(digits, depth, minimal, automorphic) else as_marked
    batch, tests = read(puzzles), list[Callable[[Batch], NDArray[np.bool_]]]()
    if clues is not None:
        is_wanted = np.isin(np.arange(82), cast("list[int]", clues))
        tests.append(lambda some: is_wanted[clue_counts(some)])
    if digits is not None:
        tests.append(lambda some: _distinct_digits(some) == digits)
    if symmetry is not None:
        bit = 1 << number_of_kind(symmetry)
        tests.append(lambda some: symmetry_bits(some, threads) & bit != 0)
    if pattern is not None:
        marks = one_pattern(pattern)
        tests.append(lambda some: have_pattern(some, marks, threads))
    if automorphic:
        tests.append(lambda some: automorphisms(some, threads=threads) > 1)
    if minimal:
        tests.append(lambda some: check(some, threads=threads) == Verdict.MINIMAL)
    if depth is not None:
        tests.append(lambda some: rating.depth_codes(some, threads) == depth)
    # The dearer tests come later, and see only the puzzles that are left.
    passes = np.ones(len(batch), np.bool_)
    for test in tests:
        passes[passes] = test(batch if passes.all() else batch[passes])
    return passes


def needs_digits(digits: int | None, depth: int | None, minimal: bool, automorphic: bool) -> bool:
    """Returns whether these arguments of `select` ask for a test that a pattern cannot take."""
    return digits is not None or depth is not None or minimal or automorphic


def _distinct_digits(batch: Batch) -> NDArray[np.intp]:
    counts: NDArray[np.intp] = np.sum([(batch == digit).any(axis=1) for digit in range(1, 10)], 0)
    return counts
