"""Measures the distance between puzzles.

The distance from A to B is the least n such that some morph of B keeps all but n of A's clues.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, as_batch, clue_counts
from cluehunt.core.transforms import Codes, Transform, from_codes
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_slices
from cluehunt.system.variant import kernel

_FARTHER = 255  # What the kernel gives for a distance that is over the bound.


class Distance(NamedTuple):
    """How far a puzzle B is from a puzzle A.

    Deleting `minus` clues from A and adding `plus` clues gives the morph of B that `transform`
    makes. No morph of B needs fewer deletions.
    """

    minus: int
    plus: int
    transform: Transform


class Alignment(NamedTuple):
    """The result of comparing pairs of puzzles (A, B), with one entry for each pair.

    `close` says whether the distance is within the bound. `minus` is the distance, and `codes` has
    the transform that takes B to its nearest morph. Both mean nothing where `close` is false.
    """

    close: NDArray[np.bool_]
    minus: NDArray[np.uint8]
    codes: Codes


@checked
def distance(a: Puzzles, b: Puzzles, *, threads: int | None = None) -> list[Distance]:
    """Returns a list with the exact `Distance` from each puzzle of `a` to its partner in `b`.

    The distance is the fewest clues that must be deleted from the first puzzle so that adding clues
    can give a morph of the second. `a` and `b` are each one puzzle or many, as `as_batch` takes
    them, and are paired by position. If either is a single puzzle, it is paired with every puzzle
    of the other. `threads` defaults to all cores. To find only the closest puzzles of a list,
    `nearest` is far quicker.

    Raises `InputError` if the two lengths cannot be paired, or if a puzzle is malformed or has
    clues that clash.
    """
    first, second = as_batch(a), as_batch(b)
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise InputError(f"cannot pair {len(first)} puzzles with {len(second)}")
    first, second = np.broadcast_arrays(first, second)
    _, minus, codes = align(first, second, 81, threads, least=1)
    plus = minus + clue_counts(second) - clue_counts(first)
    return list(map(Distance, minus.tolist(), plus.tolist(), from_codes(codes)))


def align(a: Batch, b: Batch, most: int, threads: int | None, least: int) -> Alignment:
    """Finds the morph of each puzzle of `b` that keeps the most clues of its partner in `a`.

    Distances over `most` are not worked out, which is far quicker. A thread is given at least
    `least` pairs at a time.
    """

    def work(pairs: Batch, cancel: CancelToken) -> NDArray[np.uint8]:
        return kernel().align(pairs.reshape(-1, 81), cancel, most)

    return _alignment(map_slices(work, np.stack([a, b], axis=1), threads, least))


def align_here(puzzle: Batch, others: Batch, most: int, cancel: CancelToken) -> Alignment:
    """Does the same as `align` for one puzzle and each of `others`, on the calling thread."""
    pairs = np.stack(np.broadcast_arrays(puzzle, others), axis=1)
    return _alignment(kernel().align(pairs.reshape(-1, 81), cancel, most))


def _alignment(rows: NDArray[np.uint8]) -> Alignment:
    return Alignment(rows[:, 0] != _FARTHER, rows[:, 0], rows[:, 1:])
