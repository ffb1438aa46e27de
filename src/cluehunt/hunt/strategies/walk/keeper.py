"""Loads the walks and their filter when a run begins, and saves each walk from time to time.

The filter is the in-memory set of the fingerprints of all the puzzles that walks have stepped on.

Finds are committed at once, but a walk's own state is saved only every half minute and when the run
ends, since losing it only repeats some steps. A walk's fingerprints are saved in the same
transaction as its tree. If they were saved first, a walk that resumed after a kill would take its
lost steps as done, and would never queue their results again.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np

from cluehunt.compute.shared_filter import Fingerprints
from cluehunt.hunt.intervals import GrowingInterval
from cluehunt.hunt.strategies.walk.journal import RESERVE, UNDER_WAY, WalkJournal, WalkState
from cluehunt.hunt.strategies.walk.limits import RESERVE_NODES, WalkLimits
from cluehunt.hunt.strategies.walk.walk import Walk
from cluehunt.hunt.strategy import HuntContext
from cluehunt.moves.walk import Tree, fingerprints_of

# The time between two saves of a walk starts short, and grows as a run goes on.
_LEAST_SAVE_SECONDS, _MOST_SAVE_SECONDS = 2, 30


class WalkKeeper:
    """Keeps the stored `journal` and the filter `stepped_on` up to date with one run's walks.

    It also manages the reserve, which holds the walks that were given up and may be revived.
    """

    def __init__(self, context: HuntContext, journal: WalkJournal, limits: WalkLimits) -> None:
        self._store, self._journal, self._limits = context.queues.store, journal, limits
        self.stepped_on = context.executor.new_filter(limits.filter_bytes)
        self._save_interval = GrowingInterval(_MOST_SAVE_SECONDS)
        self._reserve = journal.states(RESERVE)
        self._ids = count(max([0, *journal.states(), *self._reserve]) + 1)

    def load(self, most_nodes: Callable[[int], int]) -> list[Walk]:
        """Fills the filter, and returns the walks that are under way.

        Each walk's tree is pruned to `most_nodes(n)` nodes, where n is the number of those walks.
        """
        states, walks = self._journal.states(), []
        with self._store.transaction():
            self._journal.forget_all_but(self._limits.fingerprints)
            self._trim_reserve()
        self._fill_filter()
        for id_, state in states.items():
            tree = self._journal.tree(id_)
            # A campaign that was migrated from an older schema has no stored fingerprints for the
            # tree's stepped nodes, so they are worked out here.
            fingerprints = fingerprints_of(tree.nodes[tree.stepped])
            tree = tree.pruned(most_nodes(len(states)))
            walks.append(Walk(id_, replace(state, waiting=tree.waiting), tree))
            self.note(walks[-1], fingerprints)
        return walks

    def begin(self, state: WalkState, tree: Tree) -> Walk:
        """Stores a new walk. This belongs inside a transaction."""
        self._journal.save(id_ := next(self._ids), state, tree)
        return Walk(id_, state, tree)

    def split(self, walk: Walk) -> Walk:
        """Returns a new walk that has half of the waiting puzzles of `walk`, and saves both."""
        other = walk.split_off(next(self._ids))
        with self._store.transaction():
            self._write(walk)
            self._write(other)
        return other

    def note(self, walk: Walk, fingerprints: Fingerprints) -> None:
        """Adds the `fingerprints` of new steps to the filter, and saves `walk` if that is due."""
        self.stepped_on.add(fingerprints)
        walk.unsaved.append(fingerprints)
        if time.monotonic() - walk.saved_at >= self._save_interval.seconds(_LEAST_SAVE_SECONDS):
            self.save([walk])

    def save(self, walks: Iterable[Walk]) -> None:
        """Saves those of the `walks` that have moved on since they were last saved."""
        for walk in walks:
            if walk.unsaved:
                with self._store.transaction():
                    self._write(walk)

    def end(self, walk: Walk) -> None:
        """Moves `walk` to the reserve with its best waiting puzzles, or drops it if none waits.

        If the reserve is then too large, its least promising walk is dropped.
        """
        walk.tree = walk.tree.pruned(RESERVE_NODES)
        walk.state = replace(walk.state, from_seeds=False, waiting=walk.tree.waiting)
        with self._store.transaction():
            self._write(walk, RESERVE)
            self._reserve[walk.id] = walk.state
            if not walk.tree.waiting:
                self._drop(walk.id)
            self._trim_reserve()

    def best_in_reserve(self) -> WalkState | None:
        return max(self._reserve.values(), key=_promise, default=None)

    def revive(self) -> Walk:
        """Takes the most promising walk out of the reserve, and returns it as an active walk."""
        id_ = max(self._reserve, key=lambda one: _promise(self._reserve[one]))
        walk = Walk(id_, self._reserve.pop(id_), self._journal.tree(id_))
        with self._store.transaction():
            self._write(walk)
        return walk

    def _fill_filter(self) -> None:
        """Adds the stored fingerprints to the filter, in long arrays.

        With two threads, the filter can sort one array while it inserts another.
        """
        with ThreadPoolExecutor(2) as pool:
            adding = deque[Future[None]]()
            for fingerprints in self._journal.remembered_in_arrays(self._limits.loaded_at_once):
                if len(adding) == 2:
                    adding.popleft().result()
                adding.append(pool.submit(self.stepped_on.add, fingerprints))
            for last in adding:
                last.result()

    def _trim_reserve(self) -> None:
        while len(self._reserve) > self._limits.walks_in_reserve:
            self._drop(min(self._reserve, key=lambda one: _promise(self._reserve[one])))

    def _drop(self, id_: int) -> None:
        self._journal.remove(id_)
        del self._reserve[id_]

    def _write(self, walk: Walk, group: str = UNDER_WAY) -> None:
        self._journal.save(walk.id, walk.state, walk.tree, group)
        self._journal.remember(np.concatenate([np.empty(0, np.uint64), *walk.unsaved]))
        self._journal.forget_all_but(self._limits.fingerprints)
        walk.unsaved, walk.saved_at = [], time.monotonic()


def _promise(state: WalkState) -> float:
    return state.promise
