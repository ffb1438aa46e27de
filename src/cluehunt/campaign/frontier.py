"""The frontier: for each job, the stored puzzles that it has yet to run on, the best first.

The queues are never stored. The table `done` holds the ranges of ids that have had each move, and
every other stored puzzle is waiting. So a batch that was handed out and lost simply waits again
when the campaign is next opened.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from cluehunt.campaign import marks
from cluehunt.campaign.schema import ALL_SIZES, ids_of_size
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Job

Rank: TypeAlias = tuple[float, ...]  # The puzzle with the lowest rank goes first.


class _Backlog:
    """The ids of one size that have not had one move, as ascending ranges."""

    def __init__(self, clues: int, done: list[range]) -> None:
        self.ranges: list[range] = []
        self._left_out: list[range] = []  # The ids that were skipped, also in ascending order.
        # The first id that has not been queued or skipped yet.
        self._end = ids_of_size(clues).start
        for ids in done:
            self.leave_out(ids)

    def leave_out(self, ids: range) -> None:
        """Skips `ids`, after queueing any earlier ids that have not been queued or skipped yet."""
        self.extend_to(ids.start)
        if ids.stop > self._end:
            self._left_out.append(range(self._end, ids.stop))
            self._end = ids.stop

    def has_left_out(self, id_: int) -> bool:
        at = bisect_right(self._left_out, id_, key=lambda ids: ids.stop)
        return at < len(self._left_out) and id_ in self._left_out[at]

    def extend_to(self, stop: int) -> None:
        """Queues the ids before `stop` that have not been queued or skipped yet."""
        if stop > self._end:
            touches = self.ranges and self.ranges[-1].stop == self._end
            self.ranges.append(range(self.ranges.pop().start if touches else self._end, stop))
            self._end = stop


class Frontier(ABC):
    """Hands out each waiting puzzle once for each job. A subclass decides the order."""

    def __init__(self, store: Store, sizes: range = ALL_SIZES) -> None:
        """Makes an empty frontier, which `update` fills.

        `sizes` are the numbers of clues that a hard hunt keeps. A high or low hunt leaves the
        default, because its least score already says which sizes it keeps.
        """
        self._store = store
        # The numbers of sizes below `sizes` and above them, as `marks.Kept` holds them.
        self._sizes_left_out = sizes.start, ALL_SIZES.stop - sizes.stop
        self._backlogs: dict[Job, _Backlog] = {}
        # Set this to only count the waiting puzzles, which is quicker. Then `update` and `waiting`
        # are the only methods that may be used.
        self.only_counts = False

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
        """Queues the puzzles stored since the last call, and starts a queue for each new job.

        `sizes` has the store's current counts, and `least_score` is the least that the hunt keeps.
        """
        for job in jobs:
            # Within a hunt the least score can only rise, so what was done stays done.
            if job not in self._backlogs:
                self._backlogs[job] = self._new_backlog(job, least_score)
            if counts := sizes.get(job.clues):
                self._backlogs[job].extend_to(ids_of_size(job.clues, counts.stored).stop)

    def waiting(self, job: Job) -> int:
        """Returns how many puzzles wait for the job and have not been handed out."""
        return sum(map(len, self._backlogs[job].ranges))

    def done(self, job: Job, least_score: int) -> list[range]:
        """Returns the ranges of ids that have had `job`, or a move that covers it.

        Work counts only if it kept every find of `least_score` or more. The ranges are sorted by
        their starts, and may overlap.
        """
        return marks.done_ranges(self._store, job, self._kept(least_score))

    def finish(self, job: Job, ids: Indices, least_score: int) -> None:
        """Marks the ascending `ids` as done, in the transaction that stores their finds."""
        marks.mark_done(self._store, marks.Work(job.move, self._kept(least_score)), ids)

    def pass_over(self, job: Job, ids: range, least_score: int) -> None:
        """Marks puzzles that were stored just now as done, so that they never join the queue."""
        if backlog := self._backlogs.get(job):
            backlog.leave_out(ids)
        self.finish(job, np.array(ids), least_score)

    def admit(self, id_: int) -> None:  # noqa: B027
        """Notes that the puzzle `id_`, which was stored without a score, has now been rated.

        This does nothing by default. `RankedFrontier` queues the puzzle.
        """

    def _kept(self, least_score: int) -> marks.Kept:
        return marks.Kept(least_score, *self._sizes_left_out)

    def _new_backlog(self, job: Job, least_score: int) -> _Backlog:
        kept = self._kept(least_score)
        if self.only_counts and (done := marks.cached_count(self._store, job, kept)):
            # Only the number of finished puzzles matters here, so pretend that they are the first.
            return _Backlog(job.clues, [ids_of_size(job.clues, done)])
        return _Backlog(job.clues, self.done(job, least_score))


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
