"""Reads from a campaign all that its page shows.

It is read in one transaction, so the figures agree even while a hunt runs. The constants below
bound the puzzles that are read, so the work hardly grows with the campaign.
"""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import as_shown, constraint_of
from cluehunt.campaign.lineages import lineage
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.core.batch import to_strings
from cluehunt.core.constraints import Constraint
from cluehunt.core.hardness import Score, score_fields
from cluehunt.hunt.status import Status, stored_status
from cluehunt.objectives.objective import Words
from cluehunt.objectives.table import objective_of
from cluehunt.puzzle import Puzzle
from cluehunt.report.curves import Curves, curves_of
from cluehunt.results.comparison import Comparison, comparison_for
from cluehunt.results.trace import Ancestor, ancestor

MOST_YIELD_SIZES = 4  # Sizes that get a column in the table of yields.
MOST_DRAWN = 6  # Puzzles that are drawn as grids.
MOST_IN_GRAPH = 3000  # Puzzles in the graph of clusters.
MOST_LISTED = 200  # Puzzles in the list to copy.
MOST_STEPS = 500  # Moves shown of each lineage.

STANDINGS = {standing.value: standing.name.lower() for standing in Standing}


@dataclass(frozen=True)
class BestPuzzle:
    """One of the puzzles that the page draws, with its lineage from a seed or a random start."""

    standing: str  # "new", "known" or "seed".
    origin: Ancestor
    moves: int  # The length of the whole lineage.
    steps: list[Ancestor]  # Its last steps, ending in the puzzle itself. A seed has none.


@dataclass(frozen=True)
class CampaignFacts:
    """All that the page says about a campaign."""

    status: Status
    constraint: Constraint  # The puzzles that are drawn or listed lie so that it shows.
    words: Words
    comparison: Comparison  # What the word "new" rests on, for the sizes of the best puzzles.
    top_sizes: list[int]
    yield_sizes: list[int]
    curves: Curves | None
    best: list[BestPuzzle]
    listed: list[str]  # The best new puzzles, as lines of a list.
    top: dict[str, str]  # The puzzles of the graph, each with its standing.


def gather(directory: Path) -> CampaignFacts:
    return read(directory, partial(_facts, directory))


def _facts(directory: Path, store: Store) -> CampaignFacts:
    objective, status = objective_of(store), stored_status(directory, store)
    top = {store.row(id_): score for id_, score in objective.best(store, MOST_IN_GRAPH)}
    drawn = sorted(top, key=lambda row: (-top[row], row.standing))[:MOST_DRAWN]
    new = [row for row in top if row.standing == Standing.NEW][:MOST_LISTED]
    return CampaignFacts(
        status=status,
        constraint=constraint_of(store),
        words=objective.words,
        comparison=comparison_for(objective.best_first({row.clues for row in top}), store),
        top_sizes=objective.top_sizes(store),
        yield_sizes=objective.notable_sizes(status.counts)[:MOST_YIELD_SIZES],
        curves=curves_of(store, objective, status),
        best=[_best_puzzle(store, row) for row in drawn],
        listed=[_line(store, row, objective.shown(top[row])) for row in new],
        top={to_strings(unpacked([row.key]))[0]: STANDINGS[row.standing] for row in top},
    )


def _shown(store: Store, row: Row) -> Puzzle:
    return Puzzle(as_shown(unpacked([row.key]), store))


def _line(store: Store, row: Row, score: Score | None) -> str:
    fields = f"\t{score_fields(score)}" if score else ""
    return f"{_shown(store, row)}\t{row.clues}{fields}"


def _best_puzzle(store: Store, row: Row) -> BestPuzzle:
    def laid_out(step: Row) -> Ancestor:
        return replace(ancestor(store, step), puzzle=_shown(store, step))

    origin, *steps = lineage(store, row.id)
    shown = list(map(laid_out, steps[-MOST_STEPS:]))
    return BestPuzzle(STANDINGS[row.standing], laid_out(origin), len(steps), shown)
