"""An objective answers one question for the rest of the program: what is a result worth?

It gives each puzzle a score, and a higher score is better. In a hunt for many clues the score is
the number of clues. A hunt keeps the puzzles that score nearly as well as its best, gives its time
to the moves that find those, and announces the best. All that differs between goals is in here.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, NamedTuple, Self

from cluehunt._kernel import CancelToken
from cluehunt.campaign.audit import Rules
from cluehunt.campaign.families import Rating
from cluehunt.campaign.frontier import Frontier
from cluehunt.campaign.schema import ALL_SIZES
from cluehunt.campaign.store import Counts, Row, Store, unpacked
from cluehunt.campaign.tallies import Tally
from cluehunt.compute.move import Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.hardness import Score
from cluehunt.errors import InputError
from cluehunt.objectives.scoring import Candidates
from cluehunt.system.parallel import map_parts

RECORD_CLUES = 40
SCORES_BELOW_TOP = 2  # How far below the top score a hunt keeps puzzles, unless told otherwise.
FEWEST_DENSE = 33  # With fewer clues than this, a search has to bound the clues that it adds.
# The most digits that an automatic move changes within a pattern. One more would take minutes.
_MOST_CHANGED_IF_SPARSE, _MOST_CHANGED_IF_DENSE = 4, 6
_FAMILIES_PER_PART = 8
# The clues that the moves on orbits delete and add: where an orbit has two cells, and where more.
_PAIR_MOVES = "2+2", "3+2", "4+2", "2+3", "2+4"
_LARGER_ORBIT_MOVES = "4+4", "5+4", "8+4", "4+5"


class Words(NamedTuple):
    """The phrases that describe an objective in a hunt's summary and in the report."""

    sought: str  # Completes "A hunt for ...".
    best: str  # Completes "The ... first".
    records: str  # Completes "Finds ... are in records.txt".
    example_move: str  # Explains how one of its moves is spelt.


@dataclass(frozen=True)
class ScoreStatus:
    """What a hard campaign holds with one score. An outside rater's score has only a `rating`."""

    depth: int | None
    rating: float | None
    stored: int
    seeds: int
    known: int
    new: int
    expansions: int | None  # They are not counted under an outside rater.

    @property
    def score(self) -> Score:
        return Score(self.depth, self.rating)


class ScoreSummary(NamedTuple):
    """What a status says about stored scores. See the fields of `Status` that have these names."""

    scores: list[ScoreStatus]
    grids: int
    unrated: int


class Tier(NamedTuple):
    """A size or a stored score, of which a status follows the finds over time."""

    key: float  # The number of clues or the score, as the objective's `timeline` has it.
    shown: int | str  # The number of clues, or text such as "depth 3, bxbb 2".
    new: int
    is_top: bool  # Whether a new find of it keeps a hunt from being idle.


class Objective(ABC):
    """To add one, subclass `SizeObjective` or `RatedObjective`, and list it in `table.py`.

    An objective never changes, because a copy of it goes to the workers with each batch.
    """

    name: ClassVar[str]  # As `goal` spells it, and as the campaign stores it.
    words: ClassVar[Words]
    # The best score that enough puzzles have to feed a hunt. For many clues it is 39, because one
    # 40 in the campaign must not make the hunt drop its 37s.
    plentiful_score: ClassVar[int]
    always_kept: ClassVar[int]  # Under the user's own moves, no find with this score is dropped.
    stores_scores: ClassVar[bool]
    timeline: ClassVar[Tally]  # The tally that counts the finds of its tiers by time.
    lesser_tiers_shown: ClassVar[int]  # How many tiers a status shows below the top ones.
    needs_rater: ClassVar[bool] = False
    # Each automatic move's fixed share of the time. If this is None, the time goes by yield.
    move_shares: ClassVar[Mapping[str, float] | None] = None
    audit_rules: ClassVar[Rules] = {}  # What `verify` checks of the stored scores.

    # The methods below check a hunt's options.

    def with_rater(self) -> "Objective":
        """Returns the objective that seeks the same puzzles by an outside rater's scores."""
        raise InputError('`rater` goes with `goal="hard"`')

    def begins_without_seeds(self) -> bool:
        """Returns whether `from_scratch` leaves a new campaign empty. It may refuse the option."""
        raise InputError(f"a {self.name} hunt starts from seeds; leave out `from_scratch`")

    def least_score_asked(self, min_clues: int | None, max_clues: int | None) -> int | None:
        """Returns the least score to keep, if the user's bounds on the sizes set one."""
        return None

    def within(self, min_clues: int | None, max_clues: int | None) -> Self:
        """Returns the objective for a hunt with those bounds, if they are apart from the scores."""
        return self

    def doubt_about_seeds(self, most_clues: int) -> str | None:
        """Returns a warning if seeds of at most `most_clues` were likely meant for another goal."""
        return None

    # The methods below say where to look.

    @abstractmethod
    def default_seeds(self, random_seed: int | None) -> Batch:
        """Returns the minimal puzzles that a new campaign starts from, if the user gives none."""

    @abstractmethod
    def automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        """Returns the stored names of the moves for puzzles of that size, the cheapest first."""

    def pattern_moves(self, clues: int, top_score: int) -> Sequence[str]:
        """Does the same as `automatic_moves`, for a hunt that keeps its seeds' patterns."""
        most = _MOST_CHANGED_IF_DENSE if clues >= FEWEST_DENSE else _MOST_CHANGED_IF_SPARSE
        return ["twins", *(f"pattern:{changed}x" for changed in range(1, most + 1))]

    def symmetric_moves(self, clues: int, top_score: int, orbit_cells: int) -> Sequence[str]:
        """Does the same for a hunt with a symmetry, whose largest orbits have `orbit_cells`."""
        depths = _PAIR_MOVES if orbit_cells == 2 else _LARGER_ORBIT_MOVES
        return ["twins", "pattern:1x", "pattern:2x", *(f"orbits:{one}o" for one in depths)]

    @abstractmethod
    def new_frontier(self, store: Store) -> Frontier:
        """Returns a frontier that hands out the stored puzzles with the best scores first."""

    # The methods below say what is kept.

    def top_score(self, stored_scores: Collection[int]) -> int:
        """Returns the score that the hunt builds on: the best stored, up to `plentiful_score`."""
        return min(max(stored_scores, default=self.plentiful_score), self.plentiful_score)

    def least_score(self, families: Mapping[int, int], top_score: int) -> int:
        """Returns the least score that an automatic hunt keeps. It must never fall during a hunt.

        `families` says how many families have each score.
        """
        return max(0, top_score - SCORES_BELOW_TOP)

    @abstractmethod
    def screen(self, outcome: Outcome, least_score: int, cancel: CancelToken) -> Candidates:
        """Returns the unique results that may reach `least_score`, each with its family."""

    @abstractmethod
    def ratings_at_hand(self, store: Store, families: Batch) -> dict[bytes, Rating]:
        """Returns the ratings that need no work, by key. The other families go to `rate`."""

    @abstractmethod
    def rate(self, families: Batch, cancel: CancelToken) -> list[Rating]:
        """Works out the rating of each family. In a hunt, this runs on a worker."""

    def rate_now(self, keys: list[bytes], threads: int | None) -> dict[bytes, Rating]:
        """Rates the families that have these keys, on this machine's threads."""
        starts = range(0, len(keys), _FAMILIES_PER_PART)
        parts = (unpacked(keys[start : start + _FAMILIES_PER_PART]) for start in starts)
        return dict(zip(keys, chain(*map_parts(self.rate, parts, threads)), strict=True))

    def is_record_size(self, clues: int) -> bool:
        """Returns whether every puzzle of that size is saved to `records.txt`."""
        return clues >= RECORD_CLUES

    def is_record_score(self, rating: Rating) -> bool:
        """Returns whether the first puzzle of a family with that rating is saved there."""
        return False

    @abstractmethod
    def worth_announcing(self, store: Store, scores: Sequence[float | None]) -> list[bool]:
        """Says which of the finds with these scores to show the user. None is stored yet."""

    # The methods below store scores, and belong inside a transaction.

    def add_seeds(self, store: Store, seeds: Batch, threads: int | None) -> None:
        """Stores seeds that are in subcanon form, with their scores."""
        store.add_seeds(seeds)

    def add_scores(  # noqa: B027
        self, store: Store, rows: list[Row], families: Batch, ratings: Mapping[bytes, Rating]
    ) -> None:
        """Stores the scores of puzzles that were stored just now. Each is in the family given."""

    def match_lists(self, store: Store, finds: Batch) -> None:  # noqa: B027
        """Notes which lists hold an equivalent of each find, just before the finds are stored."""

    def match_new_lists(self, store: Store, *, has_new_puzzles: bool = False) -> list[int]:
        """Does the same for all the stored puzzles, if there are new lists or new puzzles.

        Returns the ids of the new lists. The caller must then settle the standings.
        """
        return []

    def families(self, puzzles: Batch, cancel: CancelToken) -> Batch:
        """Returns, for each puzzle, one in subcanon form that is rated in its place."""
        return puzzles

    def must_rate_again(self, rating: Rating, taken_before: int) -> bool:
        """Says whether a merge checks another campaign's rating by working it out again.

        `taken_before` is the number of families with the same score that the merge has taken.
        """
        return False

    # The methods below read scores.

    @abstractmethod
    def score_counts(self, store: Store) -> dict[int, Counts]:
        """Returns how many families have each score. A hunt's plan goes by these counts."""

    @abstractmethod
    def best(self, store: Store, most: int) -> list[tuple[int, float]]:
        """Returns the ids and scores of the `most` best puzzles, each of another family."""

    @abstractmethod
    def best_finds(self, store: Store, most: int) -> list[int]:
        """Returns the ids of the `most` best puzzles that are no seeds, each of another family.

        Among equal scores the new ones come first, and then the latest.
        """

    @abstractmethod
    def tiers(self, store: Store) -> list[Tier]:
        """Returns the sizes or the scores, the best first."""

    def best_tiers(self, store: Store) -> list[Tier]:
        """Returns the tiers at the top of a status."""
        tiers = self.tiers(store)
        return tiers[: sum(tier.is_top for tier in tiers) + self.lesser_tiers_shown]

    @abstractmethod
    def new_puzzle(self, store: Store, tier: Tier) -> int:
        """Returns the id of a new puzzle of a tier that has some."""

    def shown(self, score: float | None) -> Score | None:
        """Returns a score as users see it, or None if the number of clues says it all."""
        return None

    def shown_rating(self, rating: Rating) -> Score | None:
        """Does the same as `shown`, but returns None for a puzzle that has yet to be rated."""
        return None if rating.score is None else self.shown(rating.score)

    def stored_score(self, store: Store, key: bytes) -> Score | None:
        """Returns the score of a stored puzzle, in the form of `shown`."""
        return None

    def score_summary(self, store: Store) -> ScoreSummary:
        return ScoreSummary([], 0, 0)

    # The methods below relate scores to sizes. The defaults suit scores that are apart from sizes.

    def score_of_size(self, clues: int) -> int | None:
        """Returns the score of every puzzle of that size, or None if their scores differ."""
        return None

    def sizes_reaching(self, score: int) -> range:
        """Returns the sizes of the puzzles that may have that score or a better one."""
        return ALL_SIZES

    def sizes_as_good_as(self, clues: int) -> range:
        """Returns the sizes of the finds that end a hunt whose option `until` is `clues`."""
        return range(clues, clues + 1)

    def best_first(self, sizes: Collection[int]) -> list[int]:
        """Sorts sizes in the order in which they are shown, and in which moves take them."""
        return sorted(sizes, reverse=True)

    def ranked_sizes(self, store: Store) -> dict[int, int]:
        """Returns how many puzzles of each size are stored, the best size first."""
        sizes = store.sizes()
        return {clues: sizes[clues].stored for clues in self.best_first(sizes)}

    def notable_sizes(self, counts: Mapping[int, int]) -> list[int]:
        """Sorts the sizes in `counts` so that those whose yields matter most come first."""
        return sorted(counts, key=counts.__getitem__, reverse=True)

    def top_sizes(self, store: Store) -> list[int]:
        """Returns the stored sizes whose puzzles all reach the top score, the best first."""
        return []

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        """Completes "Closed under these moves, for ...", in a hunt that keeps those sizes."""
        is_bounded = range(min_clues, max_clues + 1) != ALL_SIZES
        sizes = f", with {describe_sizes(min_clues, max_clues)}" if is_bounded else ""
        return f"the scores that it keeps{sizes}"


def describe_sizes(least: int, most: int) -> str:
    """Returns text such as "21 clues", "20 to 22 clues" or "at most 22 clues"."""
    if least == ALL_SIZES[0] or most == ALL_SIZES[-1]:
        return f"at least {least} clues" if least else f"at most {most} clues"
    return f"{least} clues" if least == most else f"{least} to {most} clues"
