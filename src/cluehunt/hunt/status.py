"""Reports on a campaign: what it holds, what waits, and what each move has cost and found."""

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
    """What one move has cost and found over the life of a campaign, as in `Status.moves`.

    `runs` is the number of puzzles that the move has run on, which for the walk is its number of
    steps. `cpu_seconds` is its total CPU time. `finds` maps a number of clues to how many puzzles
    of that size the move was the first to find, the largest size first.
    """

    runs: int
    cpu_seconds: float
    finds: dict[int, int]


@dataclass(frozen=True)
class Status:
    """A snapshot of a campaign. The command `status` can print the same fields as JSON.

    These fields map a number of clues to a count of puzzles, the best size first:

    - `counts`: all the stored minimal puzzles, which is the sum of the next three.
    - `seeds`: the puzzles that were given as seeds, unless a move had already found them.
    - `known`: the puzzles that a move found, and that a known list holds.
    - `new`: the puzzles that a move found, and that no list holds.
    - `multi`: the stored puzzles with several solutions, which `counts` leaves out.

    These fields describe the campaign and its latest hunt:

    - `goal`: "high", "low" or "hard".
    - `min_clues`, `max_clues`: the smallest and the largest size that the latest hunt keeps.
    - `symmetry`: the name of the symmetry that the campaign keeps to, or None.
    - `pattern`: the pattern that the campaign keeps to, with `x` for each clue, or None.
    - `shard`: the latest hunt's shard, such as "1/2", or None.
    - `lists`: a `KnownList` for each known or searched list.

    These describe the work. Moves are spelt as in the `moves` of `run_hunt`, such as "39:3":

    - `queues`: how many puzzles wait for each of the latest hunt's moves, in the order of those
      moves. The puzzles of every shard are counted.
    - `moves`: a `MoveStatus` for each move that has ever run.
    - `coverage`: a `Coverage` for each stored size. It is empty in a status given to `on_progress`.
    - `passed_over`: for each move, how many expansions it has skipped as too large to search. It is
      empty in a status given to `on_progress`.

    These are for a hard campaign, and are empty, 0 or None in any other:

    - `scores`: a `ScoreStatus` for each of the 50 best scores, the best first.
    - `grids`: how many different solution grids the scored puzzles have.
    - `unrated`: how many stored puzzles have no score yet from the outside rater.
    - `rater`: the name of the outside rater whose scores rank the puzzles, or None.
    - `rank_by`: which of that rater's numbers ranks them ("er", "ep" or "ed"), or None.

    The remaining fields change as time passes, so `==` ignores them:

    - `running`: whether a hunt is at work on the campaign. A hunt that was killed is not.
    - `seconds`: how long all the campaign's runs have lasted, or None if no run is on record.
    - `cpu_seconds`: the total CPU time, including that of the campaigns that were merged in.
    - `recent_seconds`: the length of the period in which a find counts as recent. It is the last
      quarter of `seconds`, but at least 30 seconds (or all of a shorter hunt) and at most a day.
    - `top`: a `TopFinds` for each row of the overview, the best first. The rows are the best stored
      size, any other size of 39 clues or more (17 or fewer in a low hunt), and the next size. In a
      hard campaign they are the three best scores that its moves have found.
    - `best_find`: a `BestFind`, or None if the campaign has no new puzzle.
    - `last_find`: for each size, the time of its latest new find in Unix seconds. In a hard
      campaign the keys are scores, such as "depth 3, bxbb 2".
    - `forecast`: for the `key` of each row of `top`, a `Forecast` of the new finds to come, or None
      if it is too early. It is too early in the first minute, with fewer than five new finds, and
      while over four fifths of the finds come from the last half of the CPU time. If `is_spent` is
      true, each `Forecast` is of no finds.
    """

    counts: dict[int, int]
    seeds: dict[int, int]
    known: dict[int, int]
    new: dict[int, int]
    goal: str
    min_clues: int
    max_clues: int
    queues: dict[str, int]
    moves: dict[str, MoveStatus]
    multi: dict[int, int] = field(default_factory=dict)
    scores: list[ScoreStatus] = field(default_factory=list)
    grids: int = 0
    unrated: int = 0
    coverage: dict[int, Coverage] = field(default_factory=dict)
    lists: list[KnownList] = field(default_factory=list)
    shard: str | None = None
    passed_over: dict[str, int] = field(default_factory=dict)
    symmetry: str | None = None
    pattern: str | None = None
    rater: str | None = None
    rank_by: str | None = None

    running: bool = field(default=False, compare=False)
    seconds: float | None = field(default=None, compare=False)
    cpu_seconds: float = field(default=0, compare=False)
    recent_seconds: float = field(default=0, compare=False)
    top: list[TopFinds] = field(default_factory=list, compare=False)
    best_find: BestFind | None = field(default=None, compare=False)
    last_find: dict[SizeOrScore, int] = field(default_factory=dict, compare=False)
    forecast: dict[SizeOrScore, Forecast | None] = field(default_factory=dict, compare=False)

    @property
    def has_scores(self) -> bool:
        """Returns whether the campaign ranks its puzzles by stored scores, as a hard one does."""
        return bool(self.scores or self.unrated)

    @property
    def is_spent(self) -> bool:
        """Returns whether no hunt is running, and the latest hunt's moves have no work left.

        It is always False if that hunt had the walk or random draws, which may always find more.
        """
        goes_on = self.queues.keys() & set(optional_strategies())
        return not (self.running or goes_on or self.unrated or any(self.queues.values()))


@checked
def campaign_status(directory: str | os.PathLike[str]) -> Status:
    """Returns the `Status` of the campaign in `directory`, even while a hunt is running there.

    The status says what the campaign holds, what waits, and what each move has cost and found.
    Raises `CampaignError` if `directory` holds no campaign, or one that is damaged or too new.
    """
    warn_if_cut_short(path := Path(directory))
    return read(path, partial(stored_status, path))


def stored_status(directory: Path, store: Store) -> Status:
    """Returns the status under the latest hunt's plan. Work that is in flight counts as waiting."""
    with as_damage("its settings are not a hunt's"):
        plan = with_strategies(Plan.load(store))
    queues = Queues(store, plan, only_counts=True)
    return status_of(queues, running=is_running(directory, store), in_full=True)


def status_of(queues: Queues, *, running: bool, in_full: bool) -> Status:
    """Builds the status from `queues`. Only `in_full` fills in `coverage` and `passed_over`."""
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
