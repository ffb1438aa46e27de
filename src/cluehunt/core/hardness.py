"""Expresses a puzzle's hardness as one integer, by which a hunt ranks puzzles.

The hardness is 100 times the trial-and-error depth, plus the rating at that depth. For example, a
puzzle of depth 2 with a `bxb` of 7 has the hardness 207. These functions take checked batches of
unique puzzles, and run on the calling thread.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch
from cluehunt.core.symmetry import subcanon
from cluehunt.system.variant import kernel

PER_DEPTH = 100
UNHEARD_OF_DEPTH = 4  # No puzzle of this depth is known, and no rating is defined for it.
# The hardness of a puzzle of depth 2 with a `bxb` of 7. Puzzles that hard are rare, and most of the
# known ones are neighbours of puzzles of depth 3.
NOTABLE = 2 * PER_DEPTH + 7

# The name of the rating at each depth from 0 to 3.
_RATINGS = "b", "b", "bxb", "bxbb"


class Score(NamedTuple):
    """How hard a stored puzzle is.

    With cluehunt's own ratings, `depth` is the trial-and-error depth, and `rating` is the `b`,
    `bxb` or `bxbb` that belongs to that depth (see `rate`). No rating is defined from depth 4 on,
    so there `rating` is None. With an outside rater, `depth` is None, and `rating` is the rater's
    number, or None if the rater gave none.
    """

    depth: int | None
    rating: float | None

    @classmethod
    def of_hardness(cls, hardness: int) -> "Score":
        """Returns the score for `hardness`, which is 100 times the depth plus the rating."""
        depth, rating = divmod(hardness, PER_DEPTH)
        return cls(depth, rating if 0 <= depth < UNHEARD_OF_DEPTH else None)

    def __str__(self) -> str:
        if self.depth is None:
            return "unrated" if self.rating is None else f"score {self.rating}"
        rating = "" if self.rating is None else f", {_RATINGS[self.depth]} {self.rating}"
        return f"depth {self.depth}{rating}"


def score_fields(score: Score) -> str:
    """Returns the depth, if there is one, and the rating or "-", as tab-separated fields."""
    rating = "-" if score.rating is None else str(score.rating)
    return rating if score.depth is None else f"{score.depth}\t{rating}"


def hardness(batch: Batch, cancel: CancelToken) -> NDArray[np.intp]:
    return _bounded(batch, cancel, UNHEARD_OF_DEPTH, PER_DEPTH - 1)


def hardness_up_to(batch: Batch, most: int, cancel: CancelToken) -> NDArray[np.intp]:
    """Returns each puzzle's hardness, capped at `most`.

    No rating is computed for a puzzle that is deeper than the depth which `most` stands for.
    """
    return np.minimum(_bounded(batch, cancel, most // PER_DEPTH + 1, PER_DEPTH - 1), most)


def reaches(batch: Batch, least: int, cancel: CancelToken) -> NDArray[np.bool_]:
    """Returns whether each puzzle's hardness is `least` or more.

    The depth is found first. Only the puzzles whose depth equals that of `least` are then rated.
    """
    depth, length = divmod(least, PER_DEPTH)
    bounds = _bounded(batch, cancel, depth + 1, 0)
    is_open = bounds == depth * PER_DEPTH
    bounds[is_open] = _bounded(batch[is_open], cancel, depth + 1, length)
    return bounds >= least


def reaches_depth(batch: Batch, depth: int, cancel: CancelToken) -> NDArray[np.bool_]:
    return _bounded(batch, cancel, max(depth, 1), 0) >= depth * PER_DEPTH


def expansions(batch: Batch, cancel: CancelToken) -> Batch:
    """Returns each puzzle's expansion: the puzzle with all that naked and hidden singles place."""
    return kernel().expand(batch, cancel)[:, :81].copy()


def canonical_expansions(batch: Batch, cancel: CancelToken) -> Batch:
    """Returns each puzzle's expansion in subcanon form.

    The puzzles need not be unique, because they may come from a user's list. If singles lead to a
    contradiction, the puzzle itself takes the place of its expansion.
    """
    rows = kernel().expand(batch, cancel)
    return subcanon(np.where(rows[:, 81:] != 0, rows[:, :81], batch), cancel)


def _bounded(batch: Batch, cancel: CancelToken, depth: int, length: int) -> NDArray[np.intp]:
    """Returns each puzzle's hardness, with its depth capped at `depth` and its rating at `length`.

    A puzzle that reaches `depth` is given the rating 0.
    """
    rows = kernel().rate(batch, cancel, depth, length).astype(np.intp)
    return PER_DEPTH * rows[:, 0] + rows[:, 1]
