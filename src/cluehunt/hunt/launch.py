"""Starts a hunt. The user's options and lists are checked before the campaign is changed."""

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
    """Starts or resumes the campaign in `directory`, and hunts until there is a reason to stop.

    Returns a `HuntResult`, which says why the hunt ended and holds the campaign's `Status`. However
    the hunt ends, no announced find is lost, and the next run repeats little work. Finds of 40
    clues or more, or harder than any published, also go to `records.txt` in `directory`.

    What to hunt. `goal` is "high" for many clues (the default), "low" for few, or "hard". With a
    `pattern`, every find has a morph whose clues fill those cells. With a `symmetry` such as
    "diagonal", every find has a morph whose pattern has that symmetry. These three are fixed when
    the campaign begins. With `same_pattern`, every find has the pattern of a seed, and a campaign
    that begins with that option keeps it. `min_clues` is the smallest size that a high hunt keeps,
    `max_clues` is the largest that a low hunt keeps, and a hard hunt takes both. By default, a high
    or low hunt keeps its best size (but no better than 39 or 17) and the next two.

    Where to start. `seeds` are minimal puzzles to search from. If the walk takes part, they may
    also be multis, which are irreducible puzzles with up to 255 solutions. Without `seeds`, a new
    high campaign starts from the bundled 39s, a hard one from bundled puzzles of depth 3, and a low
    one from random minimal puzzles. `from_scratch` makes a high campaign start from random puzzles
    too, and a `pattern` or a `symmetry` needs no seeds. `focus` lists puzzles that the hunt works
    on first, along with their descendants. Any of them that the campaign lacks becomes a seed.

    What counts as new. A find that `known` holds is not new. `searched` maps moves, such as
    "39:4,twins", to known puzzles on which someone has run those moves, so that the hunt does not
    repeat the work. Each list in `seeds`, `focus`, `known` and `searched` is given as puzzles, as
    the `Path` of a file, or as a list of `Path`s. With `skip_bad`, a bad line of a file is skipped
    with a warning. `name` is stored as the finder of all finds from now on. At first it is the name
    of the directory.

    When to stop. The hunt ends after `seconds`, after `idle` seconds with no new find of a top size
    or score, once the campaign holds a new puzzle of `until` clues or better (in a hard hunt, of
    exactly that size), or when its moves have nothing left to run on. A time may also be a
    `timedelta` or text such as "1h30m".

    How to search. `moves`, such as "39:3,twins" or "walk", run in the order given, in place of the
    automatic choice. With a `shard` such as "1/2" or (1, 2), moves run only on that share of the
    puzzles. `random_seed` seeds the choice of moves and of random starts, though threads and timing
    still make runs differ. `tuning` changes a strategy's constants for this run, as in
    `{"walk": {"penalty": 0.35}}`. The constants' names may change between releases.

    An outside rater. A hard hunt may rank its puzzles by the scores of a `rater`, which is a
    command, or a function from a list of puzzle strings to a list of scores. Every later run must
    be given a rater too. `rater_timeout` is the most seconds that one run of a command may take.
    `rank_by` names the rater's number to maximise: "er" (at first), "ep" or "ed".

    Resources. `threads` defaults to every usable core, and `memory` to half of the usable memory.
    `disk` bounds what a strategy such as the walk stores for itself, and defaults to 20 GiB. Finds
    come on top of that. Both sizes are bytes, or text such as "500M". `tmp` is the directory for
    temporary files. With a `DaskScheduler` as `scheduler`, the moves run on its workers.

    Callbacks. `on_find` is called with a `Find` for each of the best finds, once it is stored.
    `on_progress` is called with a `Status` about every half second, slowing to every two seconds.

    Raises `InputError` for a bad argument, file or puzzle, or for options that conflict. Its
    subclass `CampaignError` means that the campaign is damaged, too new or in use, or that it began
    with other fixed options. Raises `SchedulerError` if the Dask scheduler cannot be reached or is
    lost. Other failures, such as a batch that crashes, raise `CluehuntError`, which is the base of
    all these errors.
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
    """Gives a new campaign default seeds if needed. Raises `InputError` if it cannot start."""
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
    """Returns the run's random generator.

    Its seed includes the shard and the amount of work done so far, so that a resumed or parallel
    run with the same `random_seed` makes different choices.
    """
    runs = sum(runs for _, runs, _ in store.efforts())
    return Random(None if random_seed is None else f"{random_seed} {runs}{shard or ''}")
