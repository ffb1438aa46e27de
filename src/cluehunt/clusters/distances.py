"""The distance from A to B: the least n such that some morph of B keeps all but n of A's clues."""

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
    """B, morphed by `transform`, is at {-minus,+plus} from A, and no morph is nearer."""

    minus: int
    plus: int
    transform: Transform


class Alignment(NamedTuple):
    """For each pair: whether it is within the bound, its distance, and the code that morphs B.

    Where `close` is false, `minus` and `codes` mean nothing.
    """

    close: NDArray[np.bool_]
    minus: NDArray[np.uint8]
    codes: Codes


@checked
def distance(a: Puzzles, b: Puzzles, *, threads: int | None = None) -> list[Distance]:
    """The exact distance from each puzzle of `a` to the one at the same place in `b`.

    Either may be a single puzzle, which is then compared with each of the others.
    """
    first, second = as_batch(a), as_batch(b)
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise InputError(f"cannot pair {len(first)} puzzles with {len(second)}")
    first, second = np.broadcast_arrays(first, second)
    _, minus, codes = align(first, second, 81, threads, least=1)
    plus = minus + clue_counts(second) - clue_counts(first)
    return list(map(Distance, minus.tolist(), plus.tolist(), from_codes(codes)))


def align(a: Batch, b: Batch, most: int, threads: int | None, least: int) -> Alignment:
    """Morph each puzzle of `b` to keep as many clues as it can of its partner in `a`.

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
