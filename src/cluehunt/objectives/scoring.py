"""The functions that a hunt's workers run, and their results: screened moves, and ratings.

A score may cost far more than the move that found the puzzle, and one thread coordinates a whole
hunt. So the workers do all the scoring, and send back only what the campaign may keep.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.campaign.families import Rating
from cluehunt.compute.move import BatchResult, Move, MoveContext, Outcome
from cluehunt.compute.raters.rater import ONE_NUMBER, Rater
from cluehunt.core.batch import Batch, Indices, Keys, pack, to_strings
from cluehunt.core.symmetry import subcanon
from cluehunt.formats.rater_output import Reading
from cluehunt.system.variant import kernel

_NONE: Indices = np.empty(0, np.intp)


@dataclass(frozen=True, kw_only=True)
class Candidates(BatchResult):
    """The results of a move that a campaign may want to keep."""

    puzzles: Batch
    sources: Indices  # For each puzzle, the index in the batch of the puzzle that it came from.
    # For each puzzle, the puzzle that is rated in its place, such as its expansion.
    families: Batch
    passed_over: Indices  # The indices in the batch of the sources that were skipped as too large.

    @classmethod
    def of(cls, outcome: Outcome, families: Batch) -> Self:
        return cls(
            outcome.unfinished,
            outcome.cpu_seconds,
            fallback=outcome.fallback,
            puzzles=outcome.puzzles,
            sources=outcome.sources,
            families=families,
            passed_over=outcome.passed_over,
        )


@dataclass(frozen=True, kw_only=True)
class Ratings(BatchResult):
    """The rating of each puzzle of a batch."""

    ratings: list[Rating]


@dataclass(frozen=True, kw_only=True)
class OutsideScores(BatchResult):
    """An outside rater's scores for a batch, and the key of each puzzle's solution grid."""

    reading: Reading
    grids: Keys


@dataclass(frozen=True)
class ScreenedMove:
    """Runs a move, and passes its outcome through an objective's method `screen`."""

    move: Move
    screen: Callable[[Outcome, int, CancelToken], Candidates]
    least_score: int

    @property
    def limit(self) -> str:
        return self.move.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Candidates:
        candidates = self.screen(self.move(batch, context), self.least_score, context.cancel)
        candidates = candidates.wrap_fallback(lambda move: replace(self, move=move))
        return replace(candidates, cpu_seconds=context.cpu_seconds)


@dataclass(frozen=True)
class Rate:
    """Runs an objective's method `rate` on a batch of families."""

    rate: Callable[[Batch, CancelToken], list[Rating]]

    limit = "a rating is never left unfinished"

    def __call__(self, batch: Batch, context: MoveContext) -> Ratings:
        ratings = self.rate(batch, context.cancel)
        return Ratings(_NONE, context.cpu_seconds, ratings=ratings)


@dataclass(frozen=True)
class RateOutside:
    """Runs an outside rater on a batch. The wall-clock time is reported as its CPU time."""

    rater: Rater
    field: str  # The rater's number that the hunt ranks by: "er", "ep" or "ed".

    limit = Rate.limit

    def __call__(self, batch: Batch, context: MoveContext) -> OutsideScores:
        started = time.monotonic()
        reading = self.rater.rate(to_strings(batch), context.cancel)
        if any(one and one.field(self.field) is None for one in reading.scores):
            whole = [one if one and one.three_numbers else None for one in reading.scores]
            reading = Reading(whole, ONE_NUMBER)
        grids = solution_keys(batch, context.cancel)
        return OutsideScores(_NONE, time.monotonic() - started, reading=reading, grids=grids)


def solution_keys(batch: Batch, cancel: CancelToken) -> Keys:
    """Returns the key of each unique puzzle's solution grid, in subcanon form."""
    return pack(subcanon(kernel().solve(batch, cancel)[:, :81].copy(), cancel))
