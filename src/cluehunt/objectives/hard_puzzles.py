"""What the two kinds of hard hunt share, whether they go by our own ratings or by a rater's."""

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.campaign import list_expansions
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, clue_counts
from cluehunt.core.generating import generate
from cluehunt.core.hardness import hardness
from cluehunt.errors import InputError
from cluehunt.formats.bundled import bundled_hard_seeds
from cluehunt.objectives.rated import RatedObjective

_COMMON_SIZES = range(21, 29)  # Random minimal puzzles of these sizes come within a second.
_RANDOM_SEEDS = 20


class HardPuzzles(RatedObjective):
    """A known list counts for every puzzle that has one of its expansions."""

    name = "hard"
    words = RatedObjective.words._replace(
        sought="the hardest minimal Sudoku puzzles", best="hardest"
    )

    def scores(self, puzzles: Batch, cancel: CancelToken) -> NDArray[np.intp]:
        return hardness(puzzles, cancel)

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
