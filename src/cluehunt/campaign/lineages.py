"""Where each puzzle came from: its finder, and its chain of parents.

A lineage may run through both `puzzles` and `multis`. It ends at a seed or at a random start.
"""

from collections.abc import Iterable, Iterator

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.multis import GIVEN_START, any_row
from cluehunt.campaign.schema import FIRST_MULTI_ID
from cluehunt.campaign.store import Row, Store

BOTH_TABLES = """(
    SELECT id, key, clues, parent, found, finder FROM puzzles
    UNION ALL SELECT id, key, clues, parent, found, finder FROM multis)"""


def table_of(id_: int) -> str:
    return "puzzles" if id_ < FIRST_MULTI_ID else "multis"


def finder_of(store: Store, id_: int) -> str | None:
    """Returns the name of the campaign that first found a puzzle, or None if no move found it."""
    finder = f"SELECT finder FROM {table_of(id_)} WHERE id = ? AND move IS NOT '{GIVEN_START}'"
    row = store.sql(f"SELECT name FROM finders WHERE id = ({finder})", (id_,)).fetchone()
    return str(row[0]) if row else None


def lineage(store: Store, id_: int, known_rows: dict[int, Row] | None = None) -> list[Row]:
    """Returns the rows of a lineage, from its seed or random start down to the puzzle `id_`.

    Calls that share the dictionary `known_rows` read each common ancestor only once.
    """
    rows, known = {id_: any_row(store, id_)}, {} if known_rows is None else known_rows
    while (parent := rows[id_].parent) is not None:
        if parent in rows:
            raise Damage("a puzzle descends from itself")
        rows[parent] = known[parent] = known.get(parent) or any_row(store, parent)
        id_ = parent
    origin, *later = list(rows.values())[::-1]
    # A find that was drawn at random has a copy of itself in `multis` as its parent. Omit the copy.
    return later if later and later[0].key == origin.key else [origin, *later]


def nearest_ancestors(store: Store, row: Row) -> Iterator[int]:
    """Yields the ids of a puzzle's ancestors, back to the first that is in the table `puzzles`."""
    parent = row.parent
    while parent is not None:
        yield parent
        parent = any_row(store, parent).parent if parent >= FIRST_MULTI_ID else None


def descendants(store: Store, ids: Iterable[int]) -> list[int]:
    """Returns `ids`, which may include multis, and the ids of their descendants in `puzzles`.

    No index leads from parents to children, so this first sorts every link of the campaign.
    """
    if not (roots := [(id_,) for id_ in ids]):
        return []
    store.sql("CREATE TEMP TABLE links (parent, id, PRIMARY KEY (parent, id)) WITHOUT ROWID")
    with store.transaction():
        store.sql_many("INSERT OR IGNORE INTO links VALUES (0, ?)", roots)
        store.sql(f"INSERT INTO links SELECT parent, id FROM {BOTH_TABLES} WHERE parent NOTNULL")
    parts = store.scan(
        "WITH RECURSIVE tree (id) AS"
        " (SELECT 0 UNION SELECT links.id FROM tree JOIN links ON parent = tree.id)"
        f" SELECT id FROM tree WHERE id BETWEEN 1 AND {FIRST_MULTI_ID - 1}"
    )
    found = [id_ for part in parts for (id_,) in part]
    store.sql("DROP TABLE temp.links")
    return found + [id_ for (id_,) in roots if id_ >= FIRST_MULTI_ID]


def ids_on_loops(store: Store) -> list[int]:
    """Returns the ids of the puzzles that descend from themselves. A sound campaign has none.

    The query climbs from each row through its ancestors, but stops before one that was stored
    earlier than that row. Nearly every parent is earlier than its child, so few climbs even begin.
    Yet no loop is missed, because the climb from a loop's earliest row goes all the way round.
    """
    next_ancestor = _column_of("parent", "climb.ancestor")
    parts = store.scan(
        f"""WITH RECURSIVE climb (id, found, ancestor) AS (
            SELECT id, found, parent FROM {BOTH_TABLES} AS child
            WHERE {_is_no_earlier("child.parent", than="child")}
            UNION SELECT id, found, {next_ancestor} FROM climb
            WHERE {_is_no_earlier(next_ancestor, than="climb")})
        SELECT DISTINCT ancestor FROM climb WHERE id IN (SELECT id FROM climb WHERE ancestor = id)
        ORDER BY ancestor"""
    )
    return [id_ for part in parts for (id_,) in part]


def _is_no_earlier(id_: str, than: str) -> str:
    """Returns an SQL condition for whether the row `id_` was stored no earlier than the row `than`.

    `id_` is an SQL expression, and `than` is a table's alias. Times are whole seconds, so the order
    within a second is a guess: the multis come first, and each table is in the order of its ids. A
    wrong guess only makes a climb of `ids_on_loops` longer, since any fixed order finds every loop.
    """
    return (
        f"({_column_of('found', id_)}, {id_} % {FIRST_MULTI_ID})"
        f" >= ({than}.found, {than}.id % {FIRST_MULTI_ID})"
    )


def _column_of(column: str, id_: str) -> str:
    """Returns an SQL expression for `column` in the row `id_` of either table, or else NULL."""
    lookups = (
        f"(SELECT {column} FROM {table} WHERE id = {id_})" for table in ("multis", "puzzles")
    )
    return f"coalesce({', '.join(lookups)})"
