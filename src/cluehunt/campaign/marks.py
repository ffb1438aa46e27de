"""The marks of work done: the table `done`, and the counts of it in `done_totals`.

A hard hunt takes its puzzles by rank and not in their order, so in a day it leaves millions of
short ranges in `done`. A status cannot read all those. So such a hunt also stores, for each of its
jobs, how many puzzles need it no more, and each new mark brings those counts up to date. A count
may be deleted at any time: whoever misses it reads the ranges instead.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.schema import IDS_PER_SIZE, consecutive_runs, ids_of_size
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Job, covers

# In the table `done`, this stands before a move that someone else is said to have run.
TRUSTED = "trusted "
_PER_SIZE_LEFT_OUT = 10**9
_SAME_WORK = "FROM done WHERE move = :move AND min_clues = :kept"
_UNREADABLE = "its table done holds an impossible value"


class Kept(NamedTuple):
    """Which finds some work kept. Only a hard hunt leaves out sizes, below and above its own."""

    least_score: int
    sizes_below: int = 0
    sizes_above: int = 0

    @classmethod
    def of_code(cls, code: int) -> Self:
        sizes, least_score = divmod(code, _PER_SIZE_LEFT_OUT)
        return cls(least_score, sizes % 100, sizes // 100)

    @property
    def code(self) -> int:
        """The value of the column `min_clues`."""
        return self.least_score + _PER_SIZE_LEFT_OUT * (self.sizes_below + 100 * self.sizes_above)


class Work(NamedTuple):
    """A move that has marks, and the finds that it kept."""

    move: str
    kept: Kept

    def does_for(self, move: str, kept: Kept) -> bool:
        """Whether a puzzle that has had this work has no need of that `move` for those finds."""
        kept_as_much = all(own <= asked for own, asked in zip(self.kept, kept, strict=True))
        return kept_as_much and covers(self.move.removeprefix(TRUSTED), move)

    @property
    def values(self) -> dict[str, object]:
        return {"move": self.move, "kept": self.kept.code}


def marked_work(store: Store, clues: int) -> list[Work]:
    """Returns each kind of work that has marks on that size. It leaps from one kind to the next."""
    following = "SELECT move, min_clues FROM done WHERE (move, min_clues) >= (?, ? + 1)"
    has_marks = f"SELECT 1 {_SAME_WORK} AND start >= :start AND start < :stop LIMIT 1"
    ids, row, found = ids_of_size(clues), ("", -1), []
    while row := store.sql(f"{following} ORDER BY 1, 2 LIMIT 1", row).fetchone():
        with as_damage(_UNREADABLE):
            work = Work(row[0], Kept.of_code(row[1]))
        if store.sql(has_marks, work.values | {"start": ids.start, "stop": ids.stop}).fetchone():
            found.append(work)
    return found


def done_ranges(store: Store, job: Job, kept: Kept) -> list[range]:
    """Returns the ids that need the job no more, in the order of their starts. They may overlap."""
    works = [one for one in marked_work(store, job.clues) if one.does_for(job.move, kept)]
    ranges = (one for work in works for one in _overlapping(store, work, ids_of_size(job.clues)))
    return sorted(ranges, key=lambda ids: ids.start)


def stored_count(store: Store, job: Job, kept: Kept) -> int | None:
    """Returns how many ids `done_ranges` would give, or None if that count is not stored."""
    query = "SELECT puzzles FROM done_totals WHERE move = ? AND clues = ? AND min_clues = ?"
    row = store.sql(query, (*job, kept.code)).fetchone()
    return int(row[0]) if row else None


def has_wrong_count(store: Store) -> bool:
    return any(
        count != _count(done_ranges(store, Job(move, clues), Kept.of_code(code)))
        for move, clues, code, count in store.sql("SELECT * FROM done_totals").fetchall()
    )


def store_count(store: Store, job: Job, kept: Kept) -> None:
    """Stores that count if it is missing, in place of any for other finds."""
    if stored_count(store, job, kept) is None:
        values = *job, kept.code, _count(done_ranges(store, job, kept))
        store.sql("INSERT OR REPLACE INTO done_totals VALUES (?, ?, ?, ?)", values)


# The functions below belong inside a transaction.


def forget_counts(store: Store) -> None:
    """Whoever changes `done` by any other way than `mark_done` must call this."""
    store.sql("DELETE FROM done_totals")


def mark_done(store: Store, work: Work, ids: Indices) -> None:
    """Marks ascending `ids` of one size. Ranges that touch or overlap are joined into one row."""
    if len(ids):
        _add_to_counts(store, work, ids)
    last_before = f"SELECT start, stop {_SAME_WORK} AND start <= :stop ORDER BY start DESC LIMIT 1"
    sql, values = store.sql, work.values
    for run in consecutive_runs(ids):
        start, stop = run.start, run.stop
        while (row := sql(last_before, values | {"stop": stop}).fetchone()) and row[1] >= start:
            sql(f"DELETE {_SAME_WORK} AND start = :start", values | {"start": row[0]})
            start, stop = min(start, row[0]), max(stop, row[1])
        sql("INSERT INTO done VALUES (?, ?, ?, ?)", (work.move, work.kept.code, start, stop))


def _add_to_counts(store: Store, new: Work, ids: Indices) -> None:
    clues = int(ids[0]) // IDS_PER_SIZE
    rows = store.sql("SELECT move, min_clues FROM done_totals WHERE clues = ?", (clues,))
    counted = [(move, Kept.of_code(code)) for move, code in rows]
    helped = [one for one in counted if new.does_for(*one)]
    earlier = {
        work: _have_had(store, work, ids)
        for work in (marked_work(store, clues) if helped else ())
        if any(work.does_for(*one) for one in helped)
    }
    for move, kept in helped:
        had = [mask for work, mask in earlier.items() if work.does_for(move, kept)]
        gain = len(ids) - int(np.count_nonzero(np.any(had, axis=0)))
        query = "UPDATE done_totals SET puzzles = puzzles + ? WHERE move = ? AND clues = ?"
        store.sql(query, (gain, move, clues))


def _have_had(store: Store, work: Work, ids: Indices) -> NDArray[np.bool_]:
    had = np.zeros(len(ids), np.bool_)
    for run in consecutive_runs(ids):
        for marked in _overlapping(store, work, run):
            had[slice(*np.searchsorted(ids, [marked.start, marked.stop]))] = True
    return had


def _overlapping(store: Store, work: Work, ids: range) -> Iterator[range]:
    """The ranges of one kind of work are disjoint, so only one can reach in from before `ids`."""
    before = f"SELECT max(start) {_SAME_WORK} AND start <= :start"
    query = f"""SELECT start, stop {_SAME_WORK}
        AND start >= coalesce(({before}), :start) AND start < :stop AND stop > :start"""
    with as_damage(_UNREADABLE):
        for row in store.sql(query, work.values | {"start": ids.start, "stop": ids.stop}):
            yield range(*row)


def _count(ranges: Collection[range]) -> int:
    """Counts the distinct ids of ranges that are in the order of their starts."""
    count = end = 0
    for ids in ranges:
        count += max(ids.stop - max(ids.start, end), 0)
        end = max(end, ids.stop)
    return count
