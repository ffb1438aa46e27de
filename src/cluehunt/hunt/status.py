"""How far a campaign is: what it holds, what waits, and what each move has cost and given."""

import os
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from cluehunt.arguments import checked
from cluehunt.campaign.directory import read
from cluehunt.campaign.families import Level
from cluehunt.campaign.multis import multi_counts
from cluehunt.campaign.scores import FamilyScores, ScoreBook, score_book
from cluehunt.campaign.trust import KnownList, known_lists
from cluehunt.core.hardness import Score
from cluehunt.hunt.coverage import Coverage, coverage_of
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues

_MOST_SCORES = 50


@dataclass(frozen=True)
class MoveStatus:
    """What one move on one size has cost and given."""

    runs: int
    cpu_seconds: float
    finds: dict[int, int]


@dataclass(frozen=True)
class ScoreStatus:
    """What a hard campaign holds with one score. An outside rater's has only a `rating`."""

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


@dataclass(frozen=True)
class Status:
    """A campaign at one moment.

    Counts are by number of clues, the best first. Moves are spelt as in a hunt's `moves`.
    """

    counts: dict[int, int]  # All that is stored.
    seeds: dict[int, int]
    known: dict[int, int]  # Found, and in a known list.
    new: dict[int, int]  # Neither seeds nor known.
    goal: str
    min_clues: int  # The sizes that the latest hunt keeps.
    max_clues: int
    queues: dict[str, int]  # Under the latest hunt's moves, in their order.
    moves: dict[str, MoveStatus]
    multi: dict[int, int] = field(default_factory=dict)  # No other field counts the multis.
    # The next three are for a hard campaign. Its best scores come first; `grids` counts solutions.
    scores: list[ScoreStatus] = field(default_factory=list)
    grids: int = 0
    unrated: int = 0  # Stored, and waiting for an outside rater.
    coverage: dict[int, Coverage] = field(default_factory=dict)  # Empty in a hunt's progress.
    lists: list[KnownList] = field(default_factory=list)
    shard: str | None = None  # The latest hunt's. The queues count every shard's puzzles.


@checked
def campaign_status(directory: str | os.PathLike[str]) -> Status:
    """What a campaign holds, what waits, and each move's time and yield. It may be running."""
    return read(Path(directory), lambda store: stored_status(score_book(store)))


def stored_status(book: ScoreBook) -> Status:
    """The status under the latest hunt's plan. All that is not marked as done counts as waiting."""
    return status_of(Queues(book, Plan.load(book.store, book.objective)), in_full=True)


def status_of(queues: Queues, *, in_full: bool) -> Status:
    objective, store = queues.plan.objective, queues.book.store
    sizes = {clues: queues.by_size[clues] for clues in objective.best_first(queues.by_size)}
    waiting: Counter[str] = Counter()
    for step, length in queues.lengths().items():
        waiting[queues.plan.name_of(step)] += length
    status = Status(
        counts={clues: counts.stored for clues, counts in sizes.items()},
        seeds={clues: counts.seeds for clues, counts in sizes.items()},
        known={clues: counts.rediscovered for clues, counts in sizes.items()},
        new={clues: counts.new for clues, counts in sizes.items()},
        goal=objective.name,
        min_clues=queues.kept_sizes[0],
        max_clues=queues.kept_sizes[-1],
        queues=dict(waiting),
        moves=_moves_of(queues),
        multi=multi_counts(store),
        coverage=coverage_of(queues) if in_full else {},
        lists=known_lists(store),
        shard=str(queues.plan.shard) if queues.plan.shard else None,
    )
    return _with_scores(status, queues.book) if isinstance(queues.book, FamilyScores) else status


def _moves_of(queues: Queues) -> dict[str, MoveStatus]:
    store, moves = queues.book.store, dict[str, MoveStatus]()
    for step, runs, seconds in store.efforts():
        before = moves.get(name := queues.plan.name_of(step), MoveStatus(0, 0, {}))
        finds = sorted((Counter(before.finds) + Counter(store.yields(step))).items(), reverse=True)
        moves[name] = MoveStatus(before.runs + runs, before.cpu_seconds + seconds, dict(finds))
    return moves


def _with_scores(status: Status, book: FamilyScores) -> Status:
    families, scores = book.families, []
    for score in families.best_scores(_MOST_SCORES):
        level = families.levels[score]
        counts = level.stored, level.seeds, level.known, level.stored - level.seeds - level.known
        expansions = None if book.is_outside else level.families
        scores.append(ScoreStatus(*book.objective.shown(score), *counts, expansions))
    unrated = families.levels.get(None, Level()).stored
    return replace(status, scores=scores, grids=families.grids, unrated=unrated)
