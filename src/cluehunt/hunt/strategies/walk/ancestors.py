"""Stores the multis that led a walk to a find.

The tree in memory knows every node's parent. When a find is stored, its ancestors get rows, from
the nearest one that has a row already. So `trace` can show the whole way, and the many nodes that
led nowhere cost nothing.
"""

from cluehunt.campaign.multis import RANDOM_START, add_multi, any_id_of
from cluehunt.campaign.store import Store
from cluehunt.hunt.strategies.walk.tree import WalkTree


def store_node(store: Store, move: str, tree: WalkTree, number: int) -> int:
    """Returns the id of a node's row. If it has none, it and its ancestors are stored now."""
    missing, id_ = [], None
    for ancestor in tree.lineage(number):
        key, clues, solutions, *_ = tree.nodes.item(ancestor)
        if (id_ := any_id_of(store, key)) is not None:
            break
        missing.append((key, clues, solutions))
    # This node's ancestors are now in the database, so the tree can forget them.
    tree.make_root(number)
    for key, clues, solutions in reversed(missing):
        # A walk from stored puzzles begins with rows, so only a random start can lack a parent.
        id_ = add_multi(store, key, clues, solutions, id_, RANDOM_START if id_ is None else move)
    assert id_ is not None
    return id_
