"""Runs a stretch of a walk in the kernel, and compares it with a slow walk."""

import numpy as np

from cluehunt.compute.shared_filter import LocalFilter
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, to_strings, unpack
from cluehunt.hunt.strategies.walk.finds import to_report
from cluehunt.moves.walk import Steering, Stretch, Tree, fingerprints_of


def fingerprints(puzzles):
    return fingerprints_of(Tree.of_roots(as_batch(puzzles)).nodes) if puzzles else np.empty(0, "u8")


def stretch_from(roots, steps, steering=None, level=37.4, stepped_on=(), min_clues=37):
    seen, steering = LocalFilter(1 << 16), steering or Steering()
    seen.add(fingerprints(stepped_on))
    tree, finds = Tree.of_roots(as_batch(roots)), to_report(min_clues, steering.most_solutions)
    return Stretch(steering, tree, level, 0, seen, finds, 3600, 1 << 20, steps)


def run(stretch, memory=None):
    with ThreadExecutor(1, memory) as executor:
        return executor.submit(stretch, np.empty((0, 81), np.uint8)).result()


def puzzles_of(nodes):
    return to_strings(unpack(nodes["key"].tobytes()))


def waiting_in(tree):
    """Each waiting node's fields, with its parent's puzzle in place of its number."""
    puzzles = [*puzzles_of(tree.nodes), None]  # NO_PARENT is -1.
    rows = zip(puzzles, tree.nodes.tolist(), strict=False)
    return [
        (puzzle, solutions, bool(is_twin), puzzles[parent], merit, born)
        for number, (puzzle, (_, _, solutions, is_twin, parent, merit, born)) in enumerate(rows)
        if number not in tree.stepped
    ]


def assert_same(result, walk):
    assert result.fingerprints.tolist() == fingerprints(walk.path).tolist()
    assert result.level == walk.level
    parents = puzzles_of(result.tree.nodes[result.finds["parent"]])
    assert list(zip(puzzles_of(result.finds), parents, strict=True)) == list(walk.finds.items())
    nodes = [one for one in walk.nodes.values() if one.puzzle not in walk.stepped_on]
    expected = [tuple(vars(one).values())[:-1] for one in nodes if one.is_waiting]
    assert [one for one in waiting_in(result.tree) if one[0] not in walk.stepped_on] == expected
