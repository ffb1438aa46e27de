"""An objective says which puzzles a campaign keeps, which are the best, and how to look for more.

All of that follows from one whole number for each puzzle, its score. In a hunt for many clues the
score is the number of clues. A hunt keeps the puzzles that score nearly as well as its best, gives
its time to the moves that find those, and announces the best.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch
from cluehunt.core.hardness import Score
from cluehunt.errors import InputError

Scores: TypeAlias = NDArray[np.intp]

ALL_SIZES = range(82)
SCORES_BELOW_TOP = 2  # How far below the top score a hunt keeps puzzles, unless told otherwise.
FEWEST_DENSE = 33  # With fewer clues than this, a search has to bound the clues that it adds.
_MOST_CHANGED = 4  # In a sparse puzzle. One more would take minutes.


class Objective(ABC):
    """A subclass gives `name`, its two scores and the abstract methods. It may tune the rest.

    It keeps no state, and goes to the workers with each batch.
    """

    name: ClassVar[str]  # As `goal` spells it, and as the campaign stores it.
    # The best score that enough puzzles have to feed a hunt. Among high puzzles it
    # is 39: one 40 in the campaign must not make the hunt drop its 37s.
    plentiful_score: ClassVar[int]
    always_kept: ClassVar[int]  # Under the user's own moves, no find with this score is dropped.
    # Where scores are stored: each automatic move's share of the time, if it is not 1.
    shares: ClassVar[Mapping[str, float]] = {}
    walks: ClassVar[bool] = False  # Whether the walk, which climbs towards many clues, serves it.

    @abstractmethod
    def scores(self, puzzles: Batch, cancel: CancelToken) -> Scores:
        """Each puzzle's score: the higher the better, and the same for all its morphs.

        A negative score shuts a puzzle out.
        """

    @abstractmethod
    def default_seeds(self, random_seed: int | None) -> Batch:
        """The minimal puzzles that a new campaign starts from, if the user gives none."""

    @abstractmethod
    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        """The stored names of the moves to choose from for puzzles of that size, cheapest first."""

    def pattern_moves(self, clues: int, top_score: int) -> Sequence[str]:
        """As `automatic_moves`, for a hunt that keeps its seeds' patterns."""
        most = _MOST_CHANGED + (clues >= FEWEST_DENSE) * 2
        return ["twins", *(f"pattern:{changed}x" for changed in range(1, most + 1))]

    def top_score(self, stored_scores: Collection[int]) -> int:
        """The score that the hunt builds on: the best one stored, up to the plentiful one."""
        return min(max(stored_scores, default=self.plentiful_score), self.plentiful_score)

    def least_score(self, families: Mapping[int, int], top_score: int) -> int:
        """What an automatic hunt keeps, given how many families have each score. It only rises."""
        return max(0, top_score - SCORES_BELOW_TOP)

    # The methods below are for scores that are stored.

    def families(self, puzzles: Batch, cancel: CancelToken) -> Batch:
        """For each puzzle, one in subcanon form that has its score, and is rated in its place."""
        return puzzles

    def may_reach(self, puzzles: Batch, least: int, cancel: CancelToken) -> NDArray[np.bool_]:
        """A cheap test, which only puzzles that score less than `least` may fail."""
        return np.ones(len(puzzles), np.bool_)

    def shown(self, score: float | None) -> Score:
        """A stored score, as users see it."""
        return Score(None, score)

    def is_record(self, score: float) -> bool:
        """Whether that is beyond every puzzle that has been published."""
        return False

    # The methods below relate scores to sizes. They suit scores that sizes say nothing about.

    def score_of_size(self, clues: int) -> int | None:
        """The score of every puzzle of that size, or None if they differ."""
        return None

    def sizes_reaching(self, score: int) -> range:
        """The sizes of the puzzles that may have that score or a better one."""
        return ALL_SIZES

    def sizes_as_good_as(self, clues: int) -> range:
        """The sizes that end a hunt which runs until it has a find of that size."""
        return range(clues, clues + 1)

    def best_first(self, sizes: Collection[int]) -> list[int]:
        """The order in which sizes are shown, and in which a user's moves take them."""
        return sorted(sizes, reverse=True)

    def least_score_asked(self, min_clues: int | None, max_clues: int | None) -> int | None:
        """The least score to keep, if the user's bounds on the sizes set one."""
        if min_clues is not None or max_clues is not None:
            cure = "leave out `min_clues` and `max_clues`"
            raise InputError(f"a {self.name} hunt keeps its best scores, of any size; {cure}")
        return None

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        """What a hunt that keeps those sizes is closed for, in words."""
        return "the scores that it keeps"
