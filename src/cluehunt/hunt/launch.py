"""Starting a hunt: check all that the user gave, and only then open or make the campaign."""

import logging
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, cast

from cluehunt.arguments import checked
from cluehunt.campaign.connection import MOST_CACHE
from cluehunt.campaign.directory import exists, writing
from cluehunt.campaign.scores import ScoreBook, ScoresBySize, score_book
from cluehunt.campaign.store import Store
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.rater import Rater
from cluehunt.compute.selection import executor_for
from cluehunt.core.batch import Puzzles, as_batch
from cluehunt.errors import InputError
from cluehunt.hunt.dealer import Dealer
from cluehunt.hunt.given_lists import GivenLists
from cluehunt.hunt.intake.by_size import SizeIntake
from cluehunt.hunt.intake.intake import Intake
from cluehunt.hunt.intake.outside import OutsideIntake
from cluehunt.hunt.intake.rated import RatedIntake
from cluehunt.hunt.origin import ONLY_PATTERNS, keeps_patterns, origin_of, remember_rater
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.policy import YieldPolicy, histories_of
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.runner import Find, Hunt, HuntResult
from cluehunt.hunt.shard import Shard
from cluehunt.hunt.share_policy import SharePolicy
from cluehunt.hunt.status import Status
from cluehunt.hunt.walk import settings
from cluehunt.hunt.walk.room import WalkRoom
from cluehunt.hunt.walk.walks import Walks
from cluehunt.sets.spill import Directory, SpillArea

DEFAULT_DISK = 20 << 30
_SPARSE = 27  # Seeds with no more clues than this were more likely meant for a low hunt.

_log = logging.getLogger("cluehunt")


@checked
def run_hunt(
    directory: str | os.PathLike[str],
    *,
    seeds: Puzzles | None = None,
    known: Puzzles | None = None,
    searched: Mapping[str, Puzzles] | None = None,
    focus: Puzzles | None = None,
    shard: str | tuple[int, int] | None = None,
    goal: str | None = None,
    from_scratch: bool = False,
    same_pattern: bool = False,
    seconds: float | None = None,
    until: int | None = None,
    moves: str | Iterable[str] | None = None,
    min_clues: int | None = None,
    max_clues: int | None = None,
    rater: str | Sequence[str] | None = None,
    rater_timeout: float | None = None,
    random_seed: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    disk: int | None = None,
    tmp: Directory | None = None,
    scheduler: DaskScheduler | None = None,
    on_find: Callable[[Find], None] | None = None,
    on_progress: Callable[[Status], None] | None = None,
) -> HuntResult:
    """Start or resume the campaign in `directory`.

    A new one has the `goal` "high" unless told "low" or "hard", and keeps it. Without `seeds` it
    starts from the bundled 39s or puzzles of depth 3, or if low, or `from_scratch`, from random
    minimal puzzles. A hard hunt may go by the scores of an outside `rater`, which each run must be
    given. With `same_pattern`, every find has the pattern of a seed. `disk` bounds the bytes that
    the walks store, apart from the ancestors of finds.

    `searched` maps moves, such as "39:4,twins", to known puzzles on which someone has run them. The
    puzzles of `focus` and their descendants go first. With a `shard` such as "1/2", moves run only
    on that share of the puzzles.

    It ends after `seconds`, once it holds a new puzzle of `until` clues or better, or when its
    moves have nothing left to run on. However it ends, only the batches in flight are lost. Finds
    of 40 clues or more, or harder than any published, also go to `records.txt` there.
    """
    program = None if rater is None else Rater.of(rater, rater_timeout)
    share = Shard(*cast("tuple[int, int]", shard)) if shard else None
    launch = HuntLaunch(
        Path(directory),
        PlanOptions(
            goal,
            from_scratch,
            cast("str | None", moves),
            min_clues,
            max_clues,
            program,
            same_pattern,
            share,
        ),
        HuntResources(threads, SpillArea.of(memory, tmp), disk, scheduler),
        seconds,
        has_seeds=seeds is not None,
    )
    if seeds is not None:
        launch.lists.add_seeds(as_batch(seeds))
    if known is not None:
        launch.lists.add_known(as_batch(known))
    for done, puzzles in (searched or {}).items():
        launch.lists.add_known(as_batch(puzzles), searched=done)
    if focus is not None:
        launch.lists.add_focus(as_batch(focus))
    return launch.run(until, random_seed, on_find, on_progress)


class PlanOptions(NamedTuple):
    """The arguments of `run_hunt` that say what to look for."""

    goal: str | None
    from_scratch: bool
    moves: str | None
    min_clues: int | None
    max_clues: int | None
    rater: Rater | None
    same_pattern: bool
    shard: Shard | None


class HuntResources(NamedTuple):
    """The arguments of `run_hunt` that say what it may use."""

    threads: int | None
    area: SpillArea
    disk: int | None
    scheduler: DaskScheduler | None


class HuntLaunch:
    """A hunt whose options have been checked. Add to its `lists`, and then run it."""

    def __init__(
        self,
        directory: Path,
        options: PlanOptions,
        resources: HuntResources,
        seconds: float | None,
        *,
        has_seeds: bool,
    ) -> None:
        self._directory, self._options, self._seconds = directory, options, seconds
        objective, is_seedless = origin_of(
            directory, options.goal, options.from_scratch, has_rater=bool(options.rater)
        )
        same_pattern = options.same_pattern or keeps_patterns(directory)
        self._plan = Plan(
            objective,
            options.moves,
            options.min_clues,
            options.max_clues,
            is_seedless,
            same_pattern,
            options.shard,
        )
        if options.from_scratch:
            _check_from_scratch(self._plan, has_seeds, directory)
        threads, area, disk, scheduler = resources
        if options.rater and not scheduler:
            options.rater.require_program()
        # The walks get a quarter of the memory, SQLite up to an eighth, and the moves the rest.
        self._room = WalkRoom(area.memory // 4, disk or DEFAULT_DISK)
        self._cache = min(area.memory // 8, MOST_CACHE)
        for_moves = area.memory - self._cache - self._room.memory * self._plan.walks
        self._executor = executor_for(scheduler, threads, for_moves)
        self.lists = GivenLists(threads, area, has_seeds=has_seeds)

    def run(
        self,
        until: int | None,
        random_seed: int | None,
        on_find: Callable[[Find], None] | None,
        on_progress: Callable[[Status], None] | None,
    ) -> HuntResult:
        path, plan, executor = self._directory, self._plan, self._executor
        deadline = math.inf if self._seconds is None else time.monotonic() + self._seconds
        self._settle_seeds(random_seed)
        with executor, writing(path, self._prepare, self._cache) as store:
            queues, tuning = Queues(score_book(store), plan), settings.SETTINGS
            random = _random_for(store, random_seed, plan.shard)
            dealer = Dealer(queues, filter(None, map(store.id_of, self.lists.focus)))
            policy = _policy_for(queues.book, random, tuning.least_share)
            walks = (
                Walks(path, queues, dealer, executor, self._room, random, tuning)
                if plan.walks
                else None
            )
            intake = _intake_for(path, queues, self._options.rater)
            hunt = Hunt(path, queues, policy, dealer, intake, executor, walks, on_find, on_progress)
            return hunt.run(deadline, until)

    def _settle_seeds(self, random_seed: int | None) -> None:
        """Judge the seeds that were given, or give a new campaign its objective's own."""
        lists, plan, is_new = self.lists, self._plan, not exists(self._directory)
        if not lists.has_seeds:
            if is_new and not plan.from_scratch:
                lists.add_seeds(plan.objective.default_seeds(random_seed))
        elif lists.largest_seed is None:
            if is_new:
                raise InputError(
                    "there is no puzzle among the seeds; a new hunt needs at least one"
                )
        elif (
            lists.largest_seed <= _SPARSE
            and plan.objective.walks
            and not (self._options.goal or plan.same_pattern)
        ):
            _log.warning(
                "no seed has over %d clues, and this hunt looks for many; for few, start a"
                ' campaign with `goal="low"`',
                lists.largest_seed,
            )

    def _prepare(self, store: Store, is_new: bool) -> None:
        """Store what this run was given."""
        if is_new:
            store.remember("goal", self._plan.objective.name)
            store.remember(ONLY_PATTERNS, self._plan.same_pattern)
        if self._options.rater:
            remember_rater(store, self._options.rater)
        self.lists.move_into(store, with_layouts=self._plan.same_pattern)
        self._plan.save(store)


def _policy_for(book: ScoreBook, random: Random, walk_share: float) -> YieldPolicy | SharePolicy:
    if isinstance(book, ScoresBySize):
        return YieldPolicy(book.objective, histories_of(book), random, walk_share)
    return SharePolicy(book)


def _intake_for(directory: Path, queues: Queues, rater: Rater | None) -> Intake:
    if rater:
        return OutsideIntake(directory, queues, rater)
    return (SizeIntake if isinstance(queues.book, ScoresBySize) else RatedIntake)(directory, queues)


def _random_for(store: Store, random_seed: int | None, shard: Shard | None) -> Random:
    """The work so far and the shard enter too, or other runs would start the same walks."""
    runs = sum(runs for _, runs, _ in store.efforts())
    return Random(None if random_seed is None else f"{random_seed} {runs}{shard or ''}")


def _check_from_scratch(plan: Plan, has_seeds: bool, directory: Path) -> None:
    if has_seeds:
        raise InputError("give either `seeds` or `from_scratch`")
    if plan.from_scratch and not plan.walks and not exists(directory):
        raise InputError("`from_scratch` has no seeds to run these moves on; add walk to `moves`")
