"""Reads from a campaign all that its page shows.

It is read in one transaction, so the figures agree even while a hunt runs. Only so many curves,
points and puzzles are read, as set below, so the work hardly grows with the campaign's size.
"""

from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from cluehunt.campaign.directory import read
from cluehunt.campaign.schema import Novelty, ids_of_size
from cluehunt.campaign.scores import ScoreBook, score_book
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.campaign.trace import Ancestor, ancestor, lineage
from cluehunt.core.batch import to_strings
from cluehunt.core.hardness import Score, score_fields
from cluehunt.hunt.status import Status, stored_status

MOST_CURVES = 4  # Sizes that get a curve of finds over time.
MOST_POINTS = 500  # Points on each curve.
MOST_DRAWN = 6  # Puzzles that are drawn as grids.
MOST_IN_GRAPH = 3000  # Puzzles in the graph of clusters.
MOST_LISTED = 200  # Puzzles in the list to copy.
MOST_STEPS = 500  # Moves shown of each lineage.

CATEGORIES = {novelty.value: novelty.name.lower() for novelty in Novelty}

Curve = list[tuple[int, int]]  # Each point is a Unix time, and the number stored by then.


@dataclass(frozen=True)
class BestPuzzle:
    """One of the puzzles that the page draws, with its lineage from a seed or a random start."""

    category: str  # "new", "known" or "seed".
    origin: Ancestor
    moves: int  # The length of the whole lineage.
    steps: list[Ancestor]  # Its last steps, ending in the puzzle itself. A seed has none.


@dataclass(frozen=True)
class CampaignFacts:
    """All that the page says about a campaign. `curves` is by number of clues, best first."""

    status: Status
    top_sizes: list[int]
    curves: dict[int, Curve]
    best: list[BestPuzzle]
    listed: list[str]  # The best new puzzles, as lines of a list.
    top: dict[str, str]  # The puzzles of the graph, each with its category.


def gather(directory: Path) -> CampaignFacts:
    return read(directory, _facts)


def _facts(store: Store) -> CampaignFacts:
    book = score_book(store)
    counts, sizes = book.ranked_sizes(), book.top_sizes()
    if hardest := book.best(MOST_IN_GRAPH):
        top = list(map(store.row, hardest))
        best, curved = top[:MOST_DRAWN], sorted(counts, key=counts.__getitem__, reverse=True)
    else:
        newest_first = chain(*(reversed(ids_of_size(clues, counts[clues])) for clues in sizes))
        top, curved = list(map(store.row, islice(newest_first, MOST_IN_GRAPH))), list(counts)
        best = sorted(top, key=lambda row: (sizes.index(row.clues), row.novelty))[:MOST_DRAWN]
    return CampaignFacts(
        status=stored_status(book),
        top_sizes=sizes,
        curves={c: _curve(store, ids_of_size(c, counts[c])) for c in curved[:MOST_CURVES]},
        best=[_best_puzzle(book, row) for row in best],
        listed=[_line(row, hardest) for row in top if row.novelty == Novelty.NEW][:MOST_LISTED],
        top={to_strings(unpacked([row.key]))[0]: CATEGORIES[row.novelty] for row in top},
    )


def _line(row: Row, scores: dict[int, Score]) -> str:
    fields = f"\t{score_fields(scores[row.id])}" if row.id in scores else ""
    return f"{to_strings(unpacked([row.key]))[0]}\t{row.clues}{fields}"


def _curve(store: Store, ids: range) -> Curve:
    """Ids are in the order found, so a few evenly spaced rows give exact points of the curve."""
    ranks = np.unique(np.linspace(0, len(ids) - 1, MOST_POINTS).round().astype(int)).tolist()
    # A curve must not run backwards, even if the clock was set back during the hunt.
    times = np.maximum.accumulate([store.row(ids[rank]).found for rank in ranks]).tolist()
    return [(time, rank + 1) for time, rank in zip(times, ranks, strict=True)]


def _best_puzzle(book: ScoreBook, row: Row) -> BestPuzzle:
    origin, *steps = lineage(book.store, row.id)
    shown = [ancestor(book, step) for step in steps[-MOST_STEPS:]]
    return BestPuzzle(CATEGORIES[row.novelty], ancestor(book, origin), len(steps), shown)
