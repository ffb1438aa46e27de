"""A walk's tree, against plain lists."""

import numpy as np
import pytest

from cluehunt.hunt.strategies.walk.journal import NO_PARENT, NODE, WalkState
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.hunt.strategies.walk.tree import WalkTree
from cluehunt.hunt.strategies.walk.walk import Walk

NONE = np.empty(0, np.intp)


def by_merit(merits, _births):
    return merits


def random_nodes(rng, parents):
    nodes = np.zeros(len(parents), NODE)
    nodes["key"] = [rng.randbytes(41) for _ in parents]
    nodes["parent"], nodes["merit"] = parents, [rng.random() for _ in parents]
    return nodes


def grown(rng):
    """A tree after random batches, each of which is checked, and the nodes that still wait."""
    tree, waiting = WalkTree(random_nodes(rng, [NO_PARENT] * 5), NONE), set(range(5))
    for _ in range(60):
        most = rng.randint(1, 8)
        best = sorted(waiting, key=lambda number: -tree.nodes["merit"][number])[:most]
        taken = tree.take(most, by_merit)
        assert sorted(taken) == sorted(best)
        tree.finish(taken)
        added = tree.add(random_nodes(rng, rng.choices(best, k=rng.randint(1, 16))))
        waiting = waiting - set(best) | set(added.tolist())
    return tree, waiting


def keys_of_lineages(tree, numbers):
    return sorted(tree.nodes["key"][list(tree.lineage(number))].tolist() for number in numbers)


def test_each_node_is_handed_out_once_and_the_best_first(rng):
    tree, waiting = grown(rng)
    assert sorted([*tree.stepped, *waiting]) == list(range(len(tree.nodes)))
    assert set(tree.take(10**6, by_merit).tolist()) == waiting
    assert not tree.has_waiting


def test_what_was_in_flight_waits_again_in_a_tree_that_is_read_back(rng):
    tree, waiting = grown(rng)
    tree.take(20, by_merit)
    assert set(WalkTree(tree.nodes, tree.stepped).take(10**6, by_merit).tolist()) == waiting


@pytest.mark.parametrize("most", [40, 100, 10**4])
def test_pruning_keeps_the_best_that_wait_with_their_whole_lineages(rng, most):
    tree, waiting = grown(rng)
    pruned = tree.pruned(most, by_merit)
    kept = pruned.take(10**6, by_merit)
    best = sorted(waiting, key=lambda number: -tree.nodes["merit"][number])[: len(kept)]
    assert keys_of_lineages(pruned, kept) == keys_of_lineages(tree, best)
    assert len(pruned.nodes) == len({n for number in best for n in tree.lineage(number)}) <= most
    assert (len(kept) == len(waiting)) == (most > len(tree.nodes))


def test_pruning_drops_the_ancestors_of_a_root(rng):
    tree = WalkTree(random_nodes(rng, [NO_PARENT, *range(99)]), np.arange(99))
    tree.make_root(90)
    assert tree.pruned(50, by_merit).nodes["key"].tolist() == tree.nodes["key"][90:].tolist()


def test_a_walk_moves_on_to_the_newest_but_turns_back_from_poor_ground(rng):
    nodes = random_nodes(rng, [NO_PARENT] * 4)
    nodes["merit"], nodes["born"] = [37.6, 37.55, 37.5, 37.2], [0, 9000, 10_000, 10_000]
    settings = WalkRule(ageing=1e-4, oldest=2500)
    walk = Walk(1, WalkState(False, 37.5, steps=10_000), WalkTree(nodes, NONE), settings)
    assert [walk.take().item() for _ in nodes] == [2, 1, 0, 3]
