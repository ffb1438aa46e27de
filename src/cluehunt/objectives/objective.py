"""An objective answers one question for the rest of the program: what is a result worth?

It gives each puzzle a score, and a higher score is better. In a hunt for many clues the score is
the number of clues. A hunt keeps the puzzles that score nearly as well as its best, gives its time
to the moves that find those, and announces the best. Everything that differs between goals belongs
to the objective.

Puzzles that are sure to score alike form a family, which is rated only once. In a hard hunt, a
family is the puzzles with one expansion. In a high or low hunt, each puzzle is its own family.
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

RECORD_CLUES = 40  # A minimal puzzle with this many clues or more is a record.
SCORES_BELOW_TOP = 2  # How far below the top score a hunt keeps puzzles, unless told otherwise.
FEWEST_DENSE = 33  # With fewer clues than this, a search has to bound the clues that it adds.
# The most clues whose digits an automatic move changes within a pattern, for puzzles below
# `FEWEST_DENSE` clues and for the rest. Changing one more clue would take minutes.
_MOST_CHANGED_IF_SPARSE, _MOST_CHANGED_IF_DENSE = 4, 6
_FAMILIES_PER_PART = 8  # How many families `rate_now` gives to a thread at a time.
# The automatic moves of a hunt with a symmetry, as "clues deleted+clues added" in whole orbits. The
# first tuple is for symmetries whose orbits have two cells, and the second for larger orbits.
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
    """The counts of a hard campaign's puzzles that have one score, as in `Status.scores`.

    - `depth`, `rating`: the score. Under an outside rater, `depth` is None and `rating` is the
      rater's number. `rating` is None at depth 4, where no rating is defined.
    - `stored`: how many minimal puzzles have that score, which is the sum of the next three.
    - `seeds`: how many of them were given as seeds.
    - `known`: how many a move found that a known list holds, as themselves or by their expansion.
    - `new`: how many a move found that no list holds.
    - `expansions`: how many different expansions they have, or None under an outside rater.
    """

    depth: int | None
    rating: float | None
    stored: int
    seeds: int
    known: int
    new: int
    expansions: int | None

    @property
    def score(self) -> Score:
        """Returns `depth` and `rating` as a `Score`, which prints as in "depth 3, bxbb 2"."""
        return Score(self.depth, self.rating)


class ScoreSummary(NamedTuple):
    """The fields of `Status` that describe stored scores. `Status` documents each of them."""

    scores: list[ScoreStatus]
    grids: int
    unrated: int


class Tier(NamedTuple):
    """One size, or one stored score, whose finds a status tracks over time."""

    key: float  # The number of clues or the score, as the objective's `timeline` has it.
    shown: int | str  # The number of clues, or text such as "depth 3, bxbb 2".
    new: int
    is_top: bool  # Whether a new find in this tier restarts the timer of the option `idle`.


class Objective(ABC):
    """The base of all objectives.

    To add one, subclass `SizeObjective` or `RatedObjective`, and list it in `table.py`. An
    objective must be immutable, because a copy of it goes to the workers with each batch.
    """

    name: ClassVar[str]  # As `goal` spells it, and as the campaign stores it.
    words: ClassVar[Words]
    # The best score at which there are enough puzzles to feed a hunt. It caps `top_score`. For many
    # clues it is 39, because one 40 in the campaign must not make the hunt drop its 37s.
    top_score_cap: ClassVar[int]
    # When the user gives `moves` and no bound on the size, finds of this score or better are kept.
    always_kept: ClassVar[int]
    stores_scores: ClassVar[bool]  # False if the score follows from the number of clues.
    timeline: ClassVar[Tally]  # The tally that counts the finds of its tiers by time.
    lesser_tiers_shown: ClassVar[int]  # How many tiers a status shows below the top ones.
    needs_rater: ClassVar[bool] = False  # Whether its scores come from an outside rater.
    # Each automatic move's fixed share of the time. If this is None, the time goes by yield.
    move_shares: ClassVar[Mapping[str, float] | None] = None
    audit_rules: ClassVar[Rules] = {}  # What `verify` checks of the stored scores.

    # The methods below check a hunt's options.

    def with_rater(self) -> "Objective":
        """Returns the objective that seeks the same puzzles by an outside rater's scores."""
        raise InputError('`rater` goes with `goal="hard"`')

    def begins_without_seeds(self) -> bool:
        """Returns whether `from_scratch` leaves a new campaign empty, with no default seeds.

        Raises `InputError` if the objective does not take that option.
        """
        raise InputError(f"a {self.name} hunt starts from seeds; leave out `from_scratch`")

    def least_score_asked(self, min_clues: int | None, max_clues: int | None) -> int | None:
        """Returns the least score to keep, if the user's bounds on the sizes set one."""
        return None

    def within(self, min_clues: int | None, max_clues: int | None) -> Self:
        """Returns the objective restricted to the sizes from `min_clues` to `max_clues`.

        An objective by size returns itself, and takes the bounds through `least_score_asked`.
        """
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
        """Returns the automatic moves for a hunt that keeps its seeds' patterns."""
        most = _MOST_CHANGED_IF_DENSE if clues >= FEWEST_DENSE else _MOST_CHANGED_IF_SPARSE
        return ["twins", *(f"pattern:{changed}x" for changed in range(1, most + 1))]

    def symmetric_moves(self, clues: int, top_score: int, orbit_cells: int) -> Sequence[str]:
        """Returns the automatic moves under a symmetry with orbits of up to `orbit_cells` cells."""
        depths = _PAIR_MOVES if orbit_cells == 2 else _LARGER_ORBIT_MOVES
        return ["twins", "pattern:1x", "pattern:2x", *(f"orbits:{one}o" for one in depths)]

    @abstractmethod
    def new_frontier(self, store: Store) -> Frontier:
        """Returns a frontier that hands out the stored puzzles with the best scores first."""

    # The methods below say what is kept.

    def top_score(self, stored_scores: Collection[int]) -> int:
        """Returns the best of `stored_scores`, or `top_score_cap` if that is less.

        With no stored scores, it returns `top_score_cap`.
        """
        return min(max(stored_scores, default=self.top_score_cap), self.top_score_cap)

    def least_score(self, families: Mapping[int, int], top_score: int) -> int:
        """Returns the least score that an automatic hunt keeps. It must never fall during a hunt.

        `families` says how many families have each score.
        """
        return max(0, top_score - SCORES_BELOW_TOP)

    @abstractmethod
    def screen(self, outcome: Outcome, least_score: int, cancel: CancelToken) -> Candidates:
        """Returns the results that have one solution and may reach `least_score`, with families.

        This runs on the worker, straight after the move.
        """

    @abstractmethod
    def ratings_at_hand(self, store: Store, families: Batch) -> dict[bytes, Rating]:
        """Returns, by key, the ratings that are stored or trivial. Other families need `rate`."""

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
        """Returns whether the first puzzle of a family with `rating` is saved to `records.txt`."""
        return False

    @abstractmethod
    def worth_announcing(self, store: Store, scores: Sequence[float | None]) -> list[bool]:
        """Returns, for each of `scores`, whether to show the find with that score to the user.

        Call it before those scores are stored, since it compares them with the stored ones.
        """

    # The methods below store scores, and belong inside a transaction.

    def add_seeds(self, store: Store, seeds: Batch, threads: int | None) -> None:
        """Stores seeds that are in subcanon form, with their scores."""
        store.add_seeds(seeds)

    def add_scores(  # noqa: B027
        self, store: Store, rows: list[Row], families: Batch, ratings: Mapping[bytes, Rating]
    ) -> None:
        """Stores the scores of `rows`, which are puzzles that were stored just now.

        `families` has the family of each row, and `ratings` has each family's rating by its key.
        """

    def match_lists(self, store: Store, finds: Batch) -> None:  # noqa: B027
        """Notes which known lists hold an equivalent of each of `finds`, before they are stored.

        In a hard hunt, an equivalent is a puzzle with the same expansion.
        """

    def match_new_lists(self, store: Store, *, has_new_puzzles: bool = False) -> list[int]:
        """Applies `match_lists` to every stored puzzle, if there are new lists or new puzzles.

        Returns the ids of the new lists. The caller must then call `settle_standings`, which
        updates whether each puzzle counts as new or known.
        """
        return []

    def families(self, puzzles: Batch, cancel: CancelToken) -> Batch:
        """Returns the family of each puzzle, as the subcanon puzzle that is rated in its place."""
        return puzzles

    def must_rate_again(self, rating: Rating, taken_before: int) -> bool:
        """Returns whether a merge should check another campaign's `rating` by recomputing it.

        `taken_before` is how many families with the same score the merge has already taken in.
        """
        return False

    # The methods below read scores.

    @abstractmethod
    def score_counts(self, store: Store) -> dict[int, Counts]:
        """Returns how many families have each score. A hunt's plan goes by these counts."""

    @abstractmethod
    def best(self, store: Store, most: int) -> list[tuple[int, float]]:
        """Returns the ids and scores of up to `most` best puzzles, at most one from each family.

        Among equal scores, new puzzles come first, then known ones and then seeds.
        """

    @abstractmethod
    def best_finds(self, store: Store, most: int) -> list[int]:
        """Returns the ids of up to `most` best puzzles that are not seeds, at most one per family.

        Among equal scores, new puzzles come before known ones, and later finds before earlier ones.
        """

    @abstractmethod
    def tiers(self, store: Store) -> list[Tier]:
        """Returns a `Tier` for each size or score that a status may track, the best first."""

    def best_tiers(self, store: Store) -> list[Tier]:
        """Returns the tiers that head a status: the top tiers, and `lesser_tiers_shown` more."""
        tiers = self.tiers(store)
        return tiers[: sum(tier.is_top for tier in tiers) + self.lesser_tiers_shown]

    @abstractmethod
    def new_puzzle(self, store: Store, tier: Tier) -> int:
        """Returns the id of a new puzzle in `tier`, which must have at least one."""

    def shown(self, score: float | None) -> Score | None:
        """Returns a score as users see it, or None if the number of clues says it all."""
        return None

    def shown_rating(self, rating: Rating) -> Score | None:
        """Returns the score of `rating` as `shown` does, or None if it has no score yet."""
        return None if rating.score is None else self.shown(rating.score)

    def stored_score(self, store: Store, key: bytes) -> Score | None:
        """Returns the score of a stored puzzle, in the form of `shown`."""
        return None

    def score_summary(self, store: Store) -> ScoreSummary:
        return ScoreSummary([], 0, 0)

    # The methods below relate scores to sizes. The defaults suit scores that do not depend on size.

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
        """Returns the sizes in `counts`, in the order in which the report shows their yields."""
        return sorted(counts, key=counts.__getitem__, reverse=True)

    def top_sizes(self, store: Store) -> list[int]:
        """Returns the stored sizes whose puzzles all reach the top score, the best first."""
        return []

    def describe_kept(self, min_clues: int, max_clues: int) -> str:
        """Returns the words that end "Closed under these moves, for ...", given the sizes kept."""
        is_bounded = range(min_clues, max_clues + 1) != ALL_SIZES
        sizes = f", with {describe_sizes(min_clues, max_clues)}" if is_bounded else ""
        return f"the scores that it keeps{sizes}"


def describe_sizes(least: int, most: int) -> str:
    """Returns text such as "21 clues", "20 to 22 clues" or "at most 22 clues"."""
    if least == ALL_SIZES[0] or most == ALL_SIZES[-1]:
        return f"at least {least} clues" if least else f"at most {most} clues"
    return f"{least} clues" if least == most else f"{least} to {most} clues"
