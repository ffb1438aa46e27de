"""The table `multis`: the puzzles that a strategy passed through on its way to a find.

A walk meets hundreds of multis for each find, far too many to index. So a multi gets a row only
when a stored puzzle descends from it, or when it has 40 clues or more. The small minimal puzzles on
a fresh walk's way up are kept here too, as ancestors: they are no finds, and are not counted.
"""

import time

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import FIRST_MULTI_ID, OWN_FINDER, Standing
from cluehunt.campaign.store import Row, Store

RANDOM_START = "random"  # The `move` of a random puzzle at which a lineage begins.


def any_id_of(store: Store, key: bytes) -> int | None:
    """Returns the id of a stored puzzle or multi."""
    if (id_ := store.id_of(key)) is not None:
        return id_
    row = store.sql("SELECT id FROM multis WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def any_row(store: Store, id_: int) -> Row:
    """Returns the row of a stored puzzle or multi."""
    if not isinstance(id_, int) or id_ < FIRST_MULTI_ID:
        return store.row(id_)
    columns = f"id, key, clues, parent, move, found, {Standing.NEW}, solutions"
    if row := store.sql(f"SELECT {columns} FROM multis WHERE id = ?", (id_,)).fetchone():
        return Row(*row)
    raise Damage("a multi is missing")


def multi_ids(store: Store) -> range:
    """Returns the ids of all the rows, which are numbered without gaps."""
    [(last,)] = store.sql("SELECT max(id) FROM multis")
    return range(FIRST_MULTI_ID, (last or 0) + 1)


def add_multi(
    store: Store, key: bytes, clues: int, solutions: int, parent: int | None, move: str
) -> int:
    """Stores a multi that is missing, and returns its id. This belongs inside a transaction."""
    id_ = FIRST_MULTI_ID + len(multi_ids(store))
    store.sql(
        "INSERT INTO multis (id, key, clues, solutions, parent, move, found, finder)"
        f" VALUES (?, ?, ?, ?, ?, ?, ?, {OWN_FINDER})",
        (id_, key, clues, solutions, parent, move, int(time.time())),
    )
    if solutions > 1:
        store.count(clues, "multis", 1)
    return id_


def multi_counts(store: Store) -> dict[int, int]:
    """Returns how many multis of each size are stored, the largest first."""
    return dict(store.sql("SELECT clues, multis FROM sizes WHERE multis ORDER BY clues DESC"))
