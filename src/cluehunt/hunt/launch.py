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
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.policy import YieldPolicy, histories_of
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.runner import Find, Hunt, HuntResult
from cluehunt.hunt.status import Status
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.table import objective_named


def run_hunt(
    directory: str | os.PathLike[str],
    *,
    seeds: Puzzles | None = None,
    known: Puzzles | None = None,
    goal: str | None = None,
    seconds: float | None = None,
    until: int | None = None,
    moves: str | None = None,
    min_clues: int | None = None,
    max_clues: int | None = None,
    random_seed: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    scheduler: DaskScheduler | None = None,
    on_find: Callable[[Find], None] | None = None,
    on_progress: Callable[[Status], None] | None = None,
) -> HuntResult:
    """Start or resume the campaign in `directory`.

    A new one has the `goal` "high" unless told "low", and keeps it. Without `seeds` it starts from
    the bundled 39s, or if low, from random minimal puzzles. It ends after `seconds`, once it holds
    a new puzzle of `until` clues or better, or when it is closed under its moves. However it ends,
    only the batches in flight are lost. Finds of 40 clues or more also go to `records.txt` there.
    """
    deadline, path = _deadline(seconds), Path(directory)
    checked_clues(until or 0, "`until`")
    plan = Plan(_objective_of(path, goal), moves, min_clues, max_clues)
    executor = executor_for(scheduler, threads, memory)
    listed = canon(empty_batch() if known is None else known, threads=threads)
    if seeds is not None:
        sown = _checked_seeds(as_batch(seeds), path, threads)
    else:
        sown = empty_batch() if exists(path) else plan.objective.default_seeds(random_seed)
    prepare = partial(_prepare, plan, canon(sown, threads=threads), listed, threads)
    with executor, writing(path, prepare) as store:
        book = score_book(store)
        policy = YieldPolicy(plan.objective, histories_of(book), Random(random_seed))
        hunt = Hunt(path, Queues(book, plan), policy, executor, on_find, on_progress)
        return hunt.run(deadline, until)


def _deadline(seconds: float | None) -> float:
    if seconds is not None and not seconds >= 0:
        raise InputError(f"the time must be 0 seconds or more, not {seconds}")
    return math.inf if seconds is None else time.monotonic() + seconds


def _objective_of(directory: Path, goal: str | None) -> Objective:
    """The campaign's own objective, or for a new campaign the one asked for."""
    asked = objective_named(goal)
    if not exists(directory):
        return asked
    with reading(directory) as store:
        stored = score_book(store).objective
    if goal is not None and asked != stored:
        cause = f"its goal is {stored.name}; start a {asked.name} campaign in another directory"
        raise CampaignError(f"{directory}: {cause}")
    return stored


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
