"""Starting a hunt: check all that the user gave, and only then open or make the campaign."""

import math
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from cluehunt.campaign.directory import exists, reading, writing
from cluehunt.campaign.scores import score_book
from cluehunt.campaign.store import Store
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.selection import executor_for
from cluehunt.core.batch import Batch, Puzzles, as_batch, checked_clues, empty_batch
from cluehunt.core.solving import require_minimal
from cluehunt.core.symmetry import canon
from cluehunt.errors import CampaignError, InputError
from cluehunt.hunt.plan import Plan, began_from_scratch
from cluehunt.hunt.policy import YieldPolicy, histories_of
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.runner import Find, Hunt, HuntResult
from cluehunt.hunt.status import Status
from cluehunt.hunt.walk import settings
from cluehunt.hunt.walk.room import WalkRoom
from cluehunt.hunt.walk.walks import Walks
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.table import objective_named
from cluehunt.system.resources import memory_limit

DEFAULT_DISK = 20 << 30


def run_hunt(
    directory: str | os.PathLike[str],
    *,
    seeds: Puzzles | None = None,
    known: Puzzles | None = None,
    goal: str | None = None,
    from_scratch: bool = False,
    seconds: float | None = None,
    until: int | None = None,
    moves: str | None = None,
    min_clues: int | None = None,
    max_clues: int | None = None,
    random_seed: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    disk: int | None = None,
    scheduler: DaskScheduler | None = None,
    on_find: Callable[[Find], None] | None = None,
    on_progress: Callable[[Status], None] | None = None,
) -> HuntResult:
    """Start or resume the campaign in `directory`.

    A new one has the `goal` "high" unless told "low", and keeps it. Without `seeds` it starts from
    the bundled 39s, or if low, or `from_scratch`, from random minimal puzzles. `disk` bounds the
    bytes that the walks store, apart from the ancestors of finds.

    It ends after `seconds`, once it holds a new puzzle of `until` clues or better, or when its
    moves have nothing left to run on. However it ends, only the batches in flight are lost. Finds
    of 40 clues or more also go to `records.txt` there.
    """
    deadline, path = _deadline(seconds), Path(directory)
    checked_clues(until or 0, "`until`")
    objective, is_seedless = _origin_of(path, goal, from_scratch)
    plan = Plan(objective, moves, min_clues, max_clues, is_seedless)
    if from_scratch:
        _check_from_scratch(plan, seeds, path)
    room = _walk_room(memory, disk)
    executor = executor_for(scheduler, threads, memory_limit(memory) - room.memory * plan.walks)
    listed = canon(empty_batch() if known is None else known, threads=threads)
    if seeds is not None:
        sown = _checked_seeds(as_batch(seeds), path, threads)
    else:
        sown = (
            empty_batch()
            if exists(path) or is_seedless
            else plan.objective.default_seeds(random_seed)
        )
    prepare = partial(_prepare, plan, canon(sown, threads=threads), listed, threads)
    with executor, writing(path, prepare) as store:
        queues, tuning = Queues(score_book(store), plan), settings.SETTINGS
        random = _random_for(store, random_seed)
        policy = YieldPolicy(objective, histories_of(queues.book), random, tuning.least_share)
        walks = Walks(path, queues, executor, room, random, tuning) if plan.walks else None
        return Hunt(path, queues, policy, executor, walks, on_find, on_progress).run(
            deadline, until
        )


def _random_for(store: Store, random_seed: int | None) -> Random:
    """The work done so far enters too, or a resumed hunt would start the same walks again."""
    runs = sum(runs for _, runs, _ in store.efforts())
    return Random(None if random_seed is None else f"{random_seed} {runs}")


def _walk_room(memory: int | None, disk: int | None) -> WalkRoom:
    if disk is not None and disk < 1:
        raise InputError(f"`disk` must be a positive number of bytes, not {disk}")
    return WalkRoom(memory_limit(memory) // 4, int(disk or DEFAULT_DISK))


def _check_from_scratch(plan: Plan, seeds: Puzzles | None, directory: Path) -> None:
    if seeds is not None:
        raise InputError("give either `seeds` or `from_scratch`")
    if plan.from_scratch and not plan.walks and not exists(directory):
        raise InputError("`from_scratch` has no seeds to run these moves on; add walk to `moves`")


def _deadline(seconds: float | None) -> float:
    if seconds is not None and not seconds >= 0:
        raise InputError(f"the time must be 0 seconds or more, not {seconds}")
    return math.inf if seconds is None else time.monotonic() + seconds


def _origin_of(directory: Path, goal: str | None, from_scratch: bool) -> tuple[Objective, bool]:
    """The campaign's objective, and whether it began with no seeds. A new one does as asked."""
    asked = objective_named(goal)
    if not exists(directory):
        # An objective that does not walk has random puzzles for its default seeds.
        return asked, from_scratch and asked.walks
    with reading(directory) as store:
        stored, is_seedless = score_book(store).objective, began_from_scratch(store)
    if goal is not None and asked != stored:
        cause = f"its goal is {stored.name}; start a {asked.name} campaign in another directory"
        raise CampaignError(f"{directory}: {cause}")
    if from_scratch and stored.walks and not is_seedless:
        raise CampaignError(
            f"{directory}: it began with seeds; use `from_scratch` in a new directory"
        )
    return stored, is_seedless


def _checked_seeds(seeds: Batch, directory: Path, threads: int | None) -> Batch:
    if not len(seeds) and not exists(directory):
        raise InputError("there is no puzzle among the seeds; a new hunt needs at least one")
    require_minimal(seeds, "a seed", threads)
    return seeds


def _prepare(
    plan: Plan, seeds: Batch, known: Batch, threads: int | None, store: Store, is_new: bool
) -> None:
    """Store what this run was given. The lists are in subcanon form."""
    if is_new:
        store.remember("goal", plan.objective.name)
    store.add_seeds(seeds)
    score_book(store).add_seeds(seeds, threads)
    store.add_known(known)
    plan.save(store)
