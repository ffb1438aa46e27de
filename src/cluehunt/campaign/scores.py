"""The scores of a campaign's puzzles, under its objective.

Where the score follows from the size, as in `high` and `low`, nothing is stored: the counters by
size already say it all. Any other objective's scores are in `families`.
"""

from abc import ABC, abstractmethod
from collections import Counter

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.families import Families, Member, Rating
from cluehunt.campaign.frontier import Frontier, NewestFirst
from cluehunt.campaign.ranked_frontier import RankedFrontier
from cluehunt.campaign.schema import Novelty
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.batch import Batch, pack, unpack
from cluehunt.core.hardness import Score
from cluehunt.moves.table import Step
from cluehunt.objectives.hard import OutsideRated
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.scored_move import solution_grids
from cluehunt.objectives.size import SizeObjective
from cluehunt.objectives.table import objective_named
from cluehunt.system.parallel import map_slices


class ScoreBook(ABC):
    """What an open campaign knows of its scores. `score_book` gives the right kind."""

    objective: Objective

    def __init__(self, store: Store, objective: Objective) -> None:
        self.store = store
        self.objective = objective

    @abstractmethod
    def counts(self) -> dict[int, Counts]:
        """What a plan goes by: for each score, how many puzzles or else families have it."""

    @abstractmethod
    def new_frontier(self) -> Frontier:
        """A frontier that gives the best scores first, and has handed out nothing yet."""

    @abstractmethod
    def add_seeds(self, seeds: Batch, threads: int | None) -> None:
        """Store seeds with their scores. This belongs inside a transaction."""

    @abstractmethod
    def top_sizes(self) -> list[int]:
        """The stored sizes whose puzzles all have the top score or a better one, the best first."""

    @abstractmethod
    def best(self, most: int) -> dict[int, Score]:
        """Where scores are stored: the first puzzle of each of the best families, by its id."""

    @abstractmethod
    def score_of(self, id_: int) -> Score | None:
        """A puzzle's score, if scores are stored."""

    def family_of(self, id_: int) -> tuple[int, bytes]:
        """The id and the key of a puzzle's family. Without stored scores, they are its own."""
        query = """SELECT family, key FROM members JOIN families ON families.id = family
            WHERE members.id = ?"""
        family: tuple[int, bytes] | None = self.store.sql(query, (id_,)).fetchone()
        return family or (id_, self.store.row(id_).key)

    def ranked_sizes(self) -> dict[int, int]:
        """How many puzzles of each size are stored, the best size first."""
        sizes = self.store.sizes()
        return {clues: sizes[clues].stored for clues in self.objective.best_first(sizes)}


def score_book(store: Store) -> ScoreBook:
    with as_damage("its settings are not a hunt's"):
        objective = objective_named(str(store.setting("goal") or ""))
    if isinstance(objective, SizeObjective):
        return ScoresBySize(store, objective)
    return FamilyScores(store, OutsideRated() if store.setting("rater") else objective)


class ScoresBySize(ScoreBook):
    """Reads the scores off the counters by size."""

    objective: SizeObjective

    def counts(self) -> dict[int, Counts]:
        score_of = self.objective.score_of_size
        return {score_of(clues): counts for clues, counts in self.store.sizes().items()}

    def yields(self) -> dict[Step, Counter[int]]:
        """For each step, how many puzzles of each score it was the first to find."""
        score_of, store = self.objective.score_of_size, self.store
        return {
            step: Counter({score_of(clues): finds for clues, finds in store.yields(step).items()})
            for step, _, _ in store.efforts()
        }

    def new_frontier(self) -> Frontier:
        # The sources of a step have one size, so their scores all tie.
        return NewestFirst(self.store)

    def add_seeds(self, seeds: Batch, threads: int | None) -> None:
        self.store.add_seeds(seeds)

    def top_sizes(self) -> list[int]:
        top = self.objective.sizes_reaching(self.objective.top_score(self.counts()))
        return [clues for clues in self.ranked_sizes() if clues in top]

    def best(self, most: int) -> dict[int, Score]:
        return {}

    def score_of(self, id_: int) -> Score | None:
        return None


class FamilyScores(ScoreBook):
    """Keeps a score for each family."""

    def __init__(self, store: Store, objective: Objective) -> None:
        super().__init__(store, objective)
        self.families = Families(store)
        self.is_outside = isinstance(objective, OutsideRated)

    def counts(self) -> dict[int, Counts]:
        # Nothing in a plan depends on an outside rater's scores.
        levels = {} if self.is_outside else self.families.levels
        return {int(score or 0): Counts(level.families) for score, level in levels.items()}

    def new_frontier(self) -> Frontier:
        return RankedFrontier(self.store)

    def add_seeds(self, seeds: Batch, threads: int | None) -> None:
        """An outside rater gets the seeds later, as it gets any find."""
        ids = self.store.add_seeds(seeds)
        keys = pack(map_slices(self.objective.families, seeds[list(ids)], threads)).tolist()
        members = [
            Member(id_, Novelty.SEED, key) for id_, key in zip(ids.values(), keys, strict=True)
        ]
        unrated = [] if self.is_outside else list(set(keys) - set(self.families.ratings(keys)))
        self.families.add(members, self.ratings(unrated, threads) if unrated else {})

    def top_sizes(self) -> list[int]:
        return []

    def best(self, most: int) -> dict[int, Score]:
        return {id_: self.objective.shown(score) for id_, score in self.families.best(most)}

    def score_of(self, id_: int) -> Score | None:
        return self.objective.shown(self.families.score_of(id_))

    def ratings(self, keys: list[bytes], threads: int | None) -> dict[bytes, Rating]:
        """Rate those families here and now."""
        families = unpack(b"".join(keys))
        scores = map_slices(self.objective.scores, families, threads, least=1).tolist()
        grids = pack(map_slices(solution_grids, families, threads)).tolist()
        return dict(zip(keys, map(Rating, scores, grids), strict=True))
