"""The objective `hard`, by the scores of an outside rater."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from cluehunt._kernel import CancelToken
from cluehunt.campaign import audit
from cluehunt.campaign.families import Rating, ScoreTotals
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.batch import Batch
from cluehunt.objectives.hard_puzzles import HardPuzzles
from cluehunt.objectives.objective import Objective, ScoreStatus

# The rater takes most of the time, so the moves that give it many puzzles at once come last.
_SHARES = {
    "near:1+1": 10,
    "twins": 1,
    "near:2+1": 2,
    "near:1+2": 2,
    "expand": 1,
    "near:2+2": 0,
}
_SHARES_WITHIN_PATTERN = {"pattern:1x": 10, "pattern:2x": 10, "pattern:3x": 0, "pattern:4x": 0}


class OutsideRated(HardPuzzles):
    """Hard puzzles, as an outside rater sees them.

    Nothing is known of its scale, or of which puzzles it rates alike. So every find is kept, as a
    family of its own. Our own rating only says which of them the rater should see first.
    """

    plentiful_score = always_kept = 0
    needs_rater = True
    move_shares: ClassVar = _SHARES | _SHARES_WITHIN_PATTERN
    audit_rules = audit.OUTSIDE_SCORE_RULES

    def with_rater(self) -> Objective:
        return self

    def rate(self, families: Batch, cancel: CancelToken) -> list[Rating]:
        """A rater may fail, so a find is stored with only our own rating, and scored later."""
        return [Rating(None, hardness=own) for own in self.scores(families, cancel).tolist()]

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        return list(_SHARES)

    def must_rate_again(self, rating: Rating, taken_before: int) -> bool:
        return False

    def score_counts(self, store: Store) -> dict[int, Counts]:
        """Every find is kept, so nothing in a hunt's plan depends on the scores."""
        return {}

    def _score_status(self, score: float, totals: ScoreTotals) -> ScoreStatus:
        return replace(super()._score_status(score, totals), expansions=None)
