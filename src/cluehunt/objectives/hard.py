"""The objective `hard`, by cluehunt's own ratings."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from cluehunt._kernel import CancelToken
from cluehunt.campaign.families import Rating
from cluehunt.core import hardness
from cluehunt.core.batch import Batch
from cluehunt.core.hardness import NOTABLE, PER_DEPTH, Score
from cluehunt.objectives.hard_puzzles import HardPuzzles, is_past_depth_1
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.outside_rated import OutsideRated

# Below `NOTABLE`, a find is kept only if its expansion would be among this many of the best.
_LEADING_EXPANSIONS = 1000
_RECORDS = {1: 30, 2: 14, 3: 2}  # For each depth, the highest rating that has been published.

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


class Hard(HardPuzzles):
    """Hard puzzles: the greatest depth, and then the highest rating at that depth."""

    plentiful_score = hardness.UNHEARD_OF_DEPTH * PER_DEPTH
    always_kept = NOTABLE
    move_shares: ClassVar = (
        _SHARES | _SHARES_WITH_TRIDAGON | _SHARES_WITHIN_PATTERN | _SHARES_ON_ORBITS
    )

    def with_rater(self) -> Objective:
        return OutsideRated()

    def families(self, puzzles: Batch, cancel: CancelToken) -> Batch:
        return hardness.canonical_expansions(puzzles, cancel)

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        return [*_SHARES, *(_SHARES_WITH_TRIDAGON if top_score >= 3 * PER_DEPTH else ())]

    def least_score(self, families: Mapping[int, int], top_score: int) -> int:
        """Once it has enough puzzles of its greatest depth, a hunt keeps little else."""
        if not families:
            return 0
        if top_score >= 3 * PER_DEPTH:
            return NOTABLE
        least = 2 * PER_DEPTH if is_past_depth_1(families) else min(top_score, PER_DEPTH + 1)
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
