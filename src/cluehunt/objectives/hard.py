"""The objective `hard`, which ranks puzzles by cluehunt's own ratings.

A puzzle's score is 100 times its depth, plus its rating at that depth (`b`, `bxb` or `bxbb`). So
depth 2 with a `bxb` of 7 is 207, which is `NOTABLE`. All puzzles with one expansion score alike, so
each expansion is rated only once, and only after a cheap test of its depth.

The rules of the hunt:

- Without seeds, it starts from the bundled puzzles of depth 3 (`HardPuzzles.default_seeds`).
- The moves share the time in the fixed parts below. `expand` finds every minimal puzzle inside an
  expansion. `add` does the same after adding any one clue of the solution that leaves the puzzle as
  hard, or at least `NOTABLE`. Both run once for each expansion.
- An expansion with over 40 clues may hold billions of minimal puzzles, so those two moves give up
  on such expansions after 100,000 results for one source. The hunt then claims no closure.
- The hardest puzzles are searched first. But a puzzle that shares its expansion or its solution
  grid with many earlier finds is put back, so that the hunt does not fill up with near copies of
  one puzzle. campaign/ranked_frontier.py has the exact order.
- An automatic hunt keeps what `Hard.least_score` says. With the user's `moves`, it keeps all that
  is `NOTABLE` or as hard as its easiest puzzle, so that the closure is well defined.
- `min_clues` and `max_clues` keep a run to those sizes, and the rules then go by the best puzzles
  of those sizes. A later run with wider bounds repeats the moves, to find what was left out.
- A find is announced if it beats the campaign's best score. It is a record if it has depth 4, or a
  rating above that in `_RECORDS`.
"""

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
# These moves keep only the results that have a tridagon. Every known puzzle of depth 3 has one, and
# that test is far cheaper than a rating, so they join in once the campaign has depth 3. The moves
# above still get over half of the time, so that a new kind of puzzle, which has no tridagon, can be
# found.
_SHARES_WITH_TRIDAGON = {
    "near:1+1/tridagon": 25,
    "near:2+1/tridagon": 6,
    "near:1+2/tridagon": 10,
    "near:2+2/tridagon": 5,
}
_SHARES_WITHIN_PATTERN = {"pattern:1x": 10, "pattern:2x": 20, "pattern:3x": 10, "pattern:4x": 1}
_SHARES_ON_ORBITS = {"orbits:2+2o": 20, "orbits:4+2o": 3, "orbits:2+4o": 3, "orbits:4+4o": 10}


class Hard(HardPuzzles):
    """Seeks the greatest depth, and then the highest rating at that depth."""

    top_score_cap = hardness.UNHEARD_OF_DEPTH * PER_DEPTH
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
        """Returns the lowest score that an automatic hunt keeps.

        Every find of depth 3, or of depth 2 with a `bxb` of 7 or more, is always kept. Until the
        campaign has depth 3, a lesser find is kept too if it would be among the 1,000 best
        expansions. But nothing of depth 1 is kept once ten expansions have depth 2, and nothing of
        depth 0 once any has depth 1.
        """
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
