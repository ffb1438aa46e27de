"""One walk's puzzles in memory: the parent of each, and which of them wait for their step.

Nodes are numbered in the order in which they came.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Indices
from cluehunt.hunt.strategies.walk.journal import NO_PARENT, NODE, Nodes

# Takes the merits and the births of some nodes, and returns their present ranks.
Ranking: TypeAlias = Callable[[NDArray[np.float32], NDArray[np.int64]], NDArray[np.floating]]


class WalkTree:
    """A walk's nodes, and its frontier, which hands out those of the highest rank first."""

    def __init__(self, nodes: Nodes, stepped: Indices) -> None:
        self._room: Nodes = nodes.copy()
        self._size = len(nodes)
        self._stepped = [stepped]
        self._waiting = np.delete(np.arange(len(nodes)), stepped)
        # Every batch ranks all that wait, which is much quicker with their fields side by side.
        self._merits, self._births = nodes["merit"][self._waiting], nodes["born"][self._waiting]

    @property
    def nodes(self) -> Nodes:
        return self._room[: self._size]

    @property
    def stepped(self) -> Indices:
        return np.concatenate(self._stepped)

    @property
    def has_waiting(self) -> bool:
        """Whether some node has not been handed out."""
        return len(self._waiting) > 0

    def add(self, nodes: Nodes) -> Indices:
        """Adds waiting nodes, and returns their numbers."""
        start, self._size = self._size, self._size + len(nodes)
        if self._size > len(self._room):
            self._room = np.concatenate([self._room[:start], np.empty(self._size, NODE)])
        self._room[start : self._size] = nodes
        numbers = np.arange(start, self._size)
        self._waiting = np.concatenate([self._waiting, numbers])
        self._merits = np.concatenate([self._merits, nodes["merit"]])
        self._births = np.concatenate([self._births, nodes["born"]])
        return numbers

    def take(self, most: int, ranks: Ranking) -> Indices:
        """Hands out the best waiting nodes, in no order. At least one must be waiting."""
        most = min(most, len(self._waiting))
        best = np.argpartition(ranks(self._merits, self._births), -most)[-most:]
        taken: Indices = self._waiting[best]
        self._waiting = np.delete(self._waiting, best)
        self._merits, self._births = np.delete(self._merits, best), np.delete(self._births, best)
        return taken

    def finish(self, numbers: Indices) -> None:
        self._stepped.append(numbers)

    def make_root(self, number: int) -> None:
        """Forgets a node's parent, so that pruning can drop the ancestors."""
        self._room["parent"][number] = NO_PARENT

    def lineage(self, number: int) -> Iterator[int]:
        """Yields the node, its parent, and so on up to a root."""
        while number != NO_PARENT:
            yield number
            number = int(self._room["parent"][number])

    def pruned(self, most: int, ranks: Ranking) -> "WalkTree":
        """Returns a tree of the best waiting nodes and their ancestors.

        It has at most `most` nodes, unless the lineage of the very best is longer than that. No
        node may be in flight.
        """
        best = self._waiting[np.argsort(-ranks(self._merits, self._births))[: most // 2 + 1]]
        while len(kept := self._with_ancestors(best)) > most and len(best) > 1:
            best = best[: len(best) // 2]
        nodes = self._room[kept]
        has_parent = nodes["parent"] != NO_PARENT
        nodes["parent"][has_parent] = np.searchsorted(kept, nodes["parent"][has_parent])
        return WalkTree(nodes, np.flatnonzero(~np.isin(kept, best)))

    def _with_ancestors(self, numbers: Indices) -> Indices:
        is_kept = np.zeros(self._size, np.bool_)
        while len(numbers):
            is_kept[numbers] = True
            parents = np.unique(self._room["parent"][numbers]).astype(np.intp)
            numbers = parents[(parents != NO_PARENT) & ~is_kept[parents]]
        return np.flatnonzero(is_kept)
