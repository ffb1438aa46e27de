"""Picks the source puzzles of each batch, from those that wait in the frontier.

The frontier knows what had been done when the run began. The picker also skips the puzzles that a
wider move has taken since then, that other people have searched, or that lie in another shard. It
hands out the puzzles of the user's focus, and their descendants, before any others.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign import trust
from cluehunt.campaign.frontier import Rank
from cluehunt.campaign.lineages import descendants, nearest_ancestors
from cluehunt.campaign.schema import IDS_PER_SIZE, consecutive_runs
from cluehunt.campaign.store import Row
from cluehunt.core.batch import Indices, pack
from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import Job, covers, works_on_expansions

_NONE: Indices = np.empty(0, np.intp)
# While every puzzle drawn from the frontier has to be skipped, the next draw doubles, up to this
# many puzzles for each shard.
_MOST_DRAWN = 4096
FOCUSED: Rank = (-1,)  # The rank of a puzzle in the focus. It sorts before every other rank.


class _IdSet:
    """A set of ids of puzzles that all have one size. It takes a byte for each stored puzzle."""

    def __init__(self) -> None:
        self._flags = np.zeros(0, np.bool_)

    def add(self, ids: Indices) -> None:
        serials = ids % IDS_PER_SIZE
        if (needed := serials.max(initial=-1) + 1) > len(self._flags):
            self._flags = np.pad(self._flags, (0, needed * 5 // 4 - len(self._flags)))
        self._flags[serials] = True

    def has(self, ids: Indices) -> NDArray[np.bool_]:
        serials, found = ids % IDS_PER_SIZE, np.zeros(len(ids), np.bool_)
        inside = serials < len(self._flags)
        found[inside] = self._flags[serials[inside]]
        return found


class SourcePicker:
    """Hands out each puzzle once for each job.

    `focus` has the ids of the stored puzzles and multis that the user wants searched first.
    """

    def __init__(self, queues: Queues, focus: Iterable[int] = ()) -> None:
        self._queues, self._store, self._frontier = queues, queues.store, queues.frontier
        # The ids that each job must not be given again in this run.
        self._taken: dict[Job, _IdSet] = defaultdict(_IdSet)
        self._drawn: dict[Job, Indices] = {}  # Taken from the frontier, but not yet handed out.
        self._has_claims = trust.has_claims(self._store)
        self._focus = set(descendants(self._store, focus))
        self._focus_queues: dict[Job, list[tuple[Rank, int]]] = {}

    def has_focus(self, jobs: Iterable[Job]) -> bool:
        """Returns whether a puzzle of the focus waits for any of the `jobs`."""
        return bool(self._focus) and any(map(self._focus_queue, jobs))

    def is_any_in_focus(self, ids: Iterable[int]) -> bool:
        return not self._focus.isdisjoint(ids)

    def best(self, job: Job) -> Rank | None:
        """Returns the rank of the job's next puzzle, or None if none is left."""
        if self.has_focus([job]):
            return FOCUSED
        if len(drawn := self._drawn.get(job, _NONE)):
            return self._frontier.rank_of(int(drawn[-1]))
        return self._frontier.best(job)

    def take(self, job: Job, most: int) -> Indices:
        """Hands out the ids of up to `most` puzzles for `job`, in ascending order.

        The array is empty if all the puzzles that it drew had to be skipped.
        """
        if self.has_focus([job]):
            queue = self._focus_queue(job)
            ids = np.unique([heapq.heappop(queue)[1] for _ in range(min(most, len(queue)))])
            ids = self._wanted(job, ids)
        else:
            ids = self._from_frontier(job, most)
        self._taken[job].add(ids)
        return ids

    def pass_over(self, move: str, finds: list[Row]) -> None:
        """Keeps new finds out of the queues of `move`. Call it in the commit that stores them."""
        for ids in consecutive_runs(np.sort([row.id for row in finds])):
            job = Job(move, ids.start // IDS_PER_SIZE)
            self._frontier.pass_over(job, ids, self._queues.least_score)
            self._taken[job].add(np.array(ids))

    def on_commit(self, finds: list[Row]) -> None:
        """Takes note of finds that have just been stored.

        It marks the moves that a searched list claims for them as done, and adds the descendants of
        the focus to the focus.
        """
        if finds and self._has_claims:
            with self._store.transaction():
                for job, ids in trust.mark(self._store, (row.key for row in finds)).items():
                    self._taken[job].add(ids)
        for row in finds if self._focus else ():
            if not self._focus.isdisjoint(nearest_ancestors(self._store, row)):
                self._focus.add(row.id)
                for job in self._focus_queues:
                    self._queue_up(job, [row.id])

    def _from_frontier(self, job: Job, most: int) -> Indices:
        shard = self._queues.plan.shard
        ids, count = self._wanted(job, self._drawn.pop(job, _NONE)), most
        while not len(ids) and self._frontier.best(job):
            drawn = self._frontier.take(job, count * (shard.shares if shard else 1))
            ids, count = self._wanted(job, drawn), min(2 * count, _MOST_DRAWN)
        self._drawn[job] = ids[:-most]
        return ids[-most:]

    def _wanted(self, job: Job, ids: Indices) -> Indices:
        """Returns the `ids` in this shard that neither this move nor a wider one has taken."""
        for other, taken in self._taken.items():
            if other.clues == job.clues and covers(other.move, job.move):
                ids = ids[~taken.has(ids)]
        if not (shard := self._queues.plan.shard) or not len(ids):
            return ids
        # A move on expansions is sharded by the family's key. Two campaigns agree on that key,
        # though they may have stored different members of the family first.
        if works_on_expansions(job.move):
            keys = [self._store.families.family_of(id_)[1] for id_ in ids.tolist()]
        else:
            keys = pack(self._store.puzzles(ids)).tolist()
        return ids[list(map(shard.has, keys))]

    def _focus_queue(self, job: Job) -> list[tuple[Rank, int]]:
        """Returns the heap of (rank, id) of the focus puzzles that wait for `job`."""
        if job not in self._focus_queues:
            self._focus_queues[job] = []
            for done in self._frontier.done(job, self._queues.least_score):
                self._taken[job].add(np.arange(done.start, done.stop))
            self._queue_up(job, self._focus)
        return self._focus_queues[job]

    def _queue_up(self, job: Job, ids: Iterable[int]) -> None:
        if works_on_expansions(job.move):
            ids = (self._store.families.family_of(id_)[0] for id_ in ids)
        own = np.array([id_ for id_ in ids if id_ // IDS_PER_SIZE == job.clues], np.intp)
        for id_ in own[~self._taken[job].has(own)].tolist():
            heapq.heappush(self._focus_queues[job], ((*self._frontier.rank_of(id_), -id_), id_))
