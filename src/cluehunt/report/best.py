"""Chooses the finds that the page draws, and gives the first few their nearest listed puzzles."""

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

MOST_DRAWN = 6  # Puzzles that are drawn as grids.
MOST_STEPS = 500  # Moves shown of each lineage.
MOST_MEASURED = 3  # New finds that are compared with the lists.
MOST_LISTED_PUZZLES = 100_000  # With more than this in the lists, that would take too long.
_LOOKED_AT, _MOST_CANDIDATES = 3000, 40


@dataclass(frozen=True)
class NearestListed:
    """The listed puzzle that is at {-minus,+plus} from a find. No other is nearer."""

    puzzle: str
    list_name: str  # Such as "the known list published.txt".
    minus: int
    plus: int


@dataclass(frozen=True)
class DrawnFind:
    """One of the finds that the page draws, with its lineage from a seed or a random start."""

    standing: str  # "new" or "known".
    origin: Ancestor
    moves: int  # The length of the whole lineage.
    steps: list[Ancestor]  # Its last steps, ending in the find itself.
    nearest: NearestListed | None


def drawn_finds(store: Store, objective: Objective, threads: int | None) -> list[DrawnFind]:
    lineages = list(_unrelated_lineages(store, objective))
    new = [rows[-1] for rows in lineages if rows[-1].standing == Standing.NEW][:MOST_MEASURED]
    neighbours = dict(zip(new, _nearest_listed(store, new, threads), strict=False))
    return [_drawn_find(store, rows, neighbours.get(rows[-1])) for rows in lineages]


def are_lists_too_long(store: Store) -> bool:
    return sum(one.puzzles for one in all_lists(store).values()) > MOST_LISTED_PUZZLES


def shown(store: Store, row: Row) -> Puzzle:
    return Puzzle(as_shown(unpacked([row.key]), store))


def _unrelated_lineages(store: Store, objective: Objective) -> Iterator[list[Row]]:
    """Yields the lineages of the finds to draw. Siblings would be near copies of each other.

    A better size always goes first, and then a new find. After that comes the find that shares the
    fewest ancestors with those before it, and then the one with the best score.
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
    """Returns nothing if the lists are empty or too long."""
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
