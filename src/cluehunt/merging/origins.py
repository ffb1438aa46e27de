"""Chooses the origin of each puzzle that both campaigns have, and keeps the lineages free of loops.

A puzzle's origin is its parent, move, time and finder. A find beats a seed, and an earlier find
beats a later one. Within one second, the finder whose name sorts first wins, and if the names are
equal too, our origin stays. The winner is the minimum under a fixed order, so the winning time and
finder do not depend on the order of the merges.

The winning parents can form a loop. For example, we find X from the seed S, while a friend finds S
from the seed X. Such a loop is cut at the seed that was found last. In a tie, that is the seed
whose finder's name, or else whose key, sorts last. The seed keeps its time and finder, but its
`parent` and `move` become NULL, so its lineage starts with itself again. A loop with no seed on it
is broken by giving its puzzles back the parents that they had in our campaign.

The table `cut_links` keeps each link that was cut: `id` is the seed, and `parent` and `move` are
the puzzle and the move from which it was found. Every merge first restores those links, so that the
place where a loop is cut does not depend on the order of the merges either.
"""

from collections.abc import Iterator

from cluehunt.campaign.lineages import finder_of, ids_on_loops, table_of
from cluehunt.campaign.multis import GIVEN_START, any_row
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Row, Store
from cluehunt.merging.puzzles import OUR_FINDER, OUR_PARENT
from cluehunt.merging.staging import restore_cut_links


def take_earlier_origins(store: Store) -> None:
    """Replaces our origin of a shared puzzle with the other campaign's, wherever theirs wins.

    It leaves our former parent and move of each changed puzzle in the temporary table `replaced`.
    """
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
            # If a seed of ours is a find of theirs, it takes their standing for now. When the
            # standings are settled, it becomes a seed again, and if it was new to them, it is
            # counted among the finds that stop being new.
            _copy(store, table, "standing", "their.standing", "AND finder ISNULL")
        columns, values = "parent, move, found, finder", f"{OUR_PARENT}, move, found, {OUR_FINDER}"
        _copy(store, table, columns, values, "")


def cut_loops(store: Store) -> None:
    """Breaks every loop of parents, and fills `cut_links` anew.

    Call this once the standings are settled, because it must know which puzzles are seeds.
    """
    changes = "SELECT 1 FROM replaced UNION ALL SELECT 1 FROM cut_links"
    may_loop = store.sql(f"{changes} UNION ALL SELECT 1 FROM their_cut_links LIMIT 1").fetchone()
    store.sql("DELETE FROM cut_links")
    while may_loop and (ids := ids_on_loops(store)):
        for loop in _loops(store, ids):
            if seeds := [row for row in loop if row.standing == Standing.SEED]:
                _cut(store, max(seeds, key=lambda r: (r.found, finder_of(store, r.id), r.key)))
            else:
                _restore_our_links(store, loop)


def _priority(row: str, finders: str) -> str:
    """Returns an SQL row value that ranks the origin of a puzzle. The lower value wins.

    `row` is the alias of the puzzle's table, and `finders` is the table that names its finder.
    """
    name = f"coalesce((SELECT name FROM {finders} WHERE id = {row}.finder), '')"
    return f"({row}.finder ISNULL OR {row}.move IS '{GIVEN_START}', {row}.found, {name})"


def _copy(store: Store, table: str, columns: str, values: str, condition: str) -> None:
    """Sets `columns` of the puzzles in `replaced` to `values`, which are SQL on the row `their`.

    `condition` is empty, or an SQL clause such as "AND finder ISNULL" that narrows the puzzles.
    """
    their_id = f"(SELECT their_id FROM replaced WHERE replaced.id = {table}.id)"
    store.sql(
        f"UPDATE {table} SET ({columns}) ="
        f" (SELECT {values} FROM their_{table} AS their WHERE their.id = {their_id})"
        f" WHERE id IN (SELECT id FROM replaced) {condition}"
    )


def _loops(store: Store, ids: list[int]) -> Iterator[list[Row]]:
    """Yields the rows of each loop. `ids` are all the puzzles that lie on loops."""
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
    """Breaks a `loop` that has no seed, by giving its puzzles our former parents and moves again.

    Our own links had no loop. The puzzles keep the winning time and finder. Such a loop arises only
    if clocks disagree, or if two finders with the same name made finds in the same second.
    """
    for row in loop:
        store.sql(
            f"UPDATE {table_of(row.id)} SET (parent, move) ="
            " (SELECT parent, move FROM replaced WHERE id = :id)"
            " WHERE id = :id AND id IN (SELECT id FROM replaced)",
            {"id": row.id},
        )
