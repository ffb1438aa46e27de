"""The base of both hard objectives: by cluehunt's own ratings, and by an outside rater's."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.campaign import list_expansions
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, clue_counts
from cluehunt.core.generating import generate
from cluehunt.core.hardness import PER_DEPTH, hardness, reaches_depth
from cluehunt.errors import InputError
from cluehunt.formats.bundled import bundled_hard_seeds
from cluehunt.objectives.rated import RatedObjective

_COMMON_SIZES = range(21, 29)  # Random minimal puzzles of other sizes are rare.
_RANDOM_SEEDS = 20
_ENOUGH_AT_DEPTH_2 = 10


def is_past_depth_1(families: Mapping[int, int]) -> bool:
    """Returns whether a hunt has enough families of depth 2 or more to stop keeping depth 1.

    Rating the families of depth 1 then no longer pays. `families` maps each of cluehunt's own
    scores to its number of families.
    """
    deep = sum(count for score, count in families.items() if score >= 2 * PER_DEPTH)
    return deep >= _ENOUGH_AT_DEPTH_2


class HardPuzzles(RatedObjective):
    """An objective that seeks hard puzzles.

    A find counts as known if a known list holds any puzzle with the same expansion.
    """

    name = "hard"
    words = RatedObjective.words._replace(
        sought="the hardest minimal Sudoku puzzles", best="hardest"
    )

    def scores(self, puzzles: Batch, cancel: CancelToken) -> NDArray[np.intp]:
        return hardness(puzzles, cancel)

    def may_reach(self, puzzles: Batch, least: int, cancel: CancelToken) -> NDArray[np.bool_]:
        return reaches_depth(puzzles, least // PER_DEPTH, cancel)

    def default_seeds(self, random_seed: int | None) -> Batch:
        """Returns the bundled puzzles of the sizes kept, or random puzzles if there are none."""
        bundled = bundled_hard_seeds()
        if len(fitting := bundled[np.isin(clue_counts(bundled), self.sizes)]):
            return fitting
        if not (common := [clues for clues in _COMMON_SIZES if clues in self.sizes]):
            raise InputError("random puzzles of those sizes are too rare; give `seeds`")
        return generate(_RANDOM_SEEDS, clues=common, random_seed=random_seed)

    def match_lists(self, store: Store, finds: Batch) -> None:
        list_expansions.match(store, finds)

    def match_new_lists(self, store: Store, *, has_new_puzzles: bool = False) -> list[int]:
        lists = list_expansions.expand_lists(store)
        if lists or has_new_puzzles:
            list_expansions.match_all(store)
        return lists
