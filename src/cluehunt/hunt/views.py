"""Looking at a campaign. All of this works while a hunt runs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cluehunt.batch import Batch, join
from cluehunt.errors import InputError
from cluehunt.hunt.directory import reading
from cluehunt.hunt.plan import Plan, Step
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.store import Store


@dataclass(frozen=True)
class MoveStatus:
    """What one move on one size has cost and given."""

    runs: int
    cpu_seconds: float
    finds: dict[int, int]


@dataclass(frozen=True)
class Status:
    """Counts are by number of clues, largest first; moves are named as in `--moves`."""

    counts: dict[int, int]  # All that is stored.
    seeds: dict[int, int]
    known: dict[int, int]  # Found, and in a known list.
    new: dict[int, int]  # Neither seeds nor known.
    min_clues: int
    queues: dict[str, int]  # Under the latest hunt's moves, in their order.
    moves: dict[str, MoveStatus]


def campaign_status(directory: str | os.PathLike[str]) -> Status:
    """What a campaign holds, what waits, and each move's time and yield."""
    with reading(Path(directory)) as store:
        return status_of(store, Queues(store, latest_plan(store)))


def export_campaign(
    directory: str | os.PathLike[str], *, clues: int | None = None, new: bool = False
) -> Batch:
    """A campaign's puzzles, sorted, in subcanon form; with `new`, neither seeds nor known."""
    return join(export_batches(directory, clues, new))


def export_batches(
    directory: str | os.PathLike[str], clues: int | None, new: bool
) -> Iterator[Batch]:
    if clues is not None and not 0 <= clues <= 81:
        raise InputError(f"--clues must be from 0 to 81, not {clues}")
    with reading(Path(directory)) as store:
        yield from store.sorted_puzzles(clues, new)


def latest_plan(store: Store) -> Plan:
    moves, min_clues = store.setting("moves"), store.setting("min_clues")
    return Plan(
        None if moves is None else str(moves), None if min_clues is None else int(min_clues)
    )


def status_of(store: Store, queues: Queues) -> Status:
    sizes = sorted(queues.sizes.items(), reverse=True)
    return Status(
        counts={clues: size.stored for clues, size in sizes},
        seeds={clues: size.seeds for clues, size in sizes},
        known={clues: size.rediscovered for clues, size in sizes},
        new={clues: size.new for clues, size in sizes},
        min_clues=queues.min_clues,
        queues=queues.lengths(),
        moves={
            str(Step(move, clues)): MoveStatus(runs, seconds, store.yields(move, clues))
            for move, clues, runs, seconds in store.efforts()
        },
    )
