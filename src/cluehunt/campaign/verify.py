"""Whether a campaign can be trusted: first its tables, then its puzzles, by the checker."""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cluehunt.campaign import audit, checker
from cluehunt.campaign.damage import DamagedError
from cluehunt.campaign.directory import reading
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.scores import score_book
from cluehunt.errors import CluehuntError
from cluehunt.system.parallel import map_parts

SAMPLE = 200  # How many puzzles are tested of each size that is not a top size.
MOST_FAULTS = 100
_PUZZLES_PER_PART = 50


@dataclass(frozen=True)
class Verification:
    """The campaign is sound if `faults` is empty. Counts are by number of clues, best first."""

    faults: list[str]  # The checks stop at 100.
    stored: dict[int, int]
    checked: dict[int, int]  # Tested for being minimal and canonical.


def verify_campaign(
    directory: str | os.PathLike[str],
    *,
    everything: bool = False,
    random_seed: int | None = None,
    threads: int | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """Check a campaign with code that shares nothing with the search. It may be running.

    If its tables are sound, all puzzles of the top sizes and a sample of each other size, or
    `everything`, are tested. `on_progress` is told how many of how many have been.
    """
    path, rng = Path(directory), random.Random(random_seed)
    try:
        with reading(path) as store:
            faults = audit.broken_pages(store) or _first(audit.broken_rules(store))
            if faults:
                return Verification(faults, {}, {})
            book = score_book(store)
            stored, top = book.ranked_sizes(), book.top_sizes()
    except DamagedError as error:
        return Verification([str(error)], {}, {})
    chosen = {
        clues: ids_of_size(clues, count)
        if everything or clues in top or count <= SAMPLE
        else sorted(rng.sample(ids_of_size(clues, count), SAMPLE))
        for clues, count in stored.items()
    }
    checked, total = dict.fromkeys(stored, 0), sum(map(len, chosen.values()))
    with closing(map_parts(_check, _parts(path, chosen), threads)) as results:
        for clues, count, found in results:
            checked[clues] += count
            faults += found
            if on_progress:
                on_progress(sum(checked.values()), total)
            if len(faults) >= MOST_FAULTS:
                break
    return Verification(_first(faults), stored, checked)


def _first(faults: Iterable[str]) -> list[str]:
    return list(islice(faults, MOST_FAULTS))


def _parts(path: Path, chosen: Mapping[int, Sequence[int]]) -> Iterator[tuple[int, dict[int, str]]]:
    for clues, ids in chosen.items():
        for at in range(0, len(ids), _PUZZLES_PER_PART):
            # One long reading would keep a running hunt from emptying its log.
            with reading(path) as store:
                keys = {id_: store.row(id_).key for id_ in ids[at : at + _PUZZLES_PER_PART]}
            yield clues, {id_: key.hex()[:81].replace("0", ".") for id_, key in keys.items()}


def _check(part: tuple[int, dict[int, str]], _: object) -> tuple[int, int, list[str]]:
    """Run the checker as a process of its own, so that it can use a core and loads no kernel."""
    clues, puzzles = part
    command = [sys.executable, "-I", "-S", checker.__file__]
    text = "\n".join(puzzles.values())
    done = subprocess.run(command, input=text, capture_output=True, text=True, process_group=0)
    causes = done.stdout.splitlines()
    if done.returncode or len(causes) != len(puzzles):
        raise CluehuntError(f"the checker stopped with status {done.returncode}; run verify again")
    pairs = zip(puzzles.items(), causes, strict=True)
    faults = [f"puzzle {id_}: {cause}: {puzzle}" for (id_, puzzle), cause in pairs if cause]
    return clues, len(puzzles), faults
