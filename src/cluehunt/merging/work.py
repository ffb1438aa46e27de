"""Takes in the work that another campaign has done, and the state of its strategies.

Only the marks of work done that we lacked add to our totals of runs and CPU time. Each counts with
the other campaign's average time for that job. So work that comes back in a later merge is not
counted twice.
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
    """Adds their marks of work done to ours, and credits the marks that we lacked to `efforts`."""
    forget_counts(store)
    query = "SELECT move, clues, cpu_seconds / runs FROM their_efforts WHERE runs"
    paces = {Job(move, clues): pace for move, clues, pace in store.sql(query)}
    query = f"SELECT DISTINCT start / {IDS_PER_SIZE}, move, min_clues FROM their_done ORDER BY 1"
    our_ids = cache(lambda clues, by_family: _our_ids(store, clues, by_family))
    for clues, move, least in store.sql(query).fetchall():
        # Their trusted marks are not copied. If we trust their searched lists too, the same marks
        # are made again from those lists.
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
    """Lets each strategy merge its own state, and adds a share of its time to our totals.

    The marks of work done cannot show how much of a strategy's work we lacked. So the share is the
    fraction of the strategy's finds that we lacked.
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
    """Returns our id for each of their puzzles with `clues` clues, in the order of their ids.

    With `by_family`, it returns the id of the puzzle's family in our campaign instead.
    """
    ids, column = ids_of_size(clues), "coalesce(family, ours)" if by_family else "ours"
    query = f"""SELECT {column} FROM moved LEFT JOIN members ON id = ours
        WHERE theirs >= ? AND theirs < ? ORDER BY theirs"""
    return np.fromiter((id_ for (id_,) in store.sql(query, (ids.start, ids.stop))), np.int64)


def _marks(
    store: Store, table: str, move: str, least: int, clues: int, count: int
) -> NDArray[np.bool_]:
    """Returns a mask of which of the `count` puzzles with `clues` clues are marked in `table`.

    `table` is "done" or "their_done". Only the marks of `move` whose `min_clues` is `least` count.
    """
    ids, marks = ids_of_size(clues), np.zeros(count, np.bool_)
    query = f"SELECT start, stop FROM {table} WHERE {_OF_WORK}"
    for start, stop in store.sql(query, (move, least, ids.start, ids.stop)):
        marks[start - ids.start : stop - ids.start] = True
    return marks


def _add_to_marks(
    store: Store, move: str, least: int, clues: int, serials: NDArray[np.int64]
) -> int:
    """Marks puzzles as having had `move`, and returns how many of them lacked that mark.

    `serials` are their serial numbers among the puzzles with `clues` clues, and `least` is the
    value for the column `min_clues`.
    """
    ids = ids_of_size(clues)
    marks = _marks(store, "done", move, least, clues, store.sizes()[clues].stored)
    before = np.count_nonzero(marks)
    marks[serials] = True
    edges = ids.start + np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2)
    store.sql(f"DELETE FROM done WHERE {_OF_WORK}", (move, least, ids.start, ids.stop))
    rows = ((move, least, int(start), int(stop)) for start, stop in edges)
    store.sql_many("INSERT INTO done (move, min_clues, start, stop) VALUES (?, ?, ?, ?)", rows)
    return int(np.count_nonzero(marks) - before)
