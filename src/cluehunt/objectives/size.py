"""The objectives `high` and `low`, which seek minimal puzzles with the most clues or the fewest.

Their scores follow from the number of clues. So each puzzle is its own family, no rating is ever
missing, and nothing is stored beyond the campaign's counters for each size.

By default a hunt keeps its top size and the next two, such as 39, 38 and 37, or 17, 18 and 19. The
top size is the best one stored, but no better than 39, or 17 in a low hunt.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.campaign.families import Rating
from cluehunt.campaign.frontier import Frontier, NewestFirst
from cluehunt.campaign.schema import ALL_SIZES, IDS_PER_SIZE, Standing
from cluehunt.campaign.store import Counts, Store
from cluehunt.campaign.tallies import SIZE_TIMELINE
from cluehunt.compute.move import Outcome
from cluehunt.core.batch import Batch, clue_counts, first_of_each, pack
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.errors import InputError
from cluehunt.formats.bundled import bundled_seeds
from cluehunt.objectives.objective import FEWEST_DENSE, RECORD_CLUES, Objective, Tier, Words
from cluehunt.objectives.scoring import Candidates

_RANDOM_SEEDS = 200  # How many random puzzles a low campaign starts from by default.
_FIRST_ANNOUNCED = 10  # How many finds of a top size below `top_score_cap` are announced.
_SPARSE = 27  # Seeds with no more clues than this were more likely meant for a low hunt.

# The automatic moves for puzzles with `FEWEST_DENSE` clues or more, and for sparser puzzles. In
# each table, row n is for the size that is n clues worse than the top size, and the last row also
# serves all worse sizes. "near:3" is {-3,+any}, and "near:2+1" is {-2,+1}.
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
# Extra moves for sparse puzzles under a symmetry whose orbits have two cells. The top size gets
# both moves, and the next size only the second.
_WIDE_PAIR_MOVES = "orbits:4+4o", "orbits:4+3o"


class SizeObjective(Objective):
    """An objective whose score follows from the number of clues."""

    stores_scores = False
    timeline, lesser_tiers_shown = SIZE_TIMELINE, 1

    @abstractmethod
    def score_of_size(self, clues: int) -> int: ...

    @abstractmethod
    def sizes_reaching(self, score: int) -> range: ...

    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        rows = _DENSE_MOVES if clues >= FEWEST_DENSE else _SPARSE_MOVES
        below_top = max(0, top_score - self.score_of_size(clues))
        return rows[min(below_top, len(rows) - 1)]

    def symmetric_moves(self, clues: int, top_score: int, orbit_cells: int) -> Sequence[str]:
        # From a dense puzzle the ordinary moves are quick, and they find all that orbits would.
        if clues >= FEWEST_DENSE:
            return self.automatic_moves(clues, top_score)
        moves = super().symmetric_moves(clues, top_score, orbit_cells)
        if orbit_cells > 2:
            return moves
        below_top = max(0, top_score - self.score_of_size(clues))
        return [*moves, *_WIDE_PAIR_MOVES[below_top:]]

    def new_frontier(self, store: Store) -> Frontier:
        # The sources of a job all have one size, so their scores tie.
        return NewestFirst(store)

    def screen(self, outcome: Outcome, least_score: int, cancel: CancelToken) -> Candidates:
        sizes, clues = self.sizes_reaching(least_score), clue_counts(outcome.puzzles)
        kept = np.flatnonzero(outcome.unique & (clues >= sizes.start) & (clues < sizes.stop))
        outcome = outcome.only(kept[first_of_each(outcome.puzzles[kept])])
        return Candidates.of(outcome, outcome.puzzles)

    def ratings_at_hand(self, store: Store, families: Batch) -> dict[bytes, Rating]:
        return dict(zip(pack(families).tolist(), self.rate(families, CancelToken()), strict=True))

    def rate(self, families: Batch, cancel: CancelToken) -> list[Rating]:
        sizes = clue_counts(families).tolist()
        by_size = {clues: Rating(self.score_of_size(clues)) for clues in set(sizes)}
        return [by_size[clues] for clues in sizes]

    def worth_announcing(self, store: Store, scores: Sequence[float | None]) -> list[bool]:
        """Announces every find that reaches `top_score_cap`, and a few on the way there.

        On its way up, a hunt soon has thousands of puzzles of each score that it reaches. So below
        `top_score_cap`, only the first few finds of the top score are announced.
        """
        counts = self.score_counts(store) if scores else {}
        numbers = [int(score or 0) for score in scores]
        top = self.top_score({*counts, *numbers})
        found = Counter({score: one.stored - one.seeds for score, one in counts.items()})
        verdicts = []
        for score in numbers:
            is_early = score == top and found[score] < _FIRST_ANNOUNCED
            verdicts.append(is_early or score >= self.top_score_cap)
            found[score] += 1
        return verdicts

    def score_counts(self, store: Store) -> dict[int, Counts]:
        return {self.score_of_size(clues): counts for clues, counts in store.sizes().items()}

    def best(self, store: Store, most: int) -> list[tuple[int, float]]:
        """Returns puzzles of the top sizes only."""
        ids = _new_first(store, self.top_sizes(store), most, Standing.SEED)
        return [(id_, self.score_of_size(id_ // IDS_PER_SIZE)) for id_ in ids]

    def best_finds(self, store: Store, most: int) -> list[int]:
        """Returns finds of the top sizes, or if there are none, of the best size that has finds."""
        sizes = store.sizes()
        found = [n for n in self.best_first(sizes) if sizes[n].stored > sizes[n].seeds]
        chosen = [n for n in found if n in self.top_sizes(store)] or found[:1]
        return _new_first(store, chosen, most, Standing.KNOWN)

    def tiers(self, store: Store) -> list[Tier]:
        sizes, top = store.sizes(), self.top_sizes(store)
        return [Tier(n, n, sizes[n].new, n in top) for n in self.best_first(sizes)]

    def new_puzzle(self, store: Store, tier: Tier) -> int:
        return store.last_ids(int(tier.key), Standing.NEW, 1)[0]

    def notable_sizes(self, counts: Mapping[int, int]) -> list[int]:
        return self.best_first(counts)

    def top_sizes(self, store: Store) -> list[int]:
        top = self.sizes_reaching(self.top_score(self.score_counts(store)))
        return [clues for clues in self.ranked_sizes(store) if clues in top]

    def sizes_as_good_as(self, clues: int) -> range:
        return self.sizes_reaching(self.score_of_size(clues))

    def best_first(self, sizes: Collection[int]) -> list[int]:
        return sorted(sizes, key=self.score_of_size, reverse=True)

    def _score_of_bound(self, clues: int | None) -> int | None:
        return None if clues is None else self.score_of_size(clues)


class High(SizeObjective):
    """The hunt for many clues. A puzzle's score is its number of clues."""

    name = "high"
    top_score_cap = 39
    always_kept = 37
    words = Words(
        sought="minimal Sudoku puzzles with the most clues",
        best="most clues",
        records=f"of {RECORD_CLUES} clues or more",
        example_move="39:3 deletes three clues of a 39 and adds any",
    )

    def begins_without_seeds(self) -> bool:
        return True

    def doubt_about_seeds(self, most_clues: int) -> str | None:
        doubt = f"no seed has over {most_clues} clues, and this hunt looks for many"
        cure = 'for few, start a campaign with `goal="low"`'
        return f"{doubt}; {cure}" if most_clues <= _SPARSE else None

    def default_seeds(self, random_seed: int | None) -> Batch:
        return bundled_seeds()

    def score_of_size(self, clues: int) -> int:
        return clues

    def sizes_reaching(self, score: int) -> range:
        return ALL_SIZES[score:]

    def least_score_asked(self, min_clues: int | None, max_clues: int | None) -> int | None:
        if max_clues is not None:
            cure = "use `min_clues`, not `max_clues`"
            raise InputError(f"a {self.name} hunt keeps its best sizes; {cure}")
        return self._score_of_bound(min_clues)

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        return f"{min_clues} clues or more"


class Low(SizeObjective):
    """The hunt for few clues. A puzzle's score is its number of blanks."""

    name = "low"
    top_score_cap = 81 - 17
    always_kept = 81 - 19
    words = High.words._replace(
        sought="minimal Sudoku puzzles with the fewest clues",
        best="fewest clues",
        example_move="19:2+1 deletes two clues of a 19 and adds at most one",
    )

    def begins_without_seeds(self) -> bool:
        """Returns False, because the default seeds of a low hunt are random puzzles already."""
        return False

    def default_seeds(self, random_seed: int | None) -> Batch:
        return random_minimal(_RANDOM_SEEDS, random_seed)

    def score_of_size(self, clues: int) -> int:
        return 81 - clues

    def sizes_reaching(self, score: int) -> range:
        return ALL_SIZES[: 82 - score]

    def least_score_asked(self, min_clues: int | None, max_clues: int | None) -> int | None:
        if min_clues is not None:
            cure = "use `max_clues`, not `min_clues`"
            raise InputError(f"a {self.name} hunt keeps its best sizes; {cure}")
        return self._score_of_bound(max_clues)

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        return f"{max_clues} clues or fewer"


def _new_first(store: Store, sizes: Sequence[int], most: int, worst: Standing) -> list[int]:
    """Returns the ids of up to `most` puzzles of the given `sizes`, in the order of `sizes`.

    Within a size, new puzzles come first, then known ones and then seeds, and within each standing
    the latest come first. Puzzles whose standing comes after `worst` in that order are left out.
    """
    counts = store.sizes()
    ids = (
        store.last_ids(clues, standing, min(count, most))
        for clues in sizes
        for standing, count in (
            (Standing.NEW, counts[clues].new),
            (Standing.KNOWN, counts[clues].rediscovered),
            (Standing.SEED, counts[clues].seeds),
        )
        if standing.value <= worst.value
    )
    return list(islice(chain.from_iterable(ids), most))
