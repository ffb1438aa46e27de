"""Stores the multis that led a walk to its finds.

A walk's tree knows every node's parent. When a find is stored, its ancestors get rows, from the
nearest one that has a row already. So `trace` can show the whole way, and the many nodes that led
nowhere cost nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple

import numpy as np

from cluehunt.campaign.multis import Multi, add_multis, any_id_of, multi_ids
from cluehunt.campaign.store import Store
from cluehunt.moves.walk import NO_PARENT, Nodes, StretchResult, Tree


class _Node(NamedTuple):
    """The fields of one `NODE`, which are quicker to read here than in an array."""

    key: bytes
    clues: int
    solutions: int
    is_twin: int
    parent: int
    merit: float
    born: int


class Ancestors:
    """Stores the ancestors of one stretch's finds, inside the transaction that stores the finds."""

    def __init__(self, store: Store, move: str, result: StretchResult) -> None:
        self._store, self._move, self._result = store, move, result
        self._nodes = result.tree.nodes
        self._ids: dict[int, int] = {}  # For the number of each node that has a row, the row's id.

    def ids_of(self, numbers: list[int], new_finds: Mapping[bytes, int]) -> list[int]:
        """Returns the id of each node's row, and stores the nodes and ancestors that have none.

        `new_finds` has the ids that the stretch's new finds are about to get. One of them may be an
        ancestor of another.
        """
        lineages = self._with_ancestors(numbers)
        nodes = dict(zip(lineages, map(_Node._make, self._nodes[lineages].tolist()), strict=True))
        self._find_rows(nodes, new_finds)
        missing: dict[bytes, Multi] = {}
        new_ids: dict[bytes, int] = defaultdict(count(multi_ids(self._store).stop).__next__)
        for number in self._without_rows(numbers, nodes):
            node = nodes[number]
            # A walk from stored puzzles begins with rows, so only a random start lacks a parent.
            parent = self._ids.get(node.parent)
            missing.setdefault(node.key, Multi(node.key, node.clues, node.solutions, parent))
            self._ids[number] = new_ids[node.key]
        add_multis(self._store, list(missing.values()), self._move)
        return [self._ids[number] for number in numbers]

    def store_multis(self, multis: Nodes) -> None:
        """Stores some of the stretch's finds that have several solutions, with their ancestors."""
        for node in map(_Node._make, multis.tolist()):
            if any_id_of(self._store, node.key):
                continue
            multi = Multi(node.key, node.clues, node.solutions, *self.ids_of([node.parent], {}))
            if not any_id_of(self._store, node.key):  # It may be among its parent's ancestors.
                add_multis(self._store, [multi], self._move)

    def shortened_tree(self) -> Tree:
        """Returns the stretch's tree, in which the nodes that have rows forget their parents.

        The database has those ancestors now, so the next pruning can drop them.
        """
        nodes = np.require(self._nodes, requirements="W")
        nodes["parent"][list(self._ids)] = NO_PARENT
        return Tree(nodes, self._result.tree.stepped)

    def _with_ancestors(self, numbers: Iterable[int]) -> list[int]:
        parent_of, seen = self._nodes["parent"].item, {NO_PARENT}
        for number in numbers:
            while number not in seen:
                seen.add(number)
                number = parent_of(number)
        return list(seen - {NO_PARENT})

    def _find_rows(self, nodes: Mapping[int, _Node], new_finds: Mapping[bytes, int]) -> None:
        minimal = [node.key for node in nodes.values() if node.solutions == 1]
        stored = self._store.ids_by_key("multis", [node.key for node in nodes.values()])
        stored |= self._store.ids_by_key("puzzles", minimal)
        finds = self._result.finds
        found_at = dict(zip(finds["key"].tolist(), finds["born"].tolist(), strict=True))
        for number, node in nodes.items():
            # A puzzle that was in the tree before it became a find may be its own find's ancestor.
            # Its node then gets a row of its own, so that the lineage has no loop.
            if node.key in new_finds and found_at[node.key] <= node.born:
                self._ids[number] = new_finds[node.key]
            elif node.key in stored:
                self._ids[number] = stored[node.key]

    def _without_rows(self, numbers: Iterable[int], nodes: Mapping[int, _Node]) -> list[int]:
        """Returns the nodes on the way up from each of `numbers` to a row, the parents first."""
        missing = set[int]()
        for number in numbers:
            while number != NO_PARENT and number not in self._ids and number not in missing:
                missing.add(number)
                number = nodes[number].parent
        return sorted(missing)
