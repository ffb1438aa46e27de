"""Looking at a campaign. All of this works while a hunt runs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cluehunt.campaign.directory import reading
from cluehunt.campaign.frontier import Queues
from cluehunt.campaign.schema import as_damage
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, checked_clues, join
from cluehunt.hunt.plan import Plan, Step
from cluehunt.objectives.size import Goal, named_goal


@dataclass(frozen=True)
class MoveStatus:
    """What one move on one size has cost and given."""

    runs: int
    cpu_seconds: float
    finds: dict[int, int]


@dataclass(frozen=True)
class Status:
    """Counts are by number of clues, the best first; moves are named as in `moves`."""

    counts: dict[int, int]  # All that is stored.
    seeds: dict[int, int]
    known: dict[int, int]  # Found, and in a known list.
    new: dict[int, int]  # Neither seeds nor known.
    goal: str
    min_clues: int  # The sizes that the latest hunt keeps.
    max_clues: int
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
    checked_clues(clues or 0, "`clues`")
    with reading(Path(directory)) as store:
        yield from store.sorted_puzzles(clues, new)


def latest_plan(store: Store) -> Plan:
    moves = store.setting("moves")
    bounds = (store.setting(name) for name in ("min_clues", "max_clues"))
    with as_damage("its settings are not a hunt's"):
        min_clues, max_clues = (None if bound is None else int(bound) for bound in bounds)
        return Plan(None if moves is None else str(moves), min_clues, max_clues, stored_goal(store))


def stored_goal(store: Store) -> Goal:
    with as_damage("its settings are not a hunt's"):
        return named_goal(str(store.setting("goal") or "high"))


def status_of(store: Store, queues: Queues) -> Status:
    goal = queues.plan.goal
    sizes = [(clues, queues.sizes[clues]) for clues in goal.best_first(queues.sizes)]
    return Status(
        counts={clues: size.stored for clues, size in sizes},
        seeds={clues: size.seeds for clues, size in sizes},
        known={clues: size.rediscovered for clues, size in sizes},
        new={clues: size.new for clues, size in sizes},
        goal=goal.name,
        min_clues=queues.kept[0],
        max_clues=queues.kept[-1],
        queues=queues.lengths(),
        moves={
            str(Step(move, clues)): MoveStatus(runs, seconds, store.yields(move, clues))
            for move, clues, runs, seconds in store.efforts()
        },
    )
