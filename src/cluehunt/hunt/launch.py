"""Starts a hunt. All that the user gave is checked before the campaign is opened or made."""

import logging
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from typing import cast

from cluehunt.arguments import checked
from cluehunt.campaign.connection import MOST_CACHE
from cluehunt.campaign.directory import exists, writing
from cluehunt.campaign.lists import LostFinds
from cluehunt.campaign.multis import any_id_of
from cluehunt.campaign.records import withdraw_failure_codes
from cluehunt.campaign.runs import Run
from cluehunt.campaign.scratch import scratch_files_in
from cluehunt.campaign.store import Store
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.raters.lists import GivenRater, rater_of
from cluehunt.compute.raters.rater import Rater
from cluehunt.compute.selection import executor_for
from cluehunt.core.batch import Puzzles
from cluehunt.core.constraints import Constraint
from cluehunt.core.outside_score import OUTSIDE_FIELDS
from cluehunt.errors import InputError
from cluehunt.hunt.given_lists import GivenLists, Lists
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.recorder import Find, Recorder
from cluehunt.hunt.runner import Hunt, HuntResult
from cluehunt.hunt.shard import Shard
from cluehunt.hunt.source_picker import SourcePicker
from cluehunt.hunt.status import Status
from cluehunt.hunt.strategies.table import STRATEGIES, settings_of, strategies_of, with_strategies
from cluehunt.hunt.strategy import HuntContext
from cluehunt.hunt.yields import Yields
from cluehunt.objectives.fixed_options import fixed_options
from cluehunt.objectives.objective import describe_sizes
from cluehunt.objectives.ranking import take_on_rater
from cluehunt.sets.spill import Directory, SpillArea

DEFAULT_DISK = 20 << 30

_log = logging.getLogger("cluehunt")


@checked
def run_hunt(
    directory: str | os.PathLike[str],
    *,
    name: str | None = None,
    seeds: Lists | None = None,
    known: Lists | None = None,
    searched: Mapping[str, Lists] | None = None,
    focus: Lists | None = None,
    skip_bad: bool = False,
    shard: str | tuple[int, int] | None = None,
    goal: str | None = None,
    from_scratch: bool = False,
    same_pattern: bool = False,
    pattern: Puzzles | None = None,
    symmetry: str | None = None,
    seconds: float | None = None,
    idle: float | None = None,
    until: int | None = None,
    moves: str | Iterable[str] | None = None,
    min_clues: int | None = None,
    max_clues: int | None = None,
    rater: GivenRater | None = None,
    rater_timeout: float | None = None,
    rank_by: str | None = None,
    random_seed: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    disk: int | None = None,
    tmp: Directory | None = None,
    scheduler: DaskScheduler | None = None,
    tuning: Mapping[str, Mapping[str, float]] | None = None,
    on_find: Callable[[Find], None] | None = None,
    on_progress: Callable[[Status], None] | None = None,
) -> HuntResult:
    """Start or resume the campaign in `directory`, and return why the hunt ended.

    A new one has the `goal` "high" unless told "low" or "hard", and keeps it. Without `seeds` it
    starts from the bundled 39s or puzzles of depth 3, or if low, or `from_scratch`, from random
    minimal puzzles. With `same_pattern`, every find has the pattern of a seed. Finds get the
    campaign's `name` as their finder. At first that is the name of the directory.

    A hard hunt may go by the scores of an outside `rater`, which each later run must be given too.
    It seeks the highest of the rater's numbers that `rank_by` names: "er", "ep" or "ed".

    A campaign that begins with a `pattern` or a `symmetry` keeps it, and needs no seeds. Every find
    then has a morph with that pattern, or one whose pattern has that symmetry.

    Each of `seeds`, `known` and `focus` is puzzles, the `Path` of a file, or a list of paths. With
    `skip_bad`, a damaged line of a file is passed over. `searched` maps moves, such as
    "39:4,twins", to known puzzles on which someone has run them. The puzzles of `focus` and their
    descendants go first. With a `shard` such as "1/2", moves run only on that share of the puzzles.
    Seeds and a focus are minimal puzzles, or if the walk takes part, multis to start it from.
    `disk` bounds the bytes that a strategy stores for itself, and `tuning` changes its constants
    for an experiment, as in `{"walk": {"penalty": 0.35}}`.

    It ends after `seconds`, after `idle` seconds with no new find of a top size or score, once it
    holds a new puzzle of `until` clues or better, or when its moves have nothing left to run on.
    However it ends, no announced find is lost, and the next run repeats little work. Finds of 40
    clues or more, or harder than any published, also go to `records.txt` there.
    """
    path, area = Path(directory), SpillArea.of(memory, tmp)
    program = _rater_of(rater, rater_timeout, rank_by)
    if program and not scheduler:
        program.require_program()
    if pattern is not None and symmetry is not None:
        raise InputError("a pattern settles its own symmetry; give either `pattern` or `symmetry`")
    fixed = fixed_options(
        path,
        goal,
        Constraint.of(symmetry, pattern),
        from_scratch=from_scratch,
        same_pattern=same_pattern,
        has_seeds=seeds is not None,
        has_rater=bool(program),
    )
    share = Shard(*cast("tuple[int, int]", shard)) if shard else None
    options = cast("str | None", moves), min_clues, max_clues, fixed.from_scratch
    objective = fixed.objective.within(min_clues, max_clues)
    plan = with_strategies(
        Plan(objective, *options, same_pattern or fixed.same_pattern, share, fixed.constraint)
    )
    if from_scratch and seeds is not None:
        raise InputError("give either `seeds` or `from_scratch`")
    settings = settings_of(plan, tuning or {})
    # SQLite gets up to an eighth of the memory, each strategy its share, and the moves the rest.
    cache = min(area.memory // 8, MOST_CACHE)
    set_aside = int(area.memory * sum(kind.memory_share for kind in strategies_of(plan)))
    executor = executor_for(scheduler, threads, area.memory - cache - set_aside)
    lists = GivenLists(seeds, focus, known, searched or {}, plan, skip_bad, threads, area)
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    if is_new := not exists(path):
        _provide_a_start(plan, lists, seeds is not None, random_seed)
    most_clues = lists.largest_seed if seeds is not None and not (goal or plan.same_pattern) else 0
    if most_clues and (doubt := plan.objective.doubt_about_seeds(most_clues)):
        _log.warning(doubt)
    lost = LostFinds()

    def prepare(store: Store, is_new: bool) -> None:
        if is_new:
            fixed.save(store)
        if name:
            store.rename(name)
        if program:
            take_on_rater(store, program.name, rank_by, threads)
            withdraw_failure_codes(path)
        lost.add(lists.move_into(store, plan))
        plan.save(store)

    with (
        executor,
        scratch_files_in(area),
        writing(path, prepare, cache) as store,
        closing(Run(store)) as run,
    ):
        if is_new:
            _log.info("started a new campaign in %s", path)
        if lost.count:
            _log.warning("%s", lost)
        queues, random = Queues(store, plan), _random_for(store, random_seed, plan.shard)
        _warn_if_no_size_is_kept(queues)
        context = HuntContext(
            queues,
            SourcePicker(queues, filter(None, map(partial(any_id_of, store), lists.focus))),
            Recorder(path, queues, run, on_find),
            Yields(queues, random),
            executor,
            random,
            area.memory,
            disk or DEFAULT_DISK,
            program,
        )
        strategies = [kind(context, settings[kind.name]) for kind in strategies_of(plan)]
        return Hunt(path, context, strategies, on_progress, idle).run(deadline, until)


def _rater_of(rater: GivenRater | None, timeout: float | None, rank_by: str | None) -> Rater | None:
    if rank_by is not None and rank_by not in OUTSIDE_FIELDS:
        raise InputError(f"`rank_by` must be one of {', '.join(OUTSIDE_FIELDS)}, not {rank_by!r}")
    if rank_by is not None and rater is None:
        raise InputError("`rank_by` names one of a rater's numbers; give `rater` too")
    return None if rater is None else rater_of(rater, timeout)


def _warn_if_no_size_is_kept(queues: Queues) -> None:
    kept = queues.kept_sizes
    if queues.objective.stores_scores and queues.by_size and not queues.by_size.keys() & kept:
        sizes = describe_sizes(kept[0], kept[-1])
        _log.warning("no stored puzzle has %s, and a move seldom changes the size by much", sizes)


def _provide_a_start(plan: Plan, lists: GivenLists, has_seeds: bool, seed: int | None) -> None:
    """Makes sure that a new campaign has seeds, or else a strategy that needs none."""
    if plan.from_scratch:
        if all(kind.needs_seeds for kind in strategies_of(plan)):
            able = [one.name for one in STRATEGIES if not (one.needs_seeds or one.objection(plan))]
            cause = "a hunt from scratch has no seeds to run these moves on"
            cure = f"add {' or '.join(able)} to `moves`" if able else "give `seeds`"
            raise InputError(f"{cause}; {cure}")
    elif not has_seeds:
        lists.add_seeds(plan.objective.default_seeds(seed), "(default)")
    elif lists.largest_seed is None:
        raise InputError("there is no puzzle among the seeds; a new hunt needs at least one")


def _random_for(store: Store, random_seed: int | None, shard: Shard | None) -> Random:
    """The seed includes the shard and the work so far, so a resumed or parallel run differs."""
    runs = sum(runs for _, runs, _ in store.efforts())
    return Random(None if random_seed is None else f"{random_seed} {runs}{shard or ''}")
