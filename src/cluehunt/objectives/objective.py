"""An objective says which puzzles a campaign keeps, which are the best, and how to look for more.

All of that follows from one whole number for each puzzle, its score. In a hunt for many clues the
score is the number of clues. A hunt keeps the puzzles that score nearly as well as its best, gives
its time to the moves that find those, and announces the best.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch
from cluehunt.errors import InputError

Scores: TypeAlias = NDArray[np.intp]

ALL_SIZES = range(82)
SCORES_BELOW_TOP = 2  # How far below the top score a hunt keeps puzzles, unless told otherwise.
_FIRST_ANNOUNCED = 10


class Objective(ABC):
    """A subclass gives `name`, `plentiful_score` and the abstract methods. It may tune the rest.

    It keeps no state, and goes to the workers with each batch.
    """

    name: ClassVar[str]  # As `goal` spells it, and as the campaign stores it.
    # The best score, from 0 to 81, that enough puzzles have to feed a hunt. Among high puzzles it
    # is 39: one 40 in the campaign must not make the hunt drop its 37s.
    plentiful_score: ClassVar[int]
    walks: ClassVar[bool] = False  # Whether the walk, which climbs towards many clues, serves it.

    @abstractmethod
    def scores(self, puzzles: Batch, least: int, cancel: CancelToken) -> Scores:
        """Each minimal puzzle's score: the higher the better, and the same for all its morphs.

        Finds below `least`, which is 0 or more, are dropped. So a negative score shuts a puzzle
        out, and where a cheap test shows that one is below `least`, any such score will do.
        """

    @abstractmethod
    def default_seeds(self, random_seed: int | None) -> Batch:
        """The minimal puzzles that a new campaign starts from, if the user gives none."""

    @abstractmethod
    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        """The stored names of the moves to choose from for puzzles of that size, cheapest first."""

    def top_score(self, stored_scores: Collection[int]) -> int:
        """The score that the hunt builds on: the best one stored, up to the plentiful one."""
        return min(max(stored_scores, default=self.plentiful_score), self.plentiful_score)

    def worth_announcing(self, score: int, top_score: int, found_before: int) -> bool:
        """Whether to tell the user of a find, after so many others with that score."""
        # On its way up, a hunt soon has thousands of puzzles of each score that it reaches.
        is_early = score == top_score and found_before < _FIRST_ANNOUNCED
        return is_early or score >= self.plentiful_score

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
