"""The objective `hard`: by cluehunt's own ratings, or by the scores of an outside rater."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core import hardness
from cluehunt.core.batch import Batch
from cluehunt.core.hardness import NOTABLE, PER_DEPTH, Score
from cluehunt.core.symmetry import subcanon
from cluehunt.formats.bundled import bundled_hard_seeds
from cluehunt.formats.rater_output import ExplainerRating
from cluehunt.objectives.objective import Objective, Scores

_LEADING_EXPANSIONS = 1000  # Below `NOTABLE`, a find is kept if it would be among so many.
_ENOUGH_AT_DEPTH_2 = 10  # Expansions. With so many, a hunt no longer pays to rate those of depth 1.
_RECORDS = {1: 30, 2: 14, 3: 2}  # By depth: the highest rating that has been published.
_EXPLAINER_RECORD = 11.9

# Each move's share of the time. One with no share runs only when no other can.
_SHARES = {
    "expand": 10,
    "add": 20,
    "twins": 3,
    "near:1+1": 10,
    "near:2+1": 3,
    "near:1+2": 3,
    "swaps": 3,
    "near:2+2": 2,
}
# Among puzzles of depth 3, these come on top. The moves above still get over half of the time, so
# a puzzle of a kind that has no tridagon can be found.
_SHARES_WITH_TRIDAGON = {
    "near:1+1/tridagon": 25,
    "near:2+1/tridagon": 6,
    "near:1+2/tridagon": 10,
    "near:2+2/tridagon": 5,
}
_SHARES_WITHIN_PATTERN = {"pattern:1x": 10, "pattern:2x": 20, "pattern:3x": 10, "pattern:4x": 1}
# An outside rater takes most of the time, so the moves that give it many puzzles at once come last.
_OUTSIDE_SHARES = {
    "near:1+1": 10,
    "twins": 1,
    "near:2+1": 2,
    "near:1+2": 2,
    "expand": 1,
    "near:2+2": 0,
}
_OUTSIDE_SHARES_WITHIN_PATTERN = {
    "pattern:1x": 10,
    "pattern:2x": 10,
    "pattern:3x": 0,
    "pattern:4x": 0,
}


class Hard(Objective):
    """Hard puzzles: the greatest depth, and then the highest rating at that depth."""

    name = "hard"
    plentiful_score = hardness.UNHEARD_OF_DEPTH * PER_DEPTH
    always_kept = NOTABLE
    shares: ClassVar[Mapping[str, float]] = _SHARES | _SHARES_WITH_TRIDAGON | _SHARES_WITHIN_PATTERN

    def scores(self, puzzles: Batch, cancel: CancelToken) -> Scores:
        return hardness.hardness(puzzles, cancel)

    def families(self, puzzles: Batch, cancel: CancelToken) -> Batch:
        return subcanon(hardness.expansions(puzzles, cancel), cancel)

    def may_reach(self, puzzles: Batch, least: int, cancel: CancelToken) -> NDArray[np.bool_]:
        return hardness.reaches_depth(puzzles, least // PER_DEPTH, cancel)

    def default_seeds(self, random_seed: int | None) -> Batch:
        return bundled_hard_seeds()

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        return [*_SHARES, *(_SHARES_WITH_TRIDAGON if top_score >= 3 * PER_DEPTH else ())]

    def least_score(self, families: Mapping[int, int], top_score: int) -> int:
        """It keeps little but the best depth, as soon as it has enough puzzles to be choosy."""
        if top_score >= 3 * PER_DEPTH:
            return NOTABLE
        deep = sum(count for score, count in families.items() if score >= 2 * PER_DEPTH)
        least = 2 * PER_DEPTH if deep >= _ENOUGH_AT_DEPTH_2 else min(top_score, PER_DEPTH + 1)
        ahead = 0
        for score in sorted(families, reverse=True):
            if (ahead := ahead + families[score]) >= _LEADING_EXPANSIONS:
                return min(max(least, score), NOTABLE)
        return least

    def shown(self, score: float | None) -> Score:
        return Score.of_hardness(int(score or 0))

    def is_record(self, score: float) -> bool:
        depth, rating = divmod(int(score), PER_DEPTH)
        return depth >= hardness.UNHEARD_OF_DEPTH or rating > _RECORDS.get(depth, 0)


class OutsideRated(Objective):
    """Hard puzzles, as an outside rater sees them.

    Nothing is known of its scale, or of which puzzles it rates alike. So it rates every find, and
    every find is kept.
    """

    name = "hard"
    plentiful_score = always_kept = 0
    shares: ClassVar[Mapping[str, float]] = _OUTSIDE_SHARES | _OUTSIDE_SHARES_WITHIN_PATTERN

    def scores(self, puzzles: Batch, cancel: CancelToken) -> Scores:
        raise TypeError("these scores come from the rater that each run is given")

    def default_seeds(self, random_seed: int | None) -> Batch:
        return bundled_hard_seeds()

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        return list(_OUTSIDE_SHARES)

    def is_record(self, score: float) -> bool:
        return isinstance(score, ExplainerRating) and score > _EXPLAINER_RECORD

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        return "every score"
