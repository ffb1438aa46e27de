"""The frontier: for each job, the stored puzzles that it has yet to run on, the best first.

What waits is never stored. The table `done` holds the ranges of ids that have had each move, and
the frontier is all the rest. So a batch that was handed out and lost simply waits again when the
campaign is next opened.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from cluehunt.campaign.schema import ALL_SIZES, IDS_PER_SIZE, consecutive_runs, ids_of_size
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Job, covers

Rank: TypeAlias = tuple[float, ...]  # The puzzle with the lowest rank goes first.
# In the table `done`, this stands before a move that someone else is said to have run.
TRUSTED = "trusted "
# The column `min_clues` of that table says which finds the work kept. It is the least score, unless
# a hard hunt kept only some sizes. Then this unit is added for each size that was left out below
# them, and 100 units for each size that was left out above them.
_PER_SIZE_LEFT_OUT = 10**9


def mark_done(store: Store, move: str, kept: int, ids: Indices) -> None:
    """Marks ascending `ids` as done. Ranges that touch or overlap are joined into one row."""
    sql, work = store.sql, (move, kept)
    same_work = "FROM done WHERE move = ? AND min_clues = ?"
    last_before = f"SELECT start, stop {same_work} AND start <= ? ORDER BY start DESC LIMIT 1"
    for run in consecutive_runs(ids):
        start, stop = run.start, run.stop
        while (row := sql(last_before, (*work, stop)).fetchone()) and row[1] >= start:
            sql(f"DELETE {same_work} AND start = ?", (*work, row[0]))
            start, stop = min(start, row[0]), max(stop, row[1])
        sql(
            "INSERT INTO done (move, min_clues, start, stop) VALUES (?, ?, ?, ?)",
            (*work, start, stop),
        )


class _Backlog:
    """The ids of one size that have not had one move, as ascending ranges."""

    def __init__(self, clues: int, done: list[range]) -> None:
        self.ranges: list[range] = []
        self._left_out: list[range] = []  # These are ascending too.
        self._end = ids_of_size(clues).start  # The ids from here on have not been seen yet.
        for ids in done:
            self.leave_out(ids)

    def leave_out(self, ids: range) -> None:
        """Adds the unseen ids that come before `ids`, and skips `ids` themselves."""
        self.extend_to(ids.start)
        if ids.stop > self._end:
            self._left_out.append(range(self._end, ids.stop))
            self._end = ids.stop

    def has_left_out(self, id_: int) -> bool:
        at = bisect_right(self._left_out, id_, key=lambda ids: ids.stop)
        return at < len(self._left_out) and id_ in self._left_out[at]

    def extend_to(self, stop: int) -> None:
        """Adds the ids before `stop` that have not been seen yet."""
        if stop > self._end:
            touches = self.ranges and self.ranges[-1].stop == self._end
            self.ranges.append(range(self.ranges.pop().start if touches else self._end, stop))
            self._end = stop


class Frontier(ABC):
    """Hands out each puzzle that waits for a job once. A subclass gives the order."""

    def __init__(self, store: Store, sizes: range = ALL_SIZES) -> None:
        """`sizes` are those that the hunt keeps, where that does not follow from the scores."""
        self._store = store
        self._sizes_left_out = sizes.start, ALL_SIZES.stop - sizes.stop  # Below them, and above.
        self._backlogs: dict[Job, _Backlog] = {}
        self._marked: dict[int, list[str]] | None = None

    @abstractmethod
    def take(self, job: Job, most: int) -> Indices:
        """Hands out the ids of up to `most` of the best puzzles, in ascending order.

        Some puzzle must be waiting for the job.
        """

    @abstractmethod
    def best(self, job: Job) -> Rank | None:
        """Returns the rank of the puzzle that the job would take next, or None if none waits."""

    @abstractmethod
    def rank_of(self, id_: int) -> Rank: ...

    def update(self, jobs: Iterable[Job], sizes: Mapping[int, Counts], least_score: int) -> None:
        """Takes in the puzzles that were stored since the last call, and any job that is new."""
        for job in jobs:
            # Within a hunt the least score can only rise, so what was done stays done.
            if job not in self._backlogs:
                self._backlogs[job] = _Backlog(job.clues, self.done(job, least_score))
            if counts := sizes.get(job.clues):
                self._backlogs[job].extend_to(ids_of_size(job.clues, counts.stored).stop)

    def waiting(self, job: Job) -> int:
        """Returns how many puzzles wait for the job and have not been handed out."""
        return sum(map(len, self._backlogs[job].ranges))

    def done(self, job: Job, least_score: int) -> list[range]:
        """Returns the ids that have had the job, or a move that covers it.

        Work counts only if it kept every find of `least_score` or more. The ranges are in the order
        of their starts, and may overlap.
        """
        ids, marked = ids_of_size(job.clues), self.marked_moves(job.clues)
        moves = [
            move for move in {job.move, *marked} if covers(move.removeprefix(TRUSTED), job.move)
        ]
        rows = self._store.sql(
            f"SELECT start, stop FROM done WHERE move IN ({', '.join('?' * len(moves))})"
            f" AND min_clues % {_PER_SIZE_LEFT_OUT} <= ?"
            f" AND min_clues / {_PER_SIZE_LEFT_OUT} % 100 <= ?"
            f" AND min_clues / {_PER_SIZE_LEFT_OUT} / 100 <= ?"
            " AND start >= ? AND start < ? ORDER BY start",
            (*moves, least_score, *self._sizes_left_out, ids.start, ids.stop),
        )
        return [range(*row) for row in rows]

    def marked_moves(self, clues: int) -> list[str]:
        """Returns the moves that had marks on that size at the first call of this method."""
        if self._marked is None:
            self._marked = defaultdict(list)
            for size, move in self._store.sql(
                f"SELECT DISTINCT start / {IDS_PER_SIZE}, move FROM done"
            ):
                self._marked[size].append(move)
        return self._marked[clues]

    def finish(self, job: Job, ids: Indices, least_score: int) -> None:
        """Marks ascending ids as done. This belongs in the transaction that stores their finds."""
        below, above = self._sizes_left_out
        kept = least_score + _PER_SIZE_LEFT_OUT * (below + 100 * above)
        mark_done(self._store, job.move, kept, ids)

    def pass_over(self, job: Job, ids: range, least_score: int) -> None:
        """Marks puzzles that were stored just now as done, so that they never join the queue."""
        if backlog := self._backlogs.get(job):
            backlog.leave_out(ids)
        self.finish(job, np.array(ids), least_score)

    def admit(self, id_: int) -> None:  # noqa: B027
        """Takes in a puzzle that has just been given its score, after it was stored without one."""


class NewestFirst(Frontier):
    """The latest finds go first, which keeps a hunt in a region for as long as it yields."""

    def best(self, job: Job) -> Rank | None:
        return (0,) if self._backlogs[job].ranges else None

    def rank_of(self, id_: int) -> Rank:
        return (0,)

    def take(self, job: Job, most: int) -> Indices:
        ranges, taken = self._backlogs[job].ranges, list[int]()
        while ranges and len(taken) < most:
            newest = ranges.pop()
            if rest := newest[: len(taken) - most]:
                ranges.append(rest)
            taken += newest[len(rest) :]
        return np.sort(taken)
