"""The scores of a campaign's puzzles, under its objective.

Where the score follows from the size, as in `high` and `low`, nothing is stored: the counters by
size already say it all. A campaign with any other objective has one more table, `scores`.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable

from cluehunt.campaign.damage import Damage, as_damage
from cluehunt.campaign.frontier import Frontier, HighestScoreFirst, NewestFirst
from cluehunt.campaign.schema import IDS_PER_SIZE, Novelty
from cluehunt.campaign.store import Added, Counts, Store
from cluehunt.core.batch import Batch, pack
from cluehunt.moves.table import Step
from cluehunt.objectives.objective import Objective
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
        """How many puzzles are stored with each score, and how many of those are seeds."""

    @abstractmethod
    def yields(self) -> dict[Step, Counter[int]]:
        """For each step, how many puzzles of each score it was the first to find."""

    @abstractmethod
    def new_frontier(self) -> Frontier:
        """A frontier that gives the best scores first, and has handed out nothing yet."""

    @abstractmethod
    def add_seeds(self, seeds: Batch, threads: int | None) -> None:
        """Score seeds, in the transaction that has just stored them."""

    @abstractmethod
    def add_finds(self, finds: list[Added]) -> None:
        """Note the scores of finds, in the transaction that has just stored them."""

    def ranked_sizes(self) -> dict[int, int]:
        """How many puzzles of each size are stored, the best size first."""
        sizes = self.store.sizes()
        return {clues: sizes[clues].stored for clues in self.objective.best_first(sizes)}

    def top_sizes(self) -> list[int]:
        """The stored sizes that may hold the top score or a better one, the best first."""
        top = self.objective.sizes_reaching(self.objective.top_score(self.counts()))
        return [clues for clues in self.ranked_sizes() if clues in top]


def score_book(store: Store) -> ScoreBook:
    with as_damage("its settings are not a hunt's"):
        objective = objective_named(str(store.setting("goal") or ""))
    kind = _ScoresBySize if isinstance(objective, SizeObjective) else _StoredScores
    return kind(store, objective)


class _ScoresBySize(ScoreBook):
    """Reads the scores off the counters by size."""

    objective: SizeObjective

    def counts(self) -> dict[int, Counts]:
        score_of = self.objective.score_of_size
        return {score_of(clues): counts for clues, counts in self.store.sizes().items()}

    def yields(self) -> dict[Step, Counter[int]]:
        score_of, store = self.objective.score_of_size, self.store
        return {
            step: Counter({score_of(clues): finds for clues, finds in store.yields(step).items()})
            for step, _, _ in store.efforts()
        }

    def new_frontier(self) -> Frontier:
        # The sources of a step have one size, so their scores all tie.
        return NewestFirst(self.store)

    def add_seeds(self, seeds: Batch, threads: int | None) -> None:
        pass

    def add_finds(self, finds: list[Added]) -> None:
        pass


class _StoredScores(ScoreBook):
    """Keeps a score for each puzzle. Its totals are counted once, and then kept up in memory."""

    _counts: dict[int, Counts] | None = None

    def counts(self) -> dict[int, Counts]:
        if self._counts is None:
            self._counts = self._count()
        return dict(self._counts)

    def yields(self) -> dict[Step, Counter[int]]:
        yields: dict[Step, Counter[int]] = defaultdict(Counter)
        for move, clues, score, finds in self.store.sql(
            f"SELECT move, parent / {IDS_PER_SIZE}, score, count(*)"
            " FROM scores JOIN puzzles USING (id) WHERE parent NOTNULL GROUP BY 1, 2, 3"
        ):
            yields[Step(move, clues)][score] = finds
        return yields

    def new_frontier(self) -> Frontier:
        return HighestScoreFirst(self.store)

    def add_seeds(self, seeds: Batch, threads: int | None) -> None:
        self.store.sql(
            "CREATE TABLE IF NOT EXISTS scores"
            " (id INTEGER PRIMARY KEY REFERENCES puzzles, score INTEGER NOT NULL)"
        )
        score = self.objective.scores
        scores = map_slices(lambda part, cancel: score(part, 0, cancel), seeds, threads, least=1)
        self._insert(zip(scores.tolist(), pack(seeds).tolist(), strict=True))
        self._counts = None

    def add_finds(self, finds: list[Added]) -> None:
        self._insert((find.score, find.key) for find in finds)
        if self._counts is not None:
            for find in finds:
                before = self._counts.get(find.score, Counts())
                self._counts[find.score] = before._replace(stored=before.stored + 1)

    def _insert(self, scores_and_keys: Iterable[tuple[int, bytes]]) -> None:
        query = "INSERT OR IGNORE INTO scores (id, score) SELECT id, ? FROM puzzles WHERE key = ?"
        for values in scores_and_keys:
            self.store.sql(query, values)

    def _count(self) -> dict[int, Counts]:
        rows = self.store.sql(
            f"SELECT score, count(*), sum(standing = {Novelty.SEED})"
            " FROM scores JOIN puzzles USING (id) WHERE typeof(score) = 'integer' GROUP BY score"
        )
        counts = {score: Counts(stored, seeds) for score, stored, seeds in rows}
        if _total(counts) != _total(self.store.sizes()):
            raise Damage("a puzzle has no score")
        return counts


def _total(counts: dict[int, Counts]) -> int:
    return sum(one.stored for one in counts.values())
