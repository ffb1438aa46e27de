"""Takes in the work that another campaign has done.

Only the marks that we lacked add to our totals, each with the other campaign's average time. So
work that comes back in a later merge is not counted twice.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.marks import TRUSTED, forget_counts
from cluehunt.campaign.schema import IDS_PER_SIZE, ids_of_size
from cluehunt.campaign.store import Store
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.hunt.strategies.table import STRATEGIES
from cluehunt.merging.puzzles import new_finds_by
from cluehunt.moves.table import Job, is_move, works_on_expansions

_OF_WORK = "move = ? AND min_clues = ? AND start >= ? AND start < ?"


def add_marks(store: Store) -> None:
    forget_counts(store)
    query = "SELECT move, clues, cpu_seconds / runs FROM their_efforts WHERE runs"
    paces = {Job(move, clues): pace for move, clues, pace in store.sql(query)}
    query = f"SELECT DISTINCT start / {IDS_PER_SIZE}, move, min_clues FROM their_done ORDER BY 1"
    our_ids = cache(lambda clues, by_family: _our_ids(store, clues, by_family))
    for clues, move, least in store.sql(query).fetchall():
        # Work that they took on trust is marked from the searched lists, if we trust those too.
        if move.startswith(TRUSTED):
            continue
        ids = our_ids(clues, works_on_expansions(move))
        ids = ids[_marks(store, "their_done", move, least, clues, len(ids))]
        for size in np.unique(ids // IDS_PER_SIZE).tolist():
            serials = ids[ids // IDS_PER_SIZE == size] % IDS_PER_SIZE
            gained = _add_to_marks(store, move, least, size, serials)
            if is_move(move):
                pace = paces.get(Job(move, clues), 0)
                store.add_effort(Job(move, size), gained, gained * pace)


def add_strategies(store: Store) -> None:
    """Lets each strategy merge its own state, and adds its time to our totals.

    A strategy's work leaves no marks to compare. So its time counts in the proportion in which its
    finds were new to us.
    """
    for kind in STRATEGIES:
        theirs = StrategyState(store, kind.name, "their_strategy_state")
        kind.merge_state(StrategyState(store, kind.name), theirs)
        query = """SELECT runs, cpu_seconds, sum(finds) FROM their_efforts JOIN their_yields
            USING (move, clues) WHERE move = ? GROUP BY move"""
        for runs, seconds, finds in store.sql(query, (kind.name,)).fetchall():
            if share := min(new_finds_by(store, kind.name) / finds, 1):
                store.add_effort(Job(kind.name), round(runs * share), seconds * share)


def _our_ids(store: Store, clues: int, by_family: bool) -> NDArray[np.int64]:
    """Returns our id for each of their puzzles of a size, or with `by_family` its family's."""
    ids, column = ids_of_size(clues), "coalesce(family, ours)" if by_family else "ours"
    query = f"""SELECT {column} FROM moved LEFT JOIN members ON id = ours
        WHERE theirs >= ? AND theirs < ? ORDER BY theirs"""
    return np.fromiter((id_ for (id_,) in store.sql(query, (ids.start, ids.stop))), np.int64)


def _marks(
    store: Store, table: str, move: str, least: int, clues: int, count: int
) -> NDArray[np.bool_]:
    """Returns, for each of the `count` puzzles of a size, whether `table` marks it as done."""
    ids, marks = ids_of_size(clues), np.zeros(count, np.bool_)
    query = f"SELECT start, stop FROM {table} WHERE {_OF_WORK}"
    for start, stop in store.sql(query, (move, least, ids.start, ids.stop)):
        marks[start - ids.start : stop - ids.start] = True
    return marks


def _add_to_marks(
    store: Store, move: str, least: int, clues: int, serials: NDArray[np.int64]
) -> int:
    """Marks the puzzles that have these serial numbers, and returns how many were unmarked."""
    ids = ids_of_size(clues)
    marks = _marks(store, "done", move, least, clues, store.sizes()[clues].stored)
    before = np.count_nonzero(marks)
    marks[serials] = True
    edges = ids.start + np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2)
    store.sql(f"DELETE FROM done WHERE {_OF_WORK}", (move, least, ids.start, ids.stop))
    rows = ((move, least, int(start), int(stop)) for start, stop in edges)
    store.sql_many("INSERT INTO done (move, min_clues, start, stop) VALUES (?, ?, ?, ?)", rows)
    return int(np.count_nonzero(marks) - before)
