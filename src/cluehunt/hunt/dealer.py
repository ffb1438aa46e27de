"""Chooses the puzzles of each batch, from those that the frontier has waiting.

The frontier knows what had been done when the run began. The dealer also passes over what a wider
move has taken since, what others have searched, and what lies in another shard. And it deals the
puzzles of the user's focus, and their descendants, before any others.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign import trust
from cluehunt.campaign.frontier import Rank, covers
from cluehunt.campaign.lineages import descendants, nearest_stored_ancestor
from cluehunt.campaign.schema import IDS_PER_SIZE
from cluehunt.campaign.store import Added
from cluehunt.core.batch import Indices, pack
from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import WALK, Step, move_named

_NONE: Indices = np.empty(0, np.intp)
_MOST_DRAWN = 4096
FOCUSED: Rank = (-1,)  # It comes before every rank of a frontier.


class _IdSet:
    """Ids of one size, at a byte each."""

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


class Dealer:
    """Hands out each puzzle once for each step. `focus` has the ids of stored puzzles."""

    def __init__(self, queues: Queues, focus: Iterable[int] = ()) -> None:
        self._queues = queues
        self._store = queues.book.store
        self._had: dict[Step, _IdSet] = defaultdict(_IdSet)  # In this run.
        self._drawn: dict[Step, Indices] = {}  # From the frontier, and yet to be dealt.
        self._has_searched = trust.has_searched(self._store)
        self._focus = set(descendants(self._store, focus))
        self._focus_queues: dict[Step, list[tuple[Rank, int]]] = {}

    def best(self, step: Step) -> Rank | None:
        """The rank of the next puzzle for the step, if any may be left."""
        if self._focus and self._focus_queue(step):
            return FOCUSED
        if len(drawn := self._drawn.get(step, _NONE)):
            return self._queues.frontier.rank_of(int(drawn[-1]))
        return self._queues.frontier.best(step)

    def take(self, step: Step, most: int) -> Indices:
        """Ascending ids. There are none if all that was left is to be passed over."""
        if self.best(step) == FOCUSED:
            queue = self._focus_queue(step)
            ids = np.unique([heapq.heappop(queue)[1] for _ in range(min(most, len(queue)))])
            ids = self._wanted(step, ids)
        else:
            ids = self._from_frontier(step, most)
        self._had[step].add(ids)
        return ids

    def note(self, step: Step, added: list[Added]) -> None:
        """Take in finds that have just been stored."""
        if added and self._has_searched:
            with self._store.transaction():
                for searched, ids in trust.trust(self._store, (one.key for one in added)).items():
                    self._had[searched].add(ids)
        for find in added if self._focus else ():
            if nearest_stored_ancestor(self._store, find.id) in self._focus:
                self._focus.add(find.id)
                for other in self._focus_queues:
                    # A walk goes on from its own finds.
                    if not other.move == step.move == WALK.move:
                        self._queue_up(other, [find.id])

    def _from_frontier(self, step: Step, most: int) -> Indices:
        frontier, shard = self._queues.frontier, self._queues.plan.shard
        ids, count = self._wanted(step, self._drawn.pop(step, _NONE)), most
        while not len(ids) and frontier.best(step):
            ids = self._wanted(step, frontier.take(step, count * (shard.shares if shard else 1)))
            count = min(2 * count, _MOST_DRAWN)
        self._drawn[step] = ids[:-most]
        return ids[-most:]

    def _wanted(self, step: Step, ids: Indices) -> Indices:
        for other, had in self._had.items():
            if other.clues == step.clues and covers(other.move, step.move):
                ids = ids[~had.has(ids)]
        if not (shard := self._queues.plan.shard) or not len(ids):
            return ids
        # Two campaigns may have different first members of one family, but agree on its key.
        if move_named(step.move).works_on_expansions:
            keys = [self._queues.book.family_of(id_)[1] for id_ in ids.tolist()]
        else:
            keys = pack(self._store.puzzles(ids)).tolist()
        return ids[list(map(shard.has, keys))]

    def _focus_queue(self, step: Step) -> list[tuple[Rank, int]]:
        if step not in self._focus_queues:
            self._focus_queues[step] = []
            for done in self._queues.frontier.done(step, self._queues.least_score):
                self._had[step].add(np.arange(done.start, done.stop))
            self._queue_up(step, self._focus)
        return self._focus_queues[step]

    def _queue_up(self, step: Step, ids: Iterable[int]) -> None:
        if move_named(step.move).works_on_expansions:
            ids = (self._queues.book.family_of(id_)[0] for id_ in ids)
        own = np.array([id_ for id_ in ids if id_ // IDS_PER_SIZE == step.clues], np.intp)
        for id_ in own[~self._had[step].has(own)].tolist():
            heapq.heappush(
                self._focus_queues[step], ((*self._queues.frontier.rank_of(id_), -id_), id_)
            )
