"""The base of the objectives whose scores cost time to work out, and so are stored.

The workers first drop the results that fail a cheap test. The rest are grouped into families, and
each family is rated only once. The cost is two more rows in the campaign for each puzzle.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.campaign import audit
from cluehunt.campaign.families import Member, Rating, ScoreTotals
from cluehunt.campaign.frontier import Frontier
from cluehunt.campaign.ranked_frontier import RankedFrontier
from cluehunt.campaign.schema import ALL_SIZES, Standing
from cluehunt.campaign.store import Counts, Row, Store, unpacked
from cluehunt.campaign.tallies import SCORE_TIMELINE
from cluehunt.compute.move import Outcome
from cluehunt.core.batch import Batch, clue_counts, first_of_each, pack
from cluehunt.core.hardness import Score
from cluehunt.errors import InputError
from cluehunt.objectives.objective import Objective, ScoreStatus, ScoreSummary, Tier, Words
from cluehunt.objectives.scoring import Candidates, solution_keys
from cluehunt.system.parallel import map_slices

_MOST_SCORES_SHOWN = 50
# A merge rates this many families of each score again as a check, and every record too.
_RATED_AGAIN = 20


class RatedObjective(Objective):
    """An objective whose scores are computed and stored.

    A subclass defines `name`, `top_score_cap` and `always_kept`, and the methods `scores`,
    `default_seeds` and `automatic_moves`.
    """

    words = Words(
        sought="the minimal Sudoku puzzles with the best scores",
        best="best scores",
        records="beyond the public records",
        example_move="2+1 deletes two clues and adds at most one",
    )
    stores_scores = True
    timeline, lesser_tiers_shown = SCORE_TIMELINE, 2
    # The moves get fixed shares of the time, because their yields would mislead. The moves that
    # find the most puzzles find the nearest copies, and a move that is meant to find something
    # unheard of has no yield at all. A move that is not listed has a share of 1.
    move_shares: ClassVar[Mapping[str, float]] = {}
    audit_rules = audit.OWN_SCORE_RULES

    def __init__(self, sizes: range = ALL_SIZES) -> None:
        self.sizes = sizes  # A find of any other size is not kept.

    def within(self, min_clues: int | None, max_clues: int | None) -> Self:
        most = ALL_SIZES[-1] if max_clues is None else max_clues
        if not (sizes := range(min_clues or 0, most + 1)):
            raise InputError("`min_clues` is above `max_clues`, so nothing would be kept")
        return type(self)(sizes)

    def sizes_reaching(self, score: int) -> range:
        return self.sizes

    @abstractmethod
    def scores(self, puzzles: Batch, cancel: CancelToken) -> NDArray[np.intp]:
        """Returns each puzzle's score, which is the same for all its morphs.

        A puzzle with a negative score is never kept.
        """

    def may_reach(self, puzzles: Batch, least: int, cancel: CancelToken) -> NDArray[np.bool_]:
        """Returns a mask that is False only for puzzles that surely score less than `least`.

        A subclass overrides this with a test that is much cheaper than `scores`.
        """
        return np.ones(len(puzzles), np.bool_)

    def new_frontier(self, store: Store) -> Frontier:
        return RankedFrontier(store, self.sizes)

    def screen(self, outcome: Outcome, least_score: int, cancel: CancelToken) -> Candidates:
        outcome = outcome.only(outcome.unique & np.isin(clue_counts(outcome.puzzles), self.sizes))
        outcome = outcome.only(first_of_each(outcome.puzzles))
        families = self.families(outcome.puzzles, cancel)
        _, first, which = np.unique(pack(families), return_index=True, return_inverse=True)
        passes = self.may_reach(families[first], least_score, cancel)[which]
        return Candidates.of(outcome.only(passes), families[passes])

    def ratings_at_hand(self, store: Store, families: Batch) -> dict[bytes, Rating]:
        return store.families.ratings(set(pack(families).tolist()))

    def rate(self, families: Batch, cancel: CancelToken) -> list[Rating]:
        scores = self.scores(families, cancel).tolist()
        return list(map(Rating, scores, solution_keys(families, cancel).tolist()))

    def worth_announcing(self, store: Store, scores: Sequence[float | None]) -> list[bool]:
        """Announces each find that scores higher than every earlier puzzle of the sizes kept."""
        best = max(store.families.counts_by_score(self.sizes), default=-math.inf)
        numbers = [-math.inf if score is None else score for score in scores]
        bests_before = accumulate(numbers, max, initial=best)
        return [score > before for score, before in zip(numbers, bests_before, strict=False)]

    def add_seeds(self, store: Store, seeds: Batch, threads: int | None) -> None:
        rows = store.add_seeds(seeds)
        families = map_slices(self.families, unpacked([row.key for row in rows]), threads)
        keys, ratings = pack(families).tolist(), self.ratings_at_hand(store, families)
        ratings |= self.rate_now(list(set(keys) - set(ratings)), threads)
        self.add_scores(store, rows, families, ratings)

    def add_scores(
        self, store: Store, rows: list[Row], families: Batch, ratings: Mapping[bytes, Rating]
    ) -> None:
        pairs = zip(rows, pack(families).tolist(), strict=True)
        store.families.add([Member(row.id, key) for row, key in pairs], ratings)

    def must_rate_again(self, rating: Rating, taken_before: int) -> bool:
        """Picks the first few families of each score, and every record.

        To rate every family again would cost as much as the hunt that found them.
        """
        return taken_before < _RATED_AGAIN or self.is_record_score(rating)

    def score_counts(self, store: Store) -> dict[int, Counts]:
        counts = store.families.counts_by_score(self.sizes)
        return {int(score): Counts(count) for score, count in counts.items()}

    def best(self, store: Store, most: int) -> list[tuple[int, float]]:
        return store.families.best(most)

    def best_finds(self, store: Store, most: int) -> list[int]:
        return [id_ for id_, _ in store.families.best(most, worst=Standing.KNOWN)]

    def tiers(self, store: Store) -> list[Tier]:
        """Returns a tier for each of the best scores that a move has found, the best first.

        Scores that only seeds have are left out, since the seeds may be far harder than any find.
        If the campaign has no finds, the one tier is the best score of its seeds.
        """
        totals, kept = store.families.totals(), store.families.counts_by_score(self.sizes)
        scores = sorted(kept, reverse=True)
        found = [score for score in scores if totals[score].stored > totals[score].seeds]
        return [
            Tier(score, str(self.shown(score)), totals[score].new, is_top=not place)
            for place, score in enumerate(found[:_MOST_SCORES_SHOWN] or scores[:1])
        ]

    def new_puzzle(self, store: Store, tier: Tier) -> int:
        return store.families.new_puzzle(tier.key)

    def shown(self, score: float | None) -> Score:
        return Score(None, score)

    def stored_score(self, store: Store, key: bytes) -> Score:
        return self.shown(store.families.score_of(key))

    def score_summary(self, store: Store) -> ScoreSummary:
        totals, best = store.families.totals(), store.families.best_scores(_MOST_SCORES_SHOWN)
        scores = [self._score_status(score, totals[score]) for score in best]
        return ScoreSummary(scores, store.tallies.grids, totals.get(None, ScoreTotals()).stored)

    def _score_status(self, score: float, totals: ScoreTotals) -> ScoreStatus:
        counts = totals.stored, totals.seeds, totals.known, totals.new
        return ScoreStatus(*self.shown(score), *counts, totals.families)
