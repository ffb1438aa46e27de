"""Loads the walks and their filter when a run begins, and saves each walk from time to time.

Finds commit at once, but a walk's own state is saved only every half minute, since losing it only
repeats some steps. Its fingerprints are saved in the same transaction as its tree. If they went
first, a walk that was killed would find its own way blocked when it resumed.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np

from cluehunt.compute.shared_filter import Fingerprints
from cluehunt.hunt.pace import Pace
from cluehunt.hunt.strategies.walk.journal import RESERVE, UNDER_WAY, WalkJournal, WalkState
from cluehunt.hunt.strategies.walk.limits import RESERVE_NODES, WalkLimits
from cluehunt.hunt.strategies.walk.walk import Walk
from cluehunt.hunt.strategy import HuntContext
from cluehunt.moves.walk import Tree, fingerprints_of

_LEAST_SAVE_SECONDS, _MOST_SAVE_SECONDS = 2, 30


class WalkKeeper:
    """Keeps the `journal` and the filter `stepped_on` in step with the walks of one run."""

    def __init__(self, context: HuntContext, journal: WalkJournal, limits: WalkLimits) -> None:
        self._store, self._journal, self._limits = context.queues.store, journal, limits
        self.stepped_on = context.executor.new_filter(limits.filter_bytes)
        self._pace = Pace(_MOST_SAVE_SECONDS)
        self._reserve = journal.states(RESERVE)
        self._ids = count(max([0, *journal.states(), *self._reserve]) + 1)

    def load(self, most_nodes: Callable[[int], int]) -> list[Walk]:
        """Fills the filter, and returns the walks that are under way.

        `most_nodes` gives the size to which each of that many walks is pruned.
        """
        states, walks = self._journal.states(), []
        with self._store.transaction():
            self._journal.forget_all_but(self._limits.fingerprints)
            self._trim_reserve()
        self._fill_filter()
        for id_, state in states.items():
            tree = self._journal.tree(id_)
            # In a campaign that was migrated, these have no stored fingerprints yet.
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
        """Shows a walk's latest steps to the others, and saves it if that is due."""
        self.stepped_on.add(fingerprints)
        walk.unsaved.append(fingerprints)
        if time.monotonic() - walk.saved_at >= self._pace.seconds(_LEAST_SAVE_SECONDS):
            self.save([walk])

    def save(self, walks: Iterable[Walk]) -> None:
        """Saves those of the `walks` that have moved on since they were last saved."""
        for walk in walks:
            if walk.unsaved:
                with self._store.transaction():
                    self._write(walk)

    def end(self, walk: Walk) -> None:
        """Puts the walk's best waiting puzzles into the reserve, which may drop its worst walk."""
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
        """Puts the most promising walk of the reserve under way again."""
        id_ = max(self._reserve, key=lambda one: _promise(self._reserve[one]))
        walk = Walk(id_, self._reserve.pop(id_), self._journal.tree(id_))
        with self._store.transaction():
            self._write(walk)
        return walk

    def _fill_filter(self) -> None:
        """Adds the stored fingerprints in long arrays. One is sorted while another goes in."""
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
