"""The objective `hard`, when it ranks puzzles by the scores of an outside rater."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from cluehunt._kernel import CancelToken
from cluehunt.campaign import audit
from cluehunt.campaign.families import Rating, ScoreTotals
from cluehunt.campaign.outside_ratings import Ranking
from cluehunt.campaign.store import Counts, Store
from cluehunt.compute.raters.programs import EXPLAINER_PROGRAMS
from cluehunt.core.batch import Batch
from cluehunt.core.hardness import PER_DEPTH
from cluehunt.objectives.hard_puzzles import HardPuzzles, is_past_depth_1
from cluehunt.objectives.objective import Objective, ScoreStatus

# Each move's share of the moves' time. The rater takes most of a hunt's time, so the moves that
# give it many puzzles at once come last. A move with a share of 0 runs only when no other can.
_SHARES = {
    "near:1+1": 10,
    "twins": 1,
    "near:2+1": 2,
    "near:1+2": 2,
    "expand": 3,
    "near:2+2": 0,
}
_SHARES_WITHIN_PATTERN = {"pattern:1x": 10, "pattern:2x": 10, "pattern:3x": 0, "pattern:4x": 0}


class OutsideRated(HardPuzzles):
    """Seeks the puzzles that an outside rater scores highest.

    The rater may score any two puzzles differently, so each puzzle is a family of its own.
    cluehunt's own rating decides which puzzles the rater sees first. The least score that the hunt
    keeps is on cluehunt's scale too, and not on the rater's.
    """

    top_score_cap = always_kept = 0
    needs_rater = True
    move_shares: ClassVar = _SHARES | _SHARES_WITHIN_PATTERN
    audit_rules = audit.OUTSIDE_SCORE_RULES

    def with_rater(self) -> Objective:
        return self

    def rate(self, families: Batch, cancel: CancelToken) -> list[Rating]:
        """Returns ratings that hold cluehunt's own score only.

        The outside rater may fail, so a find is stored first, and gets the rater's score later.
        """
        return [Rating(None, hardness=own) for own in self.scores(families, cancel).tolist()]

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        return list(_SHARES)

    def must_rate_again(self, rating: Rating, taken_before: int) -> bool:
        return False

    def score_counts(self, store: Store) -> dict[int, Counts]:
        """Counts the puzzles by cluehunt's own scores, if those predict the rater's.

        They do so only for the ER of the `EXPLAINER_PROGRAMS`. For any other ranking this returns
        no counts, and so every find is kept.
        """
        ranking = Ranking.load(store)
        if not (ranking and ranking.field == "er" and ranking.program in EXPLAINER_PROGRAMS):
            return {}
        counts = store.families.counts_by_hardness(self.sizes)
        return {hardness: Counts(count) for hardness, count in counts.items()}

    def least_score(self, families: Mapping[int, int], top_score: int) -> int:
        """Keeps every find at first, and only depth 2 or more once there are enough of those.

        A puzzle of depth 1 seldom has an ER above 9.4, and one of depth 2 seldom has less.
        """
        return 2 * PER_DEPTH if is_past_depth_1(families) else 0

    def _score_status(self, score: float, totals: ScoreTotals) -> ScoreStatus:
        return replace(super()._score_status(score, totals), expansions=None)
