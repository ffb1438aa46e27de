"""What a campaign has been told and has not seen for itself: known lists, and others' searches.

A searched puzzle need not be stored yet. Once it is, its moves are marked as done, under names of
their own, so that work on trust is never mistaken for work that has run.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cluehunt.campaign.frontier import TRUSTED, mark_done
from cluehunt.campaign.schema import IDS_PER_SIZE
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Step, move_named

_OF_STORED = """
    SELECT searched.move, id, coalesce(family, id)
    FROM searched CROSS JOIN puzzles USING (key) LEFT JOIN members USING (id)"""


@dataclass(frozen=True)
class KnownList:
    """A list that a campaign has been given. If someone has `searched` it, those are the moves."""

    name: str
    puzzles: int
    searched: str | None


def known_lists(store: Store) -> list[KnownList]:
    rows = store.sql("SELECT name, puzzles, moves FROM lists ORDER BY 1, 3, 2")
    return [KnownList(str(name), int(count), str(moves) or None) for name, count, moves in rows]


def has_searched(store: Store) -> bool:
    return store.sql("SELECT 1 FROM searched").fetchone() is not None


# The functions below belong inside a transaction.


def add_list(store: Store, one: KnownList) -> None:
    values = one.name.encode(errors="replace").decode(), one.searched or "", one.puzzles
    store.sql("INSERT OR IGNORE INTO lists (name, moves, puzzles) VALUES (?, ?, ?)", values)


def add_searched(store: Store, keys: Iterable[bytes], move: str) -> None:
    rows = ((key, move) for key in keys)
    store.sql_many("INSERT OR IGNORE INTO searched (key, move) VALUES (?, ?)", rows)


def trust_all(store: Store) -> None:
    """Mark the searches of every stored puzzle."""
    for rows in store.scan(_OF_STORED):
        _mark(store, rows)


def trust(store: Store, keys: Iterable[bytes]) -> dict[Step, Indices]:
    """Mark the searches of these stored puzzles, and return the ids that each step has had."""
    query = f"{_OF_STORED} WHERE key = ?"
    return _mark(store, [row for key in keys for row in store.sql(query, (key,))])


def _mark(store: Store, rows: list[tuple[str, int, int]]) -> dict[Step, Indices]:
    by_step: dict[Step, list[int]] = defaultdict(list)
    for move, own, family in rows:
        id_ = family if move_named(move).works_on_expansions else own
        by_step[Step(move, id_ // IDS_PER_SIZE)].append(id_)
    marked = {step: np.unique(ids) for step, ids in by_step.items()}
    for step, ids in marked.items():
        mark_done(store, TRUSTED + step.move, 0, ids)
    return marked
