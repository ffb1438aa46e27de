"""The objectives `high` and `low`: minimal puzzles with as many clues as can be, or as few."""

from abc import abstractmethod
from collections.abc import Collection, Sequence

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch, clue_counts
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.errors import InputError
from cluehunt.formats.bundled import bundled_seeds
from cluehunt.objectives.objective import ALL_SIZES, FEWEST_DENSE, Objective, Scores

_RANDOM_SEEDS = 200
_FIRST_ANNOUNCED = 10

# The first row is for the top size, the next for one clue worse, and the last for all the rest.
_DENSE_MOVES = (
    ("twins", "near:2", "swaps", "near:3", "near:4", "near:5"),
    ("twins", "near:1", "near:2", "swaps", "near:3", "near:4"),
    ("twins", "near:1", "near:2", "near:3"),
    ("twins", "near:1", "near:2"),
)
_SPARSE_MOVES = (
    ("near:1+1", "near:2+1", "near:1+2", "near:2+2"),
    ("near:1+1", "near:2+1", "near:1+2"),
    ("near:1+1", "near:2+1"),
)


class SizeObjective(Objective):
    """An objective whose score follows from the number of clues, so that it need not be stored."""

    @abstractmethod
    def score_of_size(self, clues: int) -> int: ...

    def scores(self, puzzles: Batch, cancel: CancelToken) -> Scores:
        by_size = np.array([self.score_of_size(clues) for clues in ALL_SIZES], np.intp)
        return by_size[clue_counts(puzzles)]

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        rows = _DENSE_MOVES if clues >= FEWEST_DENSE else _SPARSE_MOVES
        below_top = max(0, top_score - self.score_of_size(clues))
        return rows[min(below_top, len(rows) - 1)]

    def worth_announcing(self, score: int, top_score: int, found_before: int) -> bool:
        """Whether to tell the user of a find, after so many others with that score."""
        # On its way up, a hunt soon has thousands of puzzles of each score that it reaches.
        is_early = score == top_score and found_before < _FIRST_ANNOUNCED
        return is_early or score >= self.plentiful_score

    def sizes_as_good_as(self, clues: int) -> range:
        return self.sizes_reaching(self.score_of_size(clues))

    def best_first(self, sizes: Collection[int]) -> list[int]:
        return sorted(sizes, key=self.score_of_size, reverse=True)

    def _score_of_bound(self, clues: int | None) -> int | None:
        return None if clues is None else self.score_of_size(clues)


class High(SizeObjective):
    """Many clues. A puzzle's score is its number of clues."""

    name = "high"
    plentiful_score = 39
    always_kept = 37
    walks = True

    def default_seeds(self, random_seed: int | None) -> Batch:
        return bundled_seeds()

    def score_of_size(self, clues: int) -> int:
        return clues

    def sizes_reaching(self, score: int) -> range:
        return ALL_SIZES[score:]

    def least_score_asked(self, min_clues: int | None, max_clues: int | None) -> int | None:
        if max_clues is not None:
            raise InputError("a high hunt keeps its best sizes; use `min_clues`, not `max_clues`")
        return self._score_of_bound(min_clues)

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        return f"{min_clues} clues or more"


class Low(SizeObjective):
    """Few clues. A puzzle's score is its number of blanks."""

    name = "low"
    plentiful_score = 81 - 17
    always_kept = 81 - 19

    def default_seeds(self, random_seed: int | None) -> Batch:
        return random_minimal(_RANDOM_SEEDS, random_seed)

    def score_of_size(self, clues: int) -> int:
        return 81 - clues

    def sizes_reaching(self, score: int) -> range:
        return ALL_SIZES[: 82 - score]

    def least_score_asked(self, min_clues: int | None, max_clues: int | None) -> int | None:
        if min_clues is not None:
            raise InputError("a low hunt keeps its best sizes; use `max_clues`, not `min_clues`")
        return self._score_of_bound(max_clues)

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        return f"{max_clues} clues or fewer"
