"""The queries that pick a campaign's puzzles for an export, one page at a time.

Each page begins after the last key of the page before it. So no transaction has to stay open
between pages, and SQLite never has to sort more than a page, which would need room on a disk.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.multis import GIVEN_START, multi_counts
from cluehunt.campaign.schema import Standing, ids_of_size
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch

_PAGE_ROWS = 1 << 14
# If the selected sizes hold at most this many puzzles, they are read in the order of their ids.
_FEW_ROWS = 8 * _PAGE_ROWS
_MOST_ROWS = 2**63 - 1


class Selection(NamedTuple):
    """Which of a campaign's puzzles to export, and whether to lay them out.

    The fields are the arguments of `export_campaign`, with `sizes` in place of `clues`.
    """

    sizes: list[int] | None = None
    new: bool = False
    found: bool = False
    since: float | None = None  # A Unix time. It implies `found`.
    multi: bool = False
    in_place: bool = False
    top: int | None = None  # Only this many, the best first.


def page_after(last: bytes | None, selection: Selection, store: Store) -> Batch:
    """Returns the next page of selected puzzles after the key `last`, in the order of their keys.

    `last` is None for the first page. An empty page means that there are no more puzzles.
    """
    table, tests = _table_and_tests(selection, store)
    key = "+key" if _are_few(selection, store) else "key"
    query = f"SELECT key FROM {table} WHERE {key} > ? AND {tests} ORDER BY {key}"
    # SQLite sorts every number before every blob, so minus infinity comes before all keys.
    parts = store.scan(f"{query} LIMIT {_PAGE_ROWS}", last or -math.inf)
    keys = [key for rows in parts for (key,) in rows]
    puzzles = unpacked(keys)
    if keys and last and keys[-1] <= last:
        raise Damage("its index is out of order")
    return puzzles


def best_keys(selection: Selection, sizes: Sequence[int], store: Store) -> list[bytes]:
    """Returns the keys of the `selection.top` best puzzles, the best first.

    Puzzles are ranked by their stored scores, if any, and then by the place of their size in
    `sizes`. While it sorts, SQLite holds only `selection.top` rows.
    """
    table, tests = _table_and_tests(selection, store)
    by_size = " ".join(f"WHEN {clues} THEN {place}" for place, clues in enumerate(sizes))
    rows = store.scan(
        f"""SELECT puzzle.key FROM (SELECT id, key, clues FROM {table} WHERE {tests}) AS puzzle
        LEFT JOIN members USING (id) LEFT JOIN families ON families.id = family
        LEFT JOIN outside_ratings AS outside ON outside.id = puzzle.id AND program = ?
        ORDER BY families.score DESC, outside.score DESC, ep DESC, ed DESC,
            CASE clues {by_size} END, puzzle.key
        LIMIT ?""",
        store.setting("rater"),
        min(selection.top or 0, _MOST_ROWS),
    )
    return [key for part in rows for (key,) in part]


def _are_few(selection: Selection, store: Store) -> bool:
    """Returns whether the selected sizes hold so few puzzles that it pays to fetch and sort them.

    Otherwise it is better to scan the index of keys, which is already sorted. A multi's id does not
    show its size, so a few multis are fetched by reading their whole table. That is still far
    faster than looking up every row from the index. The queries steer SQLite with a plus sign
    before `key` or `id`, which keeps it from using that column's index.
    """
    if (sizes := selection.sizes) is None:
        return False
    if selection.multi:
        counts = multi_counts(store)
    else:
        counts = {size: one.stored for size, one in store.sizes().items()}
    return sum(count for size, count in counts.items() if size in sizes) <= _FEW_ROWS


def _table_and_tests(selection: Selection, store: Store) -> tuple[str, str]:
    """Returns the table that holds the selected puzzles, and the condition that they meet."""
    since, sizes = selection.since, selection.sizes
    tests = ["1"] if since is None else [f"found >= {math.floor(max(since, 0))}"]
    if selection.multi:
        tests += [] if sizes is None else [f"clues IN ({', '.join(map(str, sizes))})"]
        tests += [f"move != '{GIVEN_START}'"] if selection.found or since is not None else []
        return "multis", " AND ".join(["solutions > 1", *tests])
    if selection.new:
        tests.append(f"standing = {Standing.NEW}")
    if selection.found or since is not None:
        tests.append("finder NOTNULL")
    if sizes is not None:
        id_ = "id" if _are_few(selection, store) else "+id"
        ranges = (f"{id_} BETWEEN {ids[0]} AND {ids[-1]}" for ids in map(ids_of_size, sizes))
        tests.append(f"({' OR '.join(ranges) or 0})")
    return "puzzles", " AND ".join(tests)
