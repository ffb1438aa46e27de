"""Takes in the work that another campaign has done.

Only the marks that we lacked add to our totals, at the other campaign's pace. So work that comes
back in a later merge is not counted twice.
"""

import hashlib
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.frontier import TRUSTED
from cluehunt.campaign.schema import IDS_PER_SIZE, ids_of_size
from cluehunt.campaign.store import Store
from cluehunt.campaign.walk_journal import WalkJournal
from cluehunt.moves.table import WALK, Step, move_named

_EVERY = 1 << 62
_OF_WORK = "move = ? AND min_clues = ? AND start >= ? AND start < ?"


def add_marks(store: Store) -> None:
    query = "SELECT move, clues, cpu_seconds / runs FROM their_efforts WHERE runs"
    paces = {Step(move, clues): pace for move, clues, pace in store.sql(query)}
    store.sql("CREATE INDEX temp.their_done_in_order ON their_done (move, min_clues, start)")
    query = f"SELECT DISTINCT start / {IDS_PER_SIZE}, move, min_clues FROM their_done ORDER BY 1"
    our_ids = cache(lambda clues, by_family: _our_ids(store, clues, by_family))
    for clues, move, least in store.sql(query).fetchall():
        # What is taken on trust is marked again from the searched lists.
        if move.startswith(TRUSTED):
            continue
        ids = our_ids(clues, move_named(move).works_on_expansions)
        ids = ids[_marks(store, "their_done", move, least, clues, len(ids))]
        for size in np.unique(ids // IDS_PER_SIZE).tolist():
            serials = ids[ids // IDS_PER_SIZE == size] % IDS_PER_SIZE
            gained = _add_to_marks(store, move, least, size, serials)
            if move != WALK.move:
                pace = paces.get(Step(move, clues), 0)
                store.add_effort(Step(move, size), gained, gained * pace)


def add_walks(store: Store, new_finds: int) -> None:
    """Our walks will keep off their ground. Their cost counts as far as their finds were new."""
    effort = store.sql("SELECT runs, cpu_seconds FROM their_efforts WHERE move = ?", (WALK.move,))
    [(finds,)] = store.sql("SELECT total(finds) FROM their_yields WHERE move = ?", (WALK.move,))
    for runs, seconds in effort.fetchall() if new_finds else ():
        store.add_effort(WALK, round(runs * new_finds / finds), seconds * new_finds / finds)
    ours = {hashlib.sha256(row).digest() for (row,) in store.sql("SELECT fingerprints FROM walked")}
    for (row,) in store.sql("SELECT fingerprints FROM their_walked ORDER BY first"):
        if hashlib.sha256(row).digest() not in ours:
            WalkJournal(store).remember(np.frombuffer(row, "<u8"), _EVERY)


def _our_ids(store: Store, clues: int, by_family: bool) -> NDArray[np.int64]:
    """For each of their puzzles of a size, in order: its id with us, or that of its family."""
    ids, column = ids_of_size(clues), "coalesce(family, ours)" if by_family else "ours"
    query = f"""SELECT {column} FROM moved LEFT JOIN members ON id = ours
        WHERE theirs >= ? AND theirs < ? ORDER BY theirs"""
    return np.fromiter((id_ for (id_,) in store.sql(query, (ids.start, ids.stop))), np.int64)


def _marks(
    store: Store, table: str, move: str, least: int, clues: int, count: int
) -> NDArray[np.bool_]:
    """For each puzzle of a size, whether it is marked."""
    ids, marks = ids_of_size(clues), np.zeros(count, np.bool_)
    query = f"SELECT start, stop FROM {table} WHERE {_OF_WORK}"
    for start, stop in store.sql(query, (move, least, ids.start, ids.stop)):
        marks[start - ids.start : stop - ids.start] = True
    return marks


def _add_to_marks(
    store: Store, move: str, least: int, clues: int, serials: NDArray[np.int64]
) -> int:
    """Returns how many were not marked before."""
    ids = ids_of_size(clues)
    marks = _marks(store, "done", move, least, clues, store.sizes()[clues].stored)
    before = np.count_nonzero(marks)
    marks[serials] = True
    edges = ids.start + np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2)
    store.sql(f"DELETE FROM done WHERE {_OF_WORK}", (move, least, ids.start, ids.stop))
    rows = ((move, least, int(start), int(stop)) for start, stop in edges)
    store.sql_many("INSERT INTO done (move, min_clues, start, stop) VALUES (?, ?, ?, ?)", rows)
    return int(np.count_nonzero(marks) - before)
