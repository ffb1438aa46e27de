"""How far a campaign is: what it holds, what waits, and what each move has cost and given."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from cluehunt.arguments import checked
from cluehunt.campaign.directory import read
from cluehunt.campaign.multis import multi_counts
from cluehunt.campaign.scores import ScoreBook, score_book
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues


@dataclass(frozen=True)
class MoveStatus:
    """What one move on one size has cost and given."""

    runs: int
    cpu_seconds: float
    finds: dict[int, int]


@dataclass(frozen=True)
class Status:
    """A campaign at one moment.

    Counts are by number of clues, the best first. Moves are spelt as in a hunt's `moves`.
    """

    counts: dict[int, int]  # All that is stored.
    seeds: dict[int, int]
    known: dict[int, int]  # Found, and in a known list.
    new: dict[int, int]  # Neither seeds nor known.
    goal: str
    min_clues: int  # The sizes that the latest hunt keeps.
    max_clues: int
    queues: dict[str, int]  # Under the latest hunt's moves, in their order.
    moves: dict[str, MoveStatus]
    multi: dict[int, int] = field(default_factory=dict)  # No other field counts the multis.


@checked
def campaign_status(directory: str | os.PathLike[str]) -> Status:
    """What a campaign holds, what waits, and each move's time and yield. It may be running."""
    return read(Path(directory), lambda store: stored_status(score_book(store)))


def stored_status(book: ScoreBook) -> Status:
    """The status under the latest hunt's plan. All that is not marked as done counts as waiting."""
    return status_of(Queues(book, Plan.load(book.store, book.objective)))


def status_of(queues: Queues) -> Status:
    objective, store = queues.plan.objective, queues.book.store
    sizes = {clues: queues.by_size[clues] for clues in objective.best_first(queues.by_size)}
    return Status(
        counts={clues: counts.stored for clues, counts in sizes.items()},
        seeds={clues: counts.seeds for clues, counts in sizes.items()},
        known={clues: counts.rediscovered for clues, counts in sizes.items()},
        new={clues: counts.new for clues, counts in sizes.items()},
        goal=objective.name,
        min_clues=queues.kept_sizes[0],
        max_clues=queues.kept_sizes[-1],
        queues={str(step): length for step, length in queues.lengths().items()},
        moves={
            str(step): MoveStatus(runs, seconds, store.yields(step))
            for step, runs, seconds in store.efforts()
        },
        multi=multi_counts(store),
    )
