"""Reads from a campaign all that its page shows.

It is read in one transaction, so the figures agree even while a hunt runs. The constants below
bound the curves, points and puzzles that are read, so the work hardly grows with the campaign.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import as_rated, constraint_of, is_exported_as_rated
from cluehunt.campaign.lineages import lineage
from cluehunt.campaign.schema import Standing, ids_of_size
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.core.batch import to_strings
from cluehunt.core.constraints import Constraint
from cluehunt.core.hardness import Score, score_fields
from cluehunt.hunt.status import Status, stored_status
from cluehunt.objectives.objective import Words
from cluehunt.objectives.table import objective_of
from cluehunt.puzzle import Puzzle
from cluehunt.results.comparison import Comparison, comparison_for
from cluehunt.results.trace import Ancestor, ancestor

MOST_CURVES = 4  # Sizes that get a curve of finds over time.
MOST_POINTS = 500  # Points on each curve.
MOST_DRAWN = 6  # Puzzles that are drawn as grids.
MOST_IN_GRAPH = 3000  # Puzzles in the graph of clusters.
MOST_LISTED = 200  # Puzzles in the list to copy.
MOST_STEPS = 500  # Moves shown of each lineage.

STANDINGS = {standing.value: standing.name.lower() for standing in Standing}

Curve = list[tuple[int, int]]  # Each point is a Unix time, and the number stored by then.


@dataclass(frozen=True)
class BestPuzzle:
    """One of the puzzles that the page draws, with its lineage from a seed or a random start."""

    standing: str  # "new", "known" or "seed".
    origin: Ancestor
    moves: int  # The length of the whole lineage.
    steps: list[Ancestor]  # Its last steps, ending in the puzzle itself. A seed has none.


@dataclass(frozen=True)
class CampaignFacts:
    """All that the page says about a campaign. `curves` is by number of clues, best first."""

    status: Status
    constraint: Constraint  # The puzzles that are drawn or listed lie so that it shows.
    words: Words
    comparison: Comparison  # What the word "new" rests on, for the sizes of the best puzzles.
    top_sizes: list[int]
    curves: dict[int, Curve]
    best: list[BestPuzzle]
    listed: list[str]  # The best new puzzles, as lines of a list.
    top: dict[str, str]  # The puzzles of the graph, each with its standing.


def gather(directory: Path) -> CampaignFacts:
    return read(directory, _facts)


def _facts(store: Store) -> CampaignFacts:
    objective, constraint = objective_of(store), constraint_of(store)
    counts = objective.ranked_sizes(store)
    top = {store.row(id_): score for id_, score in objective.best(store, MOST_IN_GRAPH)}
    drawn = sorted(top, key=lambda row: (-top[row], row.standing))[:MOST_DRAWN]
    new = [row for row in top if row.standing == Standing.NEW][:MOST_LISTED]
    curved = objective.charted_sizes(counts)[:MOST_CURVES]
    return CampaignFacts(
        status=stored_status(store),
        constraint=constraint,
        words=objective.words,
        comparison=comparison_for(objective.best_first({row.clues for row in top}), store),
        top_sizes=objective.top_sizes(store),
        curves={clues: _curve(store, ids_of_size(clues, counts[clues])) for clues in curved},
        best=[_best_puzzle(store, row, constraint) for row in drawn],
        listed=[_line(store, row, objective.shown(top[row]), constraint) for row in new],
        top={to_strings(unpacked([row.key]))[0]: STANDINGS[row.standing] for row in top},
    )


def _shown(store: Store, row: Row, constraint: Constraint) -> Puzzle:
    """An outside score stands beside the very morph that it was given to."""
    puzzle = unpacked([row.key])
    if is_exported_as_rated(store):
        return Puzzle(as_rated(puzzle, store))
    return Puzzle(constraint.laid_out(puzzle, 1))


def _line(store: Store, row: Row, score: Score | None, constraint: Constraint) -> str:
    fields = f"\t{score_fields(score)}" if score else ""
    return f"{_shown(store, row, constraint)}\t{row.clues}{fields}"


def _curve(store: Store, ids: range) -> Curve:
    """Ids are in the order found, so a few evenly spaced rows give exact points of the curve."""
    ranks = np.unique(np.linspace(0, len(ids) - 1, MOST_POINTS).round().astype(int)).tolist()
    # A curve must not run backwards, even if the clock was set back during the hunt.
    times = np.maximum.accumulate([store.row(ids[rank]).found for rank in ranks]).tolist()
    return [(time, rank + 1) for time, rank in zip(times, ranks, strict=True)]


def _best_puzzle(store: Store, row: Row, constraint: Constraint) -> BestPuzzle:
    def laid_out(step: Row) -> Ancestor:
        return replace(ancestor(store, step), puzzle=_shown(store, step, constraint))

    origin, *steps = lineage(store, row.id)
    shown = list(map(laid_out, steps[-MOST_STEPS:]))
    return BestPuzzle(STANDINGS[row.standing], laid_out(origin), len(steps), shown)
