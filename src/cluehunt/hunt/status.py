"""How far a campaign is: what it holds, what waits, and what each move has cost and found."""

import os
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from cluehunt.arguments import checked
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.directory import is_running, read, warn_if_cut_short
from cluehunt.campaign.lists import KnownList, known_lists
from cluehunt.campaign.multis import multi_counts
from cluehunt.campaign.outside_ratings import Ranking
from cluehunt.campaign.store import Store
from cluehunt.hunt.activity import Activity, BestFind, SizeOrScore, TopFinds
from cluehunt.hunt.coverage import Coverage, coverage_of
from cluehunt.hunt.forecast import NO_FINDS, Forecast
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.strategies.table import optional_strategies, strategies_of, with_strategies
from cluehunt.objectives.objective import ScoreStatus


@dataclass(frozen=True)
class MoveStatus:
    """What one move on one size has cost and found."""

    runs: int
    cpu_seconds: float
    finds: dict[int, int]


@dataclass(frozen=True)
class Status:
    """A campaign at one moment.

    Counts are by number of clues, the best first. Moves are spelt as in a hunt's `moves`.
    """

    counts: dict[int, int]  # All that is stored.
    seeds: dict[int, int]
    known: dict[int, int]  # Found by a move, and held by a known list.
    new: dict[int, int]  # Found by a move, and held by no list.
    goal: str
    min_clues: int  # This and `max_clues` bound the sizes that the latest hunt keeps.
    max_clues: int
    queues: dict[str, int]  # The queue of each of the latest hunt's moves, in their order.
    moves: dict[str, MoveStatus]
    multi: dict[int, int] = field(default_factory=dict)  # No other field counts the multis.
    scores: list[ScoreStatus] = field(default_factory=list)  # A hard campaign's, the best first.
    grids: int = 0  # How many solution grids a hard campaign's puzzles have.
    unrated: int = 0  # How many stored puzzles wait for an outside rater.
    coverage: dict[int, Coverage] = field(default_factory=dict)  # Empty in a hunt's progress.
    lists: list[KnownList] = field(default_factory=list)
    shard: str | None = None  # The latest hunt's. The queues count every shard's puzzles.
    # For each move, the expansions that it left out as too large. Empty in a hunt's progress.
    passed_over: dict[str, int] = field(default_factory=dict)
    symmetry: str | None = None  # The symmetry that the campaign keeps to, if any.
    pattern: str | None = None  # The same for a pattern, with `x` for each clue.
    rater: str | None = None  # The name of the outside rater whose scores rank the puzzles.
    rank_by: str | None = None  # The one of its numbers that does so: "er", "ep" or "ed".

    # The fields below follow the clock, so two statuses that differ only in them are equal.
    running: bool = field(default=False, compare=False)  # Whether a hunt is at work on it.
    # How long its runs have lasted, or None if it has no record of any.
    seconds: float | None = field(default=None, compare=False)
    # All its work, with that of the campaigns that were merged into it.
    cpu_seconds: float = field(default=0, compare=False)
    # The last part of `seconds`, in which a find counts as recent.
    recent_seconds: float = field(default=0, compare=False)
    top: list[TopFinds] = field(default_factory=list, compare=False)  # The best first.
    best_find: BestFind | None = field(default=None, compare=False)
    # The Unix time of the latest new find of each size, or of each score of a hard campaign.
    last_find: dict[SizeOrScore, int] = field(default_factory=dict, compare=False)
    # For each of `top`, the new finds to come at the present pace, or None if it is too early.
    forecast: dict[SizeOrScore, Forecast | None] = field(default_factory=dict, compare=False)

    @property
    def has_scores(self) -> bool:
        """Whether the campaign ranks its puzzles by stored scores, as a hard one does."""
        return bool(self.scores or self.unrated)

    @property
    def is_spent(self) -> bool:
        """Whether the latest hunt's moves have nothing left to run on. A walk always may have."""
        goes_on = self.queues.keys() & set(optional_strategies())
        return not (self.running or goes_on or self.unrated or any(self.queues.values()))


@checked
def campaign_status(directory: str | os.PathLike[str]) -> Status:
    """What a campaign holds, what waits, and each move's time and yield. It may be running."""
    warn_if_cut_short(path := Path(directory))
    return read(path, partial(stored_status, path))


def stored_status(directory: Path, store: Store) -> Status:
    """Returns the status under the latest hunt's plan. Work that is in flight counts as waiting."""
    with as_damage("its settings are not a hunt's"):
        plan = with_strategies(Plan.load(store))
    queues = Queues(store, plan, only_counts=True)
    return status_of(queues, running=is_running(directory, store), in_full=True)


def status_of(queues: Queues, *, running: bool, in_full: bool) -> Status:
    objective, store = queues.objective, queues.store
    sizes = {clues: queues.by_size[clues] for clues in objective.best_first(queues.by_size)}
    kinds = strategies_of(queues.plan) if in_full else []
    passed_over = {move: n for kind in kinds for move, n in kind.passed_over(queues).items()}
    rater, rank_by = Ranking.load(store) or (None, None)
    status = Status(
        counts={clues: counts.stored for clues, counts in sizes.items()},
        seeds={clues: counts.seeds for clues, counts in sizes.items()},
        known={clues: counts.rediscovered for clues, counts in sizes.items()},
        new={clues: counts.new for clues, counts in sizes.items()},
        goal=objective.name,
        min_clues=queues.kept_sizes[0],
        max_clues=queues.kept_sizes[-1],
        queues=_queue_lengths(queues),
        moves=_moves_of(queues),
        multi=multi_counts(store),
        coverage=coverage_of(queues, passed_over) if in_full else {},
        lists=known_lists(store),
        shard=str(queues.plan.shard) if queues.plan.shard else None,
        passed_over=passed_over,
        symmetry=queues.plan.constraint.symmetry,
        pattern=queues.plan.constraint.pattern,
        rater=rater,
        rank_by=rank_by,
        **objective.score_summary(store)._asdict(),
        **Activity(store, objective, running=running).summary()._asdict(),
    )
    if not status.is_spent:
        return status
    return replace(status, forecast={key: one and NO_FINDS for key, one in status.forecast.items()})


def _queue_lengths(queues: Queues) -> dict[str, int]:
    plan, lengths = queues.plan, Counter[str]()
    waiting = {job: n for kind in strategies_of(plan) for job, n in kind.waiting(queues).items()}
    for job in sorted(waiting, key=plan.position):
        lengths[plan.name_of(job)] += waiting[job]
    return dict(lengths)


def _moves_of(queues: Queues) -> dict[str, MoveStatus]:
    moves, yields = dict[str, MoveStatus](), queues.store.yields()
    for job, runs, seconds in queues.store.efforts():
        finds = yields[job]
        if before := moves.get(name := queues.plan.name_of(job)):
            runs, seconds = runs + before.runs, seconds + before.cpu_seconds
            finds += Counter(before.finds)
        moves[name] = MoveStatus(runs, seconds, dict(sorted(finds.items(), reverse=True)))
    return moves
