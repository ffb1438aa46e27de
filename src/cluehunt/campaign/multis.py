"""The table `multis`: the puzzles that a strategy passed through on its way to a find.

A walk meets hundreds of multis for each find, far too many to index. So a multi gets a row only if
a stored puzzle descends from it, if it has 40 clues or more, or if the user gave it as a seed.

The table also holds minimal puzzles that serve only as ancestors: the random starts, and the small
puzzles that a fresh walk climbs through. These rows are not finds, and no counter includes them.
"""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import FIRST_MULTI_ID, OWN_FINDER, Standing
from cluehunt.campaign.store import Row, Store
from cluehunt.core.batch import Batch, clue_counts, pack
from cluehunt.core.solving import count_solutions

RANDOM_START = "random"  # The `move` of a random puzzle at which a lineage begins.
GIVEN_START = "seed"  # The `move` of a multi that the user gave as a seed.
MOST_SOLUTIONS = 255  # No stored multi has more solutions than this.


class Multi(NamedTuple):
    """A row that is to be added. Only a random start or a seed has no `parent`."""

    key: bytes
    clues: int
    solutions: int
    parent: int | None


def any_id_of(store: Store, key: bytes) -> int | None:
    """Returns the id of a stored puzzle or multi."""
    return store.id_of(key) or store.ids_by_key("multis", [key]).get(key)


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
    return range(FIRST_MULTI_ID, (last or FIRST_MULTI_ID - 1) + 1)


def add_multis(store: Store, multis: Sequence[Multi], move: str, start: str = RANDOM_START) -> None:
    """Stores `multis`, which must be missing, under the next ids. Call this in a transaction.

    Each row gets `move` as its move, or `start` if it has no parent.
    """
    now, first_id = int(time.time()), multi_ids(store).stop
    [(finder,)] = store.sql(f"SELECT {OWN_FINDER}")
    store.sql_many(
        "INSERT INTO multis (id, key, clues, solutions, parent, move, found, finder)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (id_, *multi, start if multi.parent is None else move, now, finder)
            for id_, multi in enumerate(multis, first_id)
        ),
    )
    for clues, count in Counter(multi.clues for multi in multis if multi.solutions > 1).items():
        store.count(clues, "multis", count)


def add_random_starts(store: Store, puzzles: Batch) -> list[int]:
    """Stores a copy of each randomly drawn minimal puzzle in `multis`, and returns the copies' ids.

    The caller then stores each puzzle as a find, with its copy as its parent.
    """
    keys, first_id = pack(puzzles).tolist(), multi_ids(store).stop
    pairs = zip(keys, clue_counts(puzzles).tolist(), strict=True)
    add_multis(store, [Multi(key, clues, 1, None) for key, clues in pairs], RANDOM_START)
    return list(range(first_id, first_id + len(keys)))


def add_given_starts(store: Store, multis: Batch) -> None:
    """Stores `multis` as seeds. A multi that is already stored keeps its row and its lineage."""
    columns = pack(multis).tolist(), clue_counts(multis).tolist(), count_solutions(multis).tolist()
    rows = {key: Multi(key, clues, n, None) for key, clues, n in zip(*columns, strict=True)}
    stored = store.ids_by_key("multis", list(rows))
    add_multis(store, [row for key, row in rows.items() if key not in stored], "", GIVEN_START)


def multi_counts(store: Store) -> dict[int, int]:
    """Returns how many multis of each size are stored, the largest first."""
    return dict(store.sql("SELECT clues, multis FROM sizes WHERE multis ORDER BY clues DESC"))
