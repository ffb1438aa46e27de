"""The marks of work done, which say which puzzles have had which moves.

A row of the table `done` says that the puzzles with ids from `start` to just before `stop` have had
`move`. A hunt drops the finds that are not good enough, so the column `min_clues` records which
finds that work kept. A later hunt that wants more finds must run the move again.

`min_clues` holds the least score that was kept: a number of clues in a high campaign, a number of
blanks in a low one, and a hardness in a hard one. If a hard hunt kept only the sizes from A to B,
then 10**9 * (A + 100 * (81 - B)) is added to it. For example, a hardness of at least 207 with 20 to
22 clues is stored as 5,920,000,000,207. `Kept` encodes and decodes these values.

The table `done_totals` is a cache of `done`. A hard hunt takes its puzzles by rank and not by id,
so in a day it leaves millions of short ranges in `done`, too many for a status to read. Such a hunt
therefore stores one row for each of its jobs, which is a `move` on the puzzles with `clues` clues.
The column `puzzles` counts the puzzles that no longer need that move, in a hunt that keeps the
finds that `min_clues` describes. Each new mark brings these counts up to date. A count may be
deleted at any time, because code that does not find it reads the ranges instead.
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

# In the table `done`, this prefix marks a move that someone else is said to have run.
TRUSTED = "trusted "
_PER_SIZE_LEFT_OUT = 10**9
_SAME_WORK = "FROM done WHERE move = :move AND min_clues = :kept"
_UNREADABLE = "its table done holds an impossible value"


class Kept(NamedTuple):
    """Which finds a hunt kept when it ran a move. This is the column `min_clues`, decoded.

    Only a hard hunt limits the sizes as well as the score. If it keeps the sizes from A to B, then
    `sizes_below` is A and `sizes_above` is 81 - B: the numbers of sizes left out at each end. So in
    all three fields, a smaller value means that more finds were kept.
    """

    least_score: int
    sizes_below: int = 0
    sizes_above: int = 0

    @classmethod
    def of_code(cls, code: int) -> Self:
        sizes, least_score = divmod(code, _PER_SIZE_LEFT_OUT)
        return cls(least_score, sizes % 100, sizes // 100)

    @property
    def code(self) -> int:
        """Returns the value for the column `min_clues`."""
        return self.least_score + _PER_SIZE_LEFT_OUT * (self.sizes_below + 100 * self.sizes_above)


class Work(NamedTuple):
    """A kind of mark in the table `done`: the move that was run, and which finds were kept."""

    move: str
    kept: Kept

    def does_for(self, move: str, kept: Kept) -> bool:
        """Returns whether this work makes `move` needless, for a hunt that keeps `kept`.

        It does if its own move covers `move`, and it kept at least those finds.
        """
        kept_as_much = all(own <= asked for own, asked in zip(self.kept, kept, strict=True))
        return kept_as_much and covers(self.move.removeprefix(TRUSTED), move)

    @property
    def values(self) -> dict[str, object]:
        """Returns the SQL parameters for `_SAME_WORK`."""
        return {"move": self.move, "kept": self.kept.code}


def marked_work(store: Store, clues: int) -> list[Work]:
    """Returns each kind of work that has marks on puzzles with `clues` clues.

    It seeks from one kind to the next in the primary key of `done`, and does not read every row.
    """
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
    """Returns the ranges of ids that no longer need `job`, in a hunt that keeps the finds `kept`.

    The ranges are sorted by their starts, and may overlap.
    """
    works = [one for one in marked_work(store, job.clues) if one.does_for(job.move, kept)]
    ranges = (one for work in works for one in _overlapping(store, work, ids_of_size(job.clues)))
    return sorted(ranges, key=lambda ids: ids.start)


def cached_count(store: Store, job: Job, kept: Kept) -> int | None:
    """Returns the cached number of distinct ids in `done_ranges`, or None if it is not cached."""
    query = "SELECT puzzles FROM done_totals WHERE move = ? AND clues = ? AND min_clues = ?"
    row = store.sql(query, (*job, kept.code)).fetchone()
    return int(row[0]) if row else None


def has_wrong_count(store: Store) -> bool:
    """Returns whether any count in `done_totals` disagrees with the ranges in `done`."""
    return any(
        count != _count(done_ranges(store, Job(move, clues), Kept.of_code(code)))
        for move, clues, code, count in store.sql("SELECT * FROM done_totals").fetchall()
    )


def cache_count(store: Store, job: Job, kept: Kept) -> None:
    """Counts the ids in `done_ranges` and caches the result, unless it is cached already.

    A job has only one row in `done_totals`, so this replaces any count for another `kept`.
    """
    if cached_count(store, job, kept) is None:
        values = *job, kept.code, _count(done_ranges(store, job, kept))
        store.sql("INSERT OR REPLACE INTO done_totals VALUES (?, ?, ?, ?)", values)


# The functions below belong inside a transaction.


def forget_counts(store: Store) -> None:
    """Empties `done_totals`. Code that changes `done` without `mark_done` must call this."""
    store.sql("DELETE FROM done_totals")


def mark_done(store: Store, work: Work, ids: Indices) -> None:
    """Records that the puzzles `ids`, which are ascending and of one size, have had `work`.

    Ranges that touch or overlap are joined into one row.
    """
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
    """Updates `done_totals` for the work `new` on `ids`. Call this before the marks are written.

    Each count whose job `new` covers gains the ids that no earlier work had covered for that job.
    """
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
    """Returns a mask that says which of the ascending `ids` are marked with `work`."""
    had = np.zeros(len(ids), np.bool_)
    for run in consecutive_runs(ids):
        for marked in _overlapping(store, work, run):
            had[slice(*np.searchsorted(ids, [marked.start, marked.stop]))] = True
    return had


def _overlapping(store: Store, work: Work, ids: range) -> Iterator[range]:
    """Yields the ranges that are marked with `work` and overlap `ids`.

    The ranges of one kind of work are disjoint, so at most one of these starts before `ids`.
    """
    before = f"SELECT max(start) {_SAME_WORK} AND start <= :start"
    query = f"""SELECT start, stop {_SAME_WORK}
        AND start >= coalesce(({before}), :start) AND start < :stop AND stop > :start"""
    with as_damage(_UNREADABLE):
        for row in store.sql(query, work.values | {"start": ids.start, "stop": ids.stop}):
            yield range(*row)


def _count(ranges: Collection[range]) -> int:
    """Returns the number of distinct ids in `ranges`, which must be sorted by their starts."""
    count = end = 0
    for ids in ranges:
        count += max(ids.stop - max(ids.start, end), 0)
        end = max(end, ids.stop)
    return count
