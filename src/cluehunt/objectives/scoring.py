"""What a hunt's workers run and send back: screened moves, and ratings.

A score may cost far more than the move that found the puzzle, and one thread coordinates a whole
hunt. So the workers do all the scoring, and send back only what the campaign may keep.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.campaign.families import UNRATED, Rating
from cluehunt.compute.move import BatchResult, Move, MoveContext, Outcome
from cluehunt.compute.rater import Rater
from cluehunt.core.batch import Batch, Indices, pack, to_strings
from cluehunt.core.symmetry import subcanon
from cluehunt.system.variant import kernel

_NONE: Indices = np.empty(0, np.intp)


@dataclass(frozen=True, kw_only=True)
class Candidates(BatchResult):
    """The results of a move that a campaign may want to keep."""

    puzzles: Batch
    sources: Indices  # For each puzzle, the index in the batch of the puzzle that it came from.
    families: Batch  # For each puzzle, the one that is rated in its place.
    passed_over: Indices  # See `Outcome`.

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
    fault: str | None = None  # Why an outside rater has left some of them without a score.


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
    """Runs an outside rater on a batch. Its time by the clock stands for its CPU time."""

    rater: Rater

    limit = Rate.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Ratings:
        started = time.monotonic()
        scores, fault = self.rater.rate(to_strings(batch), context.cancel)
        ratings = [
            Rating(score.value, grid, score.is_explainer) if score else UNRATED
            for score, grid in zip(scores, solution_keys(batch, context.cancel), strict=True)
        ]
        return Ratings(_NONE, time.monotonic() - started, ratings=ratings, fault=fault)


def solution_keys(batch: Batch, cancel: CancelToken) -> list[bytes]:
    """Returns the key of each unique puzzle's solution grid, in subcanon form."""
    grids = subcanon(kernel().solve(batch, cancel)[:, :81].copy(), cancel)
    keys: list[bytes] = pack(grids).tolist()
    return keys
