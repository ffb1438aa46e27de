"""The objective `hard`: by cluehunt's own ratings, or by the scores of an outside rater."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.campaign import audit, list_expansions
from cluehunt.campaign.families import UNRATED, Rating, ScoreTotals
from cluehunt.campaign.store import Counts, Store
from cluehunt.core import hardness
from cluehunt.core.batch import Batch, pack
from cluehunt.core.hardness import NOTABLE, PER_DEPTH, Score
from cluehunt.core.symmetry import subcanon
from cluehunt.formats.bundled import bundled_hard_seeds
from cluehunt.objectives.objective import Objective, ScoreStatus
from cluehunt.objectives.rated import RatedObjective
from cluehunt.system.variant import kernel

# Below `NOTABLE`, a find is kept only if its expansion would be among this many of the best.
_LEADING_EXPANSIONS = 1000
# Once a hunt has this many expansions of depth 2, it no longer pays to rate those of depth 1.
_ENOUGH_AT_DEPTH_2 = 10
_RECORDS = {1: 30, 2: 14, 3: 2}  # For each depth, the highest rating that has been published.
_EXPLAINER_RECORD = 11.9

# Each move's share of the time. A move whose share is 0 runs only when no other can.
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
# These moves join in once the campaign has depth 3. The moves above still get over half of the
# time, so that a new kind of puzzle, which has no tridagon, can be found.
_SHARES_WITH_TRIDAGON = {
    "near:1+1/tridagon": 25,
    "near:2+1/tridagon": 6,
    "near:1+2/tridagon": 10,
    "near:2+2/tridagon": 5,
}
_SHARES_WITHIN_PATTERN = {"pattern:1x": 10, "pattern:2x": 20, "pattern:3x": 10, "pattern:4x": 1}
_SHARES_ON_ORBITS = {"orbits:2+2o": 20, "orbits:4+2o": 3, "orbits:2+4o": 3, "orbits:4+4o": 10}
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


class _HardPuzzles(RatedObjective):
    """What the two ways of scoring hard puzzles share."""

    name = "hard"
    words = RatedObjective.words._replace(
        sought="the hardest minimal Sudoku puzzles", best="hardest"
    )

    def default_seeds(self, random_seed: int | None) -> Batch:
        return bundled_hard_seeds()

    def match_lists(self, store: Store, finds: Batch) -> None:
        list_expansions.match(store, _canonical_expansions, finds)

    def match_new_lists(self, store: Store, *, has_new_puzzles: bool = False) -> list[int]:
        lists = list_expansions.expand_lists(store, _canonical_expansions)
        if lists or has_new_puzzles:
            list_expansions.match_all(store, _canonical_expansions)
        return lists


def _canonical_expansions(puzzles: Batch) -> Batch:
    """A listed puzzle may have no solution. If singles show that, it stands for itself."""
    rows = kernel().expand(puzzles, cancel := CancelToken())
    return subcanon(np.where(rows[:, 81:] != 0, rows[:, :81], puzzles), cancel)


class Hard(_HardPuzzles):
    """Hard puzzles: the greatest depth, and then the highest rating at that depth."""

    plentiful_score = hardness.UNHEARD_OF_DEPTH * PER_DEPTH
    always_kept = NOTABLE
    move_shares: ClassVar = (
        _SHARES | _SHARES_WITH_TRIDAGON | _SHARES_WITHIN_PATTERN | _SHARES_ON_ORBITS
    )

    def with_rater(self) -> Objective:
        return OutsideRated()

    def scores(self, puzzles: Batch, cancel: CancelToken) -> NDArray[np.intp]:
        return hardness.hardness(puzzles, cancel)

    def families(self, puzzles: Batch, cancel: CancelToken) -> Batch:
        return subcanon(hardness.expansions(puzzles, cancel), cancel)

    def may_reach(self, puzzles: Batch, least: int, cancel: CancelToken) -> NDArray[np.bool_]:
        return hardness.reaches_depth(puzzles, least // PER_DEPTH, cancel)

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        return [*_SHARES, *(_SHARES_WITH_TRIDAGON if top_score >= 3 * PER_DEPTH else ())]

    def least_score(self, families: Mapping[int, int], top_score: int) -> int:
        """Once it has enough puzzles of its greatest depth, a hunt keeps little else."""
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

    def is_record_score(self, rating: Rating) -> bool:
        depth, length = divmod(int(rating.score or 0), PER_DEPTH)
        return depth >= hardness.UNHEARD_OF_DEPTH or length > _RECORDS.get(depth, 0)


class OutsideRated(_HardPuzzles):
    """Hard puzzles, as an outside rater sees them.

    Nothing is known of its scale, or of which puzzles it rates alike. So it rates every find, and
    every find is kept.
    """

    plentiful_score = always_kept = 0
    needs_rater = True
    move_shares: ClassVar = _OUTSIDE_SHARES | _OUTSIDE_SHARES_WITHIN_PATTERN
    audit_rules = audit.OUTSIDE_SCORE_RULES

    def scores(self, puzzles: Batch, cancel: CancelToken) -> NDArray[np.intp]:
        raise TypeError("these scores come from the rater that each run is given")

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        return list(_OUTSIDE_SHARES)

    def ratings_at_hand(self, store: Store, families: Batch) -> dict[bytes, Rating]:
        """A rater may fail, so a find does not wait for it. It is stored first, and rated later."""
        return dict.fromkeys(pack(families).tolist(), UNRATED)

    def is_record_score(self, rating: Rating) -> bool:
        return rating.is_explainer and (rating.score or 0) > _EXPLAINER_RECORD

    def must_rate_again(self, rating: Rating, taken_before: int) -> bool:
        return False

    def score_counts(self, store: Store) -> dict[int, Counts]:
        """Every find is kept, so nothing in a hunt's plan depends on the scores."""
        return {}

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        return "every score"

    def _score_status(self, score: float, totals: ScoreTotals) -> ScoreStatus:
        return replace(super()._score_status(score, totals), expansions=None)
