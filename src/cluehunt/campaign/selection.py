"""The queries that pick a campaign's puzzles for an export, one page at a time.

Each page begins after the last key of the page before it. So no transaction has to stay open
between pages, and SQLite never has to sort more than a page, which would need room on a disk.
"""

import math
from typing import NamedTuple

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import Standing, ids_of_size
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch

_PAGE_ROWS = 1 << 14
_FEW_ROWS = 8 * _PAGE_ROWS


class Selection(NamedTuple):
    """Which of a campaign's puzzles to give, and whether to lay them on their seeds' patterns."""

    sizes: list[int] | None = None
    new: bool = False
    found: bool = False
    since: float | None = None  # A Unix time. It implies `found`.
    multi: bool = False
    in_place: bool = False


def page_after(last: bytes | None, selection: Selection, store: Store) -> Batch:
    """Returns the next selected puzzles in the order of their keys. The page may be empty."""
    query = _multis_query(selection) if selection.multi else _puzzles_query(selection, store)
    # To SQLite, any number is less than any key.
    parts = store.scan(f"{query} LIMIT {_PAGE_ROWS}", last or -math.inf)
    keys = [key for rows in parts for (key,) in rows]
    puzzles = unpacked(keys)
    if keys and last and keys[-1] <= last:
        raise Damage("its index is out of order")
    return puzzles


def _time_tests(selection: Selection) -> list[str]:
    return [] if selection.since is None else [f"found >= {math.floor(max(selection.since, 0))}"]


def _multis_query(selection: Selection) -> str:
    tests = ["key > ?", "solutions > 1", *_time_tests(selection)]
    if selection.sizes is not None:
        tests.append(f"clues IN ({', '.join(map(str, selection.sizes))})")
    return f"SELECT key FROM multis WHERE {' AND '.join(tests)} ORDER BY key"


def _puzzles_query(selection: Selection, store: Store) -> str:
    """A few puzzles are looked up by their ids, and sorted. Many are taken in the index's order.

    A plus sign before a column keeps SQLite from searching by that column.
    """
    sizes = selection.sizes
    wanted = sum(one.stored for size, one in store.sizes().items() if size in (sizes or ()))
    key, id_ = ("+key", "id") if sizes is not None and wanted <= _FEW_ROWS else ("key", "+id")
    tests = [f"{key} > ?", *_time_tests(selection)]
    if selection.new:
        tests.append(f"standing = {Standing.NEW}")
    if selection.found or selection.since is not None:
        tests.append("finder NOTNULL")
    if sizes is not None:
        ranges = (f"{id_} BETWEEN {ids[0]} AND {ids[-1]}" for ids in map(ids_of_size, sizes))
        tests.append(f"({' OR '.join(ranges) or 0})")
    return f"SELECT key FROM puzzles WHERE {' AND '.join(tests)} ORDER BY {key}"
