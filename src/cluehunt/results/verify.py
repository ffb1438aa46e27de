"""Checks whether a campaign can be trusted: first its file, then its tables, and then its puzzles.

There are three stages, and a stage that finds a fault is the last to run.

1. The file must pass SQLite's `integrity_check`.
2. Every row must pass the rules of `campaign.audit`. Ids have no gaps, and each key has the clues
   that its row claims. Every parent is present, and every lineage ends at a seed or a random start.
   Every find has a finder, and every standing agrees with the lists. The counters and the yields
   match a fresh count. In a hard campaign, each puzzle has a family and a possible score. The marks
   of work done cover only stored puzzles, once each, and cover every parent from which a move found
   something. Each strategy also checks its own state.
3. `campaign.checker`, which shares no code with the search, tests puzzles. Each must have one
   solution, need every clue, be in subcanon form, and have the campaign's symmetry or pattern. This
   covers every puzzle of the top sizes and a random 200 of each other size. The table `multis` is
   sampled in the same way, and each of its rows must have the number of solutions that it claims.
   In a hard campaign, the 4 best expansions must have the depth that they claim. With `everything`,
   all puzzles and multis are tested, and the depths of the best 40.

If all that is in order, the tallies and `done_totals` are compared with a fresh count too.

The moves and the ratings are not run again. So nothing here proves that a move missed nothing, or
that a puzzle is a neighbour of its parent.
"""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from cluehunt.arguments import checked
from cluehunt.campaign import audit, checker
from cluehunt.campaign.damage import DamagedError
from cluehunt.campaign.directory import is_cut_short, read
from cluehunt.campaign.layouts import constraint_of
from cluehunt.campaign.multis import any_row, multi_ids
from cluehunt.campaign.outside_ratings import Ranking
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.scratch import scratch_files_in
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.campaign.strategy_state import StrategyState, strategies_with_state
from cluehunt.core.batch import to_strings
from cluehunt.core.constraints import Constraint
from cluehunt.errors import CluehuntError
from cluehunt.hunt.strategies.table import STRATEGIES, optional_strategies
from cluehunt.objectives.table import objective_of
from cluehunt.sets.spill import Directory, SpillArea
from cluehunt.system.parallel import map_parts
from cluehunt.system.processes import NEW_PROCESS_GROUP

SAMPLE = 200  # How many puzzles are tested of each size that is not a top size.
# How many of the hardest puzzles have their depth tested, usually and with `everything`.
HARDEST, HARDEST_OF_ALL = 4, 40
MOST_FAULTS = 100
_PUZZLES_PER_PART = 50
# Puzzles are tested in groups, each of which is named by its number of clues. These two numbers
# name the group of multis, and the group of puzzles whose depths are tested.
_MULTIS, _DEPTHS = -1, -2


@dataclass(frozen=True)
class Verification:
    """The result of `verify_campaign`. The campaign is sound if `faults` is empty.

    - `faults` has a message for each fault. The checks stop after 100.
    - `stored` maps each number of clues to the number of minimal puzzles stored, the best size
      first. `checked` likewise counts those that were tested for being minimal and canonical.
    - `multis` is the number of stored multis, including the minimal puzzles that are kept only as
      ancestors. `multis_checked` is how many of those were tested.
    - `depths_checked` is how many of the hardest expansions had their depth tested.
    - `is_cut_short` says that the last hunt did not end, and that the write-ahead log with its last
      few seconds of finds is missing.
    - `constraint` is what each puzzle was also tested for, such as "the symmetry mirror", or None.
    - `rater` is the name of the campaign's outside rater, or None. Its scores are not checked.

    If the file or the tables have faults, no puzzle is tested, and only `faults` is filled in.
    """

    faults: list[str]
    stored: dict[int, int]
    checked: dict[int, int]
    multis: int = 0
    multis_checked: int = 0
    depths_checked: int = 0
    is_cut_short: bool = False
    constraint: str | None = None
    rater: str | None = None


@checked
def verify_campaign(
    directory: str | os.PathLike[str],
    *,
    everything: bool = False,
    random_seed: int | None = None,
    threads: int | None = None,
    tmp: Directory | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """Checks the campaign in `directory`, and returns a `Verification`. A hunt may be running.

    It first checks the file, and that the tables agree with each other. If they are sound, it tests
    puzzles with code that shares nothing with the search: each must be minimal and canonical, and
    have the campaign's symmetry or pattern. This covers every puzzle of the top sizes, and a random
    200 of each other size and of the multis, which must be irreducible and have the solutions that
    they claim. The depths of a hard campaign's 4 best expansions are tested too. With `everything`,
    it tests all puzzles and multis, and 40 depths.

    `random_seed` makes the sample repeatable. `threads` is the number of processes that test
    puzzles, by default one for each core. `tmp` is the directory for SQLite's temporary files.
    `on_progress` is called with the number of puzzles tested so far, and the number to test.

    Faults, including a damaged file, are reported in the result. Raises `CampaignError` if
    `directory` holds no campaign, or one from a newer release, and `InputError` if an argument is
    invalid. Raises `CluehuntError` if a process that tests puzzles dies.
    """
    path, rng = Path(directory), random.Random(random_seed)
    try:
        with scratch_files_in(SpillArea.of(None, tmp)):
            faults = read(path, lambda store: _first(faults_in_tables(store)))
        if faults:
            return Verification(faults, {}, {})
        stored, top, ancestors = read(path, _contents)
        constraint, ranking = read(path, constraint_of), read(path, Ranking.load)
        depths = read(path, partial(_hardest, HARDEST_OF_ALL if everything else HARDEST))
    except DamagedError as error:
        return Verification([str(error)], {}, {})
    groups = {clues: ids_of_size(clues, count) for clues, count in stored.items()}
    chosen = {
        group: ids if everything or group in top else _sample(ids, rng)
        for group, ids in (groups | {_MULTIS: ancestors}).items()
    }
    check = partial(_check, depths, constraint)
    faults, checked = _test(path, {_DEPTHS: list(depths), **chosen}, check, threads, on_progress)
    others = checked.pop(_MULTIS), checked.pop(_DEPTHS)
    # Almost any other fault spoils a tally too, so the tallies are checked only if there is none.
    with scratch_files_in(SpillArea.of(None, tmp)):
        faults = faults or read(path, lambda store: list(audit.wrong_tallies(store)))
    return Verification(
        _first(faults),
        stored,
        checked,
        len(ancestors),
        *others,
        is_cut_short(path),
        str(constraint) if constraint else None,
        ranking.program if ranking else None,
    )


def faults_in_tables(store: Store) -> Iterator[str]:
    """Yields what SQLite, the store, the objective and each strategy find wrong in the tables."""
    if broken := audit.broken_pages(store):
        yield from broken
        return
    yield from audit.broken_rules(store, objective_of(store).audit_rules, optional_strategies())
    for name in set(strategies_with_state(store)) - {kind.name for kind in STRATEGIES}:
        yield f"there is no strategy {name!r}"
    for kind in STRATEGIES:
        yield from kind.audit_state(StrategyState(store, kind.name))


def _contents(store: Store) -> tuple[dict[int, int], list[int], range]:
    """Returns how many puzzles each size has, the top sizes, and the ids of the multis."""
    objective = objective_of(store)
    return objective.ranked_sizes(store), objective.top_sizes(store), multi_ids(store)


def _hardest(most: int, store: Store) -> dict[int, int]:
    """Returns the stored depths of the best puzzles, by their ids."""
    objective = objective_of(store)
    scores = {id_: objective.shown(score) for id_, score in objective.best(store, most)}
    return {id_: one.depth for id_, one in scores.items() if one and one.depth is not None}


def _first(faults: Iterable[str]) -> list[str]:
    return list(islice(faults, MOST_FAULTS))


def _sample(ids: range, rng: random.Random) -> Sequence[int]:
    return ids if len(ids) <= SAMPLE else sorted(rng.sample(ids, SAMPLE))


def _test(
    path: Path,
    chosen: Mapping[int, Sequence[int]],
    check: Callable[[tuple[int, list[Row]], object], tuple[int, int, list[str]]],
    threads: int | None,
    on_progress: Callable[[int, int], None] | None,
) -> tuple[list[str], dict[int, int]]:
    """Runs `check` on the `chosen` ids of each group, and stops early at `MOST_FAULTS` faults.

    Returns the faults, and how many puzzles of each group were tested.
    """
    faults: list[str] = []
    checked, total = dict.fromkeys(chosen, 0), sum(map(len, chosen.values()))
    with closing(map_parts(check, _parts(path, chosen), threads)) as results:
        for group, count, found in results:
            checked[group] += count
            faults += found
            if on_progress:
                on_progress(sum(checked.values()), total)
            if len(faults) >= MOST_FAULTS:
                break
    return faults, checked


def _parts(path: Path, chosen: Mapping[int, Sequence[int]]) -> Iterator[tuple[int, list[Row]]]:
    for group, ids in chosen.items():
        size = 1 if group == _DEPTHS else _PUZZLES_PER_PART
        for at in range(0, len(ids), size):
            # Each part is read in its own transaction, so that a running hunt can empty its log.
            yield group, read(path, partial(_rows, ids[at : at + size]))


def _rows(ids: Sequence[int], store: Store) -> list[Row]:
    return [any_row(store, id_) for id_ in ids]


def _check(
    depths: Mapping[int, int], constraint: Constraint, part: tuple[int, list[Row]], _: object
) -> tuple[int, int, list[str]]:
    """Tests one `part`, and returns its group, its number of puzzles and their faults.

    The checker runs as a separate process, so that it has a core to itself and never loads the
    kernel.
    """
    group, rows = part
    command = [sys.executable, "-I", "-S", checker.__file__]
    depth = depths[rows[0].id] if group == _DEPTHS else ""
    text = "\n".join(
        f"{_text(row)} {row.solutions} {depth}{_layout(row, constraint)}" for row in rows
    )
    done = subprocess.run(command, input=text, capture_output=True, text=True, **NEW_PROCESS_GROUP)
    causes = done.stdout.splitlines()
    if done.returncode or len(causes) != len(rows):
        raise CluehuntError(f"the checker stopped with status {done.returncode}; run verify again")
    pairs = zip(rows, causes, strict=True)
    faults = [f"puzzle {row.id}: {cause}: {_text(row)}" for row, cause in pairs if cause]
    return group, len(rows), faults


def _layout(row: Row, constraint: Constraint) -> str:
    """Returns the end of the checker's input line: the `constraint`, and a morph that shows it.

    The kernel finds that morph, and the checker only confirms it.
    """
    if not constraint:
        return ""
    [morph] = to_strings(constraint.laid_out(unpacked([row.key]), 1))
    return f"\t{constraint.symmetry or constraint.pattern} {morph}"


def _text(row: Row) -> str:
    return row.key.hex()[:81].replace("0", ".")
