"""Hardness as one whole number, by which a hunt ranks puzzles: 100 for each depth, plus the rating.

These functions take checked batches of unique puzzles, and run on the calling thread.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch
from cluehunt.core.symmetry import subcanon
from cluehunt.system.variant import kernel

PER_DEPTH = 100
UNHEARD_OF_DEPTH = 4  # No such puzzle is known, and no rating is defined for one.
# A `bxb` of 7. Puzzles that hard are rare, and most of those known lie next to puzzles of depth 3.
NOTABLE = 2 * PER_DEPTH + 7

_RATINGS = "b", "b", "bxb", "bxbb"


class Score(NamedTuple):
    """How hard a stored puzzle is. An outside rater gives no `depth`, and may give no `rating`."""

    depth: int | None
    rating: float | None

    @classmethod
    def of_hardness(cls, hardness: int) -> "Score":
        depth, rating = divmod(hardness, PER_DEPTH)
        return cls(depth, rating if 0 <= depth < UNHEARD_OF_DEPTH else None)

    def __str__(self) -> str:
        if self.depth is None:
            return "unrated" if self.rating is None else f"score {self.rating}"
        rating = "" if self.rating is None else f", {_RATINGS[self.depth]} {self.rating}"
        return f"depth {self.depth}{rating}"


def score_fields(score: Score) -> str:
    """The score as the fields of a line: the depth if there is one, and the rating."""
    rating = "-" if score.rating is None else str(score.rating)
    return rating if score.depth is None else f"{score.depth}\t{rating}"


def hardness(batch: Batch, cancel: CancelToken) -> NDArray[np.intp]:
    return _bounded(batch, cancel, UNHEARD_OF_DEPTH, PER_DEPTH - 1)


def hardness_up_to(batch: Batch, most: int, cancel: CancelToken) -> NDArray[np.intp]:
    """Each puzzle's hardness, or `most` if that is less. No greater depth is rated."""
    return np.minimum(_bounded(batch, cancel, most // PER_DEPTH + 1, PER_DEPTH - 1), most)


def reaches(batch: Batch, least: int, cancel: CancelToken) -> NDArray[np.bool_]:
    """Whether each puzzle is at least that hard. It rates only those that the depth leaves open."""
    depth, length = divmod(least, PER_DEPTH)
    bounds = _bounded(batch, cancel, depth + 1, 0)
    is_open = bounds == depth * PER_DEPTH
    bounds[is_open] = _bounded(batch[is_open], cancel, depth + 1, length)
    return bounds >= least


def reaches_depth(batch: Batch, depth: int, cancel: CancelToken) -> NDArray[np.bool_]:
    return _bounded(batch, cancel, max(depth, 1), 0) >= depth * PER_DEPTH


def expansions(batch: Batch, cancel: CancelToken) -> Batch:
    return kernel().expand(batch, cancel)[:, :81].copy()


def canonical_expansions(batch: Batch, cancel: CancelToken) -> Batch:
    """Each expansion in subcanon form. The puzzles need not be unique, as those of a list may not.

    A puzzle in which singles meet a contradiction stands for itself.
    """
    rows = kernel().expand(batch, cancel)
    return subcanon(np.where(rows[:, 81:] != 0, rows[:, :81], batch), cancel)


def _bounded(batch: Batch, cancel: CancelToken, depth: int, length: int) -> NDArray[np.intp]:
    rows = kernel().rate(batch, cancel, depth, length).astype(np.intp)
    return PER_DEPTH * rows[:, 0] + rows[:, 1]
