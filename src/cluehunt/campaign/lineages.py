"""Who descends from whom. A lineage may run through the walks' multis."""

from collections.abc import Iterable

from cluehunt.campaign.multis import any_row
from cluehunt.campaign.schema import FIRST_MULTI_ID
from cluehunt.campaign.store import Store


def nearest_stored_ancestor(store: Store, id_: int) -> int | None:
    """The id of the nearest one that is no multi."""
    parent = store.row(id_).parent
    while parent is not None and parent >= FIRST_MULTI_ID:
        parent = any_row(store, parent).parent
    return parent


def descendants(store: Store, ids: Iterable[int]) -> list[int]:
    """Those puzzles, and all that descend from them. It sorts every parent first."""
    if not (roots := [(id_,) for id_ in ids]):
        return []
    store.sql("CREATE TEMP TABLE links (parent, id, PRIMARY KEY (parent, id)) WITHOUT ROWID")
    with store.transaction():
        store.sql_many("INSERT OR IGNORE INTO links VALUES (0, ?)", roots)
        for table in ("puzzles", "multis"):
            store.sql(f"INSERT INTO links SELECT parent, id FROM {table} WHERE parent NOTNULL")
    parts = store.scan(
        "WITH RECURSIVE tree (id) AS"
        " (SELECT 0 UNION SELECT links.id FROM tree JOIN links ON parent = tree.id)"
        f" SELECT id FROM tree WHERE id BETWEEN 1 AND {FIRST_MULTI_ID - 1}"
    )
    found = [id_ for part in parts for (id_,) in part]
    store.sql("DROP TABLE temp.links")
    return found
