"""Chooses the origin of each puzzle that both campaigns have, and keeps the lineages free of loops.

A find beats a seed, an earlier find beats a later one, and within one second the finder whose name
sorts first wins. That is a minimum, so the order of merges makes no difference to it.

The winning parents can form a loop. For example, we find X from the seed S, while a friend finds S
from the seed X. Such a loop is cut at the seed that was found last, whose lineage then starts with
itself again. It keeps its finder, and its link to its parent waits in the table `cut_links`. Every
merge first restores those links, so that where a loop is cut does not depend on the order either.
"""

from collections.abc import Iterator

from cluehunt.campaign.lineages import finder_of, own_ancestors, table_of
from cluehunt.campaign.multis import GIVEN_START, any_row
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Row, Store
from cluehunt.merging.puzzles import OUR_FINDER, OUR_PARENT
from cluehunt.merging.staging import restore_cut_links


def take_earlier_origins(store: Store) -> None:
    """The temporary table `replaced` then has the former link of each puzzle that has changed."""
    restore_cut_links(store, prefix="")
    store.sql("DROP TABLE IF EXISTS temp.replaced")
    store.sql("CREATE TEMP TABLE replaced (id INTEGER PRIMARY KEY, parent, move, their_id)")
    for table in ("puzzles", "multis"):
        store.sql(
            f"""INSERT INTO replaced SELECT own.id, own.parent, own.move, their.id
            FROM their_{table} AS their CROSS JOIN moved ON theirs = their.id AND NOT is_new
            CROSS JOIN {table} AS own ON own.id = ours
            WHERE {_priority("their", "their_finders")} < {_priority("own", "finders")}"""
        )
        if table == "puzzles":
            # A seed that turns out to be their find takes their standing for now. So it is counted
            # among the finds that stop being new, when the standings are settled.
            _copy(store, table, "standing", "their.standing", "AND finder ISNULL")
        columns, values = "parent, move, found, finder", f"{OUR_PARENT}, move, found, {OUR_FINDER}"
        _copy(store, table, columns, values, "")


def cut_loops(store: Store) -> None:
    """Call this once the standings are settled, because it must know which puzzles are seeds."""
    changes = "SELECT 1 FROM replaced UNION ALL SELECT 1 FROM cut_links"
    may_loop = store.sql(f"{changes} UNION ALL SELECT 1 FROM their_cut_links LIMIT 1").fetchone()
    store.sql("DELETE FROM cut_links")
    while may_loop and (ids := own_ancestors(store)):
        for loop in _loops(store, ids):
            if seeds := [row for row in loop if row.standing == Standing.SEED]:
                _cut(store, max(seeds, key=lambda r: (r.found, finder_of(store, r.id), r.key)))
            else:
                _restore_our_links(store, loop)


def _priority(row: str, finders: str) -> str:
    """Returns SQL for a value that is the lowest for the origin that is to be kept."""
    name = f"coalesce((SELECT name FROM {finders} WHERE id = {row}.finder), '')"
    return f"({row}.finder ISNULL OR {row}.move IS '{GIVEN_START}', {row}.found, {name})"


def _copy(store: Store, table: str, columns: str, values: str, condition: str) -> None:
    """Sets `columns` of the replaced puzzles to `values`, which are read from their rows."""
    their_id = f"(SELECT their_id FROM replaced WHERE replaced.id = {table}.id)"
    store.sql(
        f"UPDATE {table} SET ({columns}) ="
        f" (SELECT {values} FROM their_{table} AS their WHERE their.id = {their_id})"
        f" WHERE id IN (SELECT id FROM replaced) {condition}"
    )


def _loops(store: Store, ids: list[int]) -> Iterator[list[Row]]:
    """Sorts the puzzles that lie on loops into their loops."""
    rows = {id_: any_row(store, id_) for id_ in ids}
    while rows:
        loop = [rows.popitem()[1]]
        while loop[-1].parent in rows:
            loop.append(rows.pop(loop[-1].parent))
        yield loop


def _cut(store: Store, seed: Row) -> None:
    link = seed.id, seed.parent, seed.move
    store.sql("INSERT INTO cut_links (id, parent, move) VALUES (?, ?, ?)", link)
    store.sql("UPDATE puzzles SET parent = NULL, move = NULL WHERE id = ?", (seed.id,))


def _restore_our_links(store: Store, loop: list[Row]) -> None:
    """A loop with no seed arises only if clocks disagree, or finders share a name and a second.

    Our own links had no loop, so its puzzles go back to those. They keep the earlier time and
    finder.
    """
    for row in loop:
        store.sql(
            f"UPDATE {table_of(row.id)} SET (parent, move) ="
            " (SELECT parent, move FROM replaced WHERE id = :id)"
            " WHERE id = :id AND id IN (SELECT id FROM replaced)",
            {"id": row.id},
        )
