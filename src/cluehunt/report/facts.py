"""Reads from a campaign all that its page shows.

Everything is read in one transaction, so the figures agree even while a hunt runs. The constants
below, and those in `best.py`, bound the puzzles that are read, so the work hardly grows with the
campaign.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import constraint_of
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.core.batch import to_strings
from cluehunt.core.constraints import Constraint
from cluehunt.core.hardness import Score, score_fields
from cluehunt.hunt.status import Status, stored_status
from cluehunt.objectives.objective import Words
from cluehunt.objectives.table import objective_of
from cluehunt.report.best import DrawnFind, are_lists_too_long, drawn_finds, shown
from cluehunt.report.curves import Curves, curves_of
from cluehunt.results.comparison import Comparison, comparison_for

MOST_YIELD_SIZES = 4  # The most clue counts that get a column in the table of yields.
MOST_IN_GRAPH = 3000  # The most puzzles in the graph of clusters.
MOST_TO_COPY = 200  # The most puzzles in the list to copy. They are taken from those of the graph.

STANDINGS = {standing.value: standing.name.lower() for standing in Standing}


@dataclass(frozen=True)
class CampaignFacts:
    """All that the page says about a campaign."""

    status: Status
    # The campaign's symmetry or pattern. Puzzles are displayed as morphs that have it.
    constraint: Constraint
    words: Words  # The phrases that depend on the campaign's goal.
    # The lists that the best puzzles were compared with before they were called new.
    comparison: Comparison
    top_sizes: list[int]
    yield_sizes: list[int]
    curves: Curves | None
    best: list[DrawnFind]
    are_lists_too_long: bool  # If so, no find in `best` has a nearest listed puzzle.
    listed: list[str]  # The best new puzzles, as lines of a list.
    top: dict[str, str]  # Maps each puzzle of the graph to "new", "known" or "seed".


def gather(directory: Path, threads: int | None = None) -> CampaignFacts:
    return read(directory, partial(_facts, directory, threads))


def _facts(directory: Path, threads: int | None, store: Store) -> CampaignFacts:
    objective, status = objective_of(store), stored_status(directory, store)
    top = {store.row(id_): score for id_, score in objective.best(store, MOST_IN_GRAPH)}
    new = [row for row in top if row.standing == Standing.NEW][:MOST_TO_COPY]
    return CampaignFacts(
        status=status,
        constraint=constraint_of(store),
        words=objective.words,
        comparison=comparison_for(objective.best_first({row.clues for row in top}), store),
        top_sizes=objective.top_sizes(store),
        yield_sizes=objective.notable_sizes(status.counts)[:MOST_YIELD_SIZES],
        curves=curves_of(store, objective, status),
        best=drawn_finds(store, objective, threads),
        are_lists_too_long=are_lists_too_long(store),
        listed=[_line(store, row, objective.shown(top[row])) for row in new],
        top={to_strings(unpacked([row.key]))[0]: STANDINGS[row.standing] for row in top},
    )


def _line(store: Store, row: Row, score: Score | None) -> str:
    fields = f"\t{score_fields(score)}" if score else ""
    return f"{shown(store, row)}\t{row.clues}{fields}"
