"""Matches stored puzzles with known and searched lists by their expansions, in a hard campaign.

Hard puzzles are usually published as expansions, and all the minimal puzzles that have the same
expansion count as one discovery. Two tables record the matches. In both, `list` is an id in
`named_lists`.

- In `listed_expansions`, `key` is the expansion of one of that list's puzzles, in subcanon form.
- In `listed_by_expansion`, `key` is a stored puzzle that has one of that list's expansions. The
  puzzle gets the same standing as if the list held it.
"""

from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch, pack
from cluehunt.sets.comparisons import expansion_keys

_IS_EXPANDED = "EXISTS (SELECT 1 FROM listed_expansions WHERE list = id)"
_NOT_EXPANDED = f"SELECT id FROM named_lists WHERE kind != '{ListKind.SEED}' AND NOT {_IS_EXPANDED}"


def are_all_expanded(store: Store) -> bool:
    """Returns whether the expansions of every known and searched list are stored.

    A high or low campaign never stores them, and a hard one from an older version lacks them until
    a hunt has opened it. The result is True for any campaign that has no such lists.
    """
    return store.sql(_NOT_EXPANDED).fetchone() is None


# The functions below belong inside a transaction.


def expand_lists(store: Store) -> list[int]:
    """Stores the expansions of each known list that lacks them, and returns those lists' ids."""
    lists = [id_ for (id_,) in store.sql(_NOT_EXPANDED)]
    for id_ in lists:
        for rows in store.scan("SELECT key FROM listed WHERE list = ?", id_):
            keys = set(expansion_keys(unpacked([key for (key,) in rows]), 1).tolist())
            insert = "INSERT OR IGNORE INTO listed_expansions (list, key) VALUES (?, ?)"
            store.sql_many(insert, ((id_, key) for key in sorted(keys)))
    return lists


def match(store: Store, puzzles: Batch) -> None:
    """Records which lists hold the expansion of each of the `puzzles`.

    Call this before new puzzles are stored, because their standings are worked out as they are
    stored.
    """
    lists = [id_ for (id_,) in store.sql(f"SELECT id FROM named_lists WHERE {_IS_EXPANDED}")]
    if lists and len(puzzles):
        pairs = zip(pack(puzzles).tolist(), expansion_keys(puzzles, 1).tolist(), strict=True)
        store.sql_many(
            "INSERT OR IGNORE INTO listed_by_expansion (list, key) SELECT list, ?"
            f" FROM listed_expansions WHERE key = ? AND list IN ({', '.join(map(str, lists))})",
            pairs,
        )


def match_all(store: Store) -> None:
    for rows in store.scan("SELECT key FROM puzzles"):
        match(store, unpacked([key for (key,) in rows]))
