"""Chooses the finds that the page draws, and looks up the nearest listed puzzle for a few.

A listed puzzle is one in any of the lists that the campaign was given, such as its seeds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from cluehunt.campaign.layouts import as_shown
from cluehunt.campaign.lineages import lineage
from cluehunt.campaign.lists import all_lists, keys_of_list
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.clusters.neighbours import nearest
from cluehunt.objectives.objective import Objective
from cluehunt.puzzle import Puzzle
from cluehunt.results.trace import Ancestor, ancestor

MOST_DRAWN = 6  # The most finds that are drawn as grids.
MOST_STEPS = 500  # The most moves that are shown of each lineage, counted back from the find.
MOST_NEAREST_LOOKUPS = 3  # The most new finds whose nearest listed puzzle is looked up.
MOST_LISTED_PUZZLES = 100_000  # With more puzzles in the lists, that look-up would take too long.
# The candidates for drawing are the best `MOST_DRAWN` finds, and an even sample of
# `_MOST_CANDIDATES` from the best `_LOOKED_AT` finds.
_LOOKED_AT, _MOST_CANDIDATES = 3000, 40


@dataclass(frozen=True)
class NearestListed:
    """The listed puzzle that is nearest to a find.

    Deleting `minus` clues from the find and adding `plus` clues gives a morph of `puzzle`.
    """

    puzzle: str
    list_name: str  # Such as "the known list published.txt".
    minus: int
    plus: int


@dataclass(frozen=True)
class DrawnFind:
    """One of the finds that the page draws, with its lineage from a seed or a random start."""

    standing: str  # "new" or "known".
    origin: Ancestor
    moves: int  # The number of moves in the whole lineage.
    steps: list[Ancestor]  # The last `MOST_STEPS` puzzles after `origin`, ending in the find.
    nearest: NearestListed | None


def drawn_finds(store: Store, objective: Objective, threads: int | None) -> list[DrawnFind]:
    lineages = list(_unrelated_lineages(store, objective))
    new = [rows[-1] for rows in lineages if rows[-1].standing == Standing.NEW][
        :MOST_NEAREST_LOOKUPS
    ]
    neighbours = dict(zip(new, _nearest_listed(store, new, threads), strict=False))
    return [_drawn_find(store, rows, neighbours.get(rows[-1])) for rows in lineages]


def are_lists_too_long(store: Store) -> bool:
    return sum(one.puzzles for one in all_lists(store).values()) > MOST_LISTED_PUZZLES


def shown(store: Store, row: Row) -> Puzzle:
    """Returns the puzzle in `row` as the morph to display.

    That is the morph that an outside rater scored, or one that shows the campaign's symmetry or
    pattern.
    """
    return Puzzle(as_shown(unpacked([row.key]), store))


def _unrelated_lineages(store: Store, objective: Objective) -> Iterator[list[Row]]:
    """Yields the lineages of the finds to draw, each from its start to the find.

    Finds with the same parent would look almost alike, so unrelated finds are preferred. In a hunt
    by size, a better size always goes first. Next, a new find goes before a known find. Ties go to
    the find that shares the fewest ancestors with the finds already chosen, and then to the best
    score.
    """
    finds = objective.best_finds(store, _LOOKED_AT)
    spread = np.linspace(0, len(finds) - 1, min(len(finds), _MOST_CANDIDATES)).astype(int).tolist()
    places = sorted({*range(min(len(finds), MOST_DRAWN)), *spread})
    known_rows: dict[int, Row] = {}
    candidates = [lineage(store, finds[at], known_rows) for at in places]
    drawn = set[int]()

    def rank(rows: list[Row]) -> tuple[int, int, int]:
        size = -(objective.score_of_size(rows[-1].clues) or 0)
        return size, rows[-1].standing, sum(row.id in drawn for row in rows)

    for _ in range(min(len(candidates), MOST_DRAWN)):
        candidates.remove(best := min(candidates, key=rank))
        drawn.update(row.id for row in best)
        yield best


def _nearest_listed(store: Store, finds: list[Row], threads: int | None) -> list[NearestListed]:
    """Returns the nearest listed puzzle for each of `finds`.

    The result is empty if the campaign's lists are empty, or too long to search.
    """
    if not finds or are_lists_too_long(store):
        return []
    lists = {id_: list(keys_of_list(store, id_)) for id_ in all_lists(store)}
    names = [
        f"the {one.kind} list {one.name}"
        for id_, one in all_lists(store).items()
        for _ in lists[id_]
    ]
    listed = unpacked(list(chain.from_iterable(lists.values())))
    found = nearest(unpacked([row.key for row in finds]), listed, threads=threads)
    columns = (found[name] for name in ("neighbour", "neighbour_index", "minus", "plus"))
    return [NearestListed(text, names[at], n, m) for text, at, n, m in zip(*columns, strict=True)]


def _drawn_find(store: Store, rows: list[Row], neighbour: NearestListed | None) -> DrawnFind:
    def laid_out(row: Row) -> Ancestor:
        return replace(ancestor(store, row), puzzle=shown(store, row))

    origin, *steps = rows
    standing, last_steps = Standing(rows[-1].standing).name.lower(), steps[-MOST_STEPS:]
    return DrawnFind(
        standing, laid_out(origin), len(steps), [*map(laid_out, last_steps)], neighbour
    )
