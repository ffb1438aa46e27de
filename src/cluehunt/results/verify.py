"""Checks whether a campaign can be trusted: first its tables, and then its puzzles."""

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
from cluehunt.system.processes import APART

SAMPLE = 200  # How many puzzles are tested of each size that is not a top size.
# How many of the hardest puzzles have their depth tested, usually and with `everything`.
HARDEST, HARDEST_OF_ALL = 4, 40
MOST_FAULTS = 100
_PUZZLES_PER_PART = 50
_MULTIS, _DEPTHS = -1, -2  # Puzzles are tested in groups: these two, and one for each size.


@dataclass(frozen=True)
class Verification:
    """The campaign is sound if `faults` is empty. Counts are by number of clues, best first."""

    faults: list[str]  # The checks stop at 100.
    stored: dict[int, int]
    checked: dict[int, int]  # Tested for being minimal and canonical.
    multis: int = 0  # This includes the small minimal puzzles that are kept only as ancestors.
    multis_checked: int = 0
    depths_checked: int = 0  # How many of the hardest expansions had their depth tested.
    # Whether the last hunt did not end, and the log with its last few seconds of finds is missing.
    is_cut_short: bool = False
    constraint: str | None = (
        None  # What each tested puzzle also has, such as "the symmetry mirror".
    )
    rater: str | None = None  # The campaign's outside rater. Its scores are not checked.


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
    """Check a campaign with code that shares nothing with the search. It may be running.

    If its tables are sound, all puzzles of the top sizes and a sample of each other size and of the
    multis, or `everything`, are tested, also for the campaign's symmetry or pattern. So are the
    depths of a hard campaign's best puzzles. `on_progress` gets the number of puzzles tested so
    far, and the number to test.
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
    """Returns the faults of the chosen ids, and how many of each group were tested."""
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
            # One long reading would keep a running hunt from emptying its log.
            yield group, read(path, partial(_rows, ids[at : at + size]))


def _rows(ids: Sequence[int], store: Store) -> list[Row]:
    return [any_row(store, id_) for id_ in ids]


def _check(
    depths: Mapping[int, int], constraint: Constraint, part: tuple[int, list[Row]], _: object
) -> tuple[int, int, list[str]]:
    """Runs the checker as a process of its own, so that it can use a core and loads no kernel."""
    group, rows = part
    command = [sys.executable, "-I", "-S", checker.__file__]
    depth = depths[rows[0].id] if group == _DEPTHS else ""
    text = "\n".join(
        f"{_text(row)} {row.solutions} {depth}{_layout(row, constraint)}" for row in rows
    )
    done = subprocess.run(command, input=text, capture_output=True, text=True, **APART)
    causes = done.stdout.splitlines()
    if done.returncode or len(causes) != len(rows):
        raise CluehuntError(f"the checker stopped with status {done.returncode}; run verify again")
    pairs = zip(rows, causes, strict=True)
    faults = [f"puzzle {row.id}: {cause}: {_text(row)}" for row, cause in pairs if cause]
    return group, len(rows), faults


def _layout(row: Row, constraint: Constraint) -> str:
    """The kernel finds the morph that shows the constraint, and the checker only confirms it."""
    if not constraint:
        return ""
    [morph] = to_strings(constraint.laid_out(unpacked([row.key]), 1))
    return f"\t{constraint.symmetry or constraint.pattern} {morph}"


def _text(row: Row) -> str:
    return row.key.hex()[:81].replace("0", ".")
