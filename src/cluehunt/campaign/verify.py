"""Whether a campaign can be trusted: first its tables, then its puzzles, by the checker."""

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
from cluehunt.campaign.directory import read
from cluehunt.campaign.multis import any_row, multi_ids
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.scores import score_book
from cluehunt.campaign.store import Row, Store
from cluehunt.errors import CluehuntError
from cluehunt.system.parallel import map_parts
from cluehunt.system.processes import APART

SAMPLE = 200  # How many puzzles are tested of each size that is not a top size.
HARDEST, HARDEST_OF_ALL = 4, 40  # How many have their depth tested, usually and with `everything`.
MOST_FAULTS = 100
_PUZZLES_PER_PART = 50
_MULTIS, _DEPTHS = -1, -2  # Puzzles are tested in groups: one for each size, and these.


@dataclass(frozen=True)
class Verification:
    """The campaign is sound if `faults` is empty. Counts are by number of clues, best first."""

    faults: list[str]  # The checks stop at 100.
    stored: dict[int, int]
    checked: dict[int, int]  # Tested for being minimal and canonical.
    multis: int = 0  # With the small puzzles that are kept only as a walk's ancestors.
    multis_checked: int = 0
    depths_checked: int = 0  # Of the hardest puzzles, each with another expansion.


@checked
def verify_campaign(
    directory: str | os.PathLike[str],
    *,
    everything: bool = False,
    random_seed: int | None = None,
    threads: int | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """Check a campaign with code that shares nothing with the search. It may be running.

    If its tables are sound, all puzzles of the top sizes and a sample of each other size and of the
    multis, or `everything`, are tested. So are the depths of a hard campaign's best puzzles.
    `on_progress` is told how many of how many have been.
    """
    path, rng = Path(directory), random.Random(random_seed)
    try:
        if faults := read(path, _faults_in_tables):
            return Verification(faults, {}, {})
        stored, top, ancestors = read(path, _contents)
        depths = read(path, partial(_hardest, HARDEST_OF_ALL if everything else HARDEST))
    except DamagedError as error:
        return Verification([str(error)], {}, {})
    groups = {clues: ids_of_size(clues, count) for clues, count in stored.items()}
    chosen = {
        group: ids if everything or group in top else _sample(ids, rng)
        for group, ids in (groups | {_MULTIS: ancestors}).items()
    }
    faults, checked = _test(path, {_DEPTHS: list(depths), **chosen}, depths, threads, on_progress)
    others = checked.pop(_MULTIS), checked.pop(_DEPTHS)
    return Verification(_first(faults), stored, checked, len(ancestors), *others)


def _faults_in_tables(store: Store) -> list[str]:
    return audit.broken_pages(store) or _first(audit.broken_rules(store))


def _contents(store: Store) -> tuple[dict[int, int], list[int], range]:
    """How many puzzles each size has, the top sizes, and the ids of the multis."""
    book = score_book(store)
    return book.ranked_sizes(), book.top_sizes(), multi_ids(store)


def _hardest(most: int, store: Store) -> dict[int, int]:
    """The stored depths of the best puzzles, by their ids."""
    best = score_book(store).best(most).items()
    return {id_: score.depth for id_, score in best if score.depth is not None}


def _first(faults: Iterable[str]) -> list[str]:
    return list(islice(faults, MOST_FAULTS))


def _sample(ids: range, rng: random.Random) -> Sequence[int]:
    return ids if len(ids) <= SAMPLE else sorted(rng.sample(ids, SAMPLE))


def _test(
    path: Path,
    chosen: Mapping[int, Sequence[int]],
    depths: Mapping[int, int],
    threads: int | None,
    on_progress: Callable[[int, int], None] | None,
) -> tuple[list[str], dict[int, int]]:
    """The faults of the chosen ids, and how many of each group were tested."""
    faults: list[str] = []
    checked, total = dict.fromkeys(chosen, 0), sum(map(len, chosen.values()))
    with closing(map_parts(partial(_check, depths), _parts(path, chosen), threads)) as results:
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
    depths: Mapping[int, int], part: tuple[int, list[Row]], _: object
) -> tuple[int, int, list[str]]:
    """Run the checker as a process of its own, so that it can use a core and loads no kernel."""
    group, rows = part
    command = [sys.executable, "-I", "-S", checker.__file__]
    depth = depths[rows[0].id] if group == _DEPTHS else ""
    text = "\n".join(f"{_text(row)} {row.solutions} {depth}" for row in rows)
    done = subprocess.run(command, input=text, capture_output=True, text=True, **APART)
    causes = done.stdout.splitlines()
    if done.returncode or len(causes) != len(rows):
        raise CluehuntError(f"the checker stopped with status {done.returncode}; run verify again")
    pairs = zip(rows, causes, strict=True)
    faults = [f"puzzle {row.id}: {cause}: {_text(row)}" for row, cause in pairs if cause]
    return group, len(rows), faults


def _text(row: Row) -> str:
    return row.key.hex()[:81].replace("0", ".")
