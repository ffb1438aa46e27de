"""Stores the multis that led a walk to its finds.

A walk's tree knows every node's parent. When a find is stored, its ancestors are stored too, back
to the nearest ancestor that already has a row in the database. So `trace` can show the whole
lineage, and the many nodes that led to no find cost nothing. A node's number is its index in the
tree's array.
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
        self._ids: dict[int, int] = {}  # Maps the number of each stored node to the id of its row.

    def ids_of(self, numbers: list[int], new_finds: Mapping[bytes, int]) -> list[int]:
        """Returns the row id of each node in `numbers`. Stores any missing node or ancestor.

        `new_finds` maps the key of each of the stretch's new finds to the id that the find is about
        to get. It is needed because one new find may be an ancestor of another.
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
        """Stores `multis`, the stretch's finds with several solutions, and their ancestors."""
        for node in map(_Node._make, multis.tolist()):
            if any_id_of(self._store, node.key):
                continue
            multi = Multi(node.key, node.clues, node.solutions, *self.ids_of([node.parent], {}))
            # The multi may just have been stored, as one of its own parent's ancestors.
            if not any_id_of(self._store, node.key):
                add_multis(self._store, [multi], self._move)

    def shortened_tree(self) -> Tree:
        """Returns the stretch's tree, with the parent link removed from each stored node.

        The database has those nodes' ancestors now, so the next pruning can drop them from the
        tree.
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
        """Puts into `_ids` the database ids of those `nodes` that are stored or in `new_finds`."""
        minimal = [node.key for node in nodes.values() if node.solutions == 1]
        stored = self._store.ids_by_key("multis", [node.key for node in nodes.values()])
        stored |= self._store.ids_by_key("puzzles", minimal)
        finds = self._result.finds
        found_at = dict(zip(finds["key"].tolist(), finds["born"].tolist(), strict=True))
        for number, node in nodes.items():
            # A node takes the id of a new find only if it was not born before that find. An older
            # node with the same puzzle may be the find's own ancestor, so it gets a separate row,
            # and the lineage has no loop.
            if node.key in new_finds and found_at[node.key] <= node.born:
                self._ids[number] = new_finds[node.key]
            elif node.key in stored:
                self._ids[number] = stored[node.key]

    def _without_rows(self, numbers: Iterable[int], nodes: Mapping[int, _Node]) -> list[int]:
        """Returns the unstored nodes from each of `numbers` up to a stored one, parents first."""
        missing = set[int]()
        for number in numbers:
            while number != NO_PARENT and number not in self._ids and number not in missing:
                missing.add(number)
                number = nodes[number].parent
        return sorted(missing)
