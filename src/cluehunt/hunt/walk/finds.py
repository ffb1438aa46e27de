"""Stores what a walk has found, with the multis that led to it.

The tree in memory knows every node's parent. When a find is stored, its ancestors get rows, from
the nearest one that has a row already. So `trace` can show the whole way, and the many nodes that
led nowhere cost nothing.
"""

from pathlib import Path

import numpy as np

from cluehunt.campaign.multis import RANDOM_START, add_multi, any_id_of
from cluehunt.campaign.store import Added, Store, Work
from cluehunt.compute.driver import Report
from cluehunt.core.batch import Indices, clue_counts, first_of_each, pack
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.records import keep_records
from cluehunt.hunt.walk.tree import WalkTree
from cluehunt.hunt.walk.walk import Walk
from cluehunt.moves.table import WALK


def new_finds(directory: Path, queues: Queues, report: Report[Walk]) -> Indices:
    """Which results are minimal, kept, and not yet stored. Any record among them is saved now."""
    outcome, store = report.outcome, queues.book.store
    kept = np.flatnonzero(outcome.unique & (clue_counts(outcome.puzzles) >= queues.least_score))
    kept = kept[first_of_each(outcome.puzzles[kept])]
    new = kept[[store.id_of(key) is None for key in pack(outcome.puzzles[kept]).tolist()]]
    sources = report.task.batch[outcome.sources[new]]
    keep_records(directory, store, WALK, outcome.puzzles[new], sources)
    return new


def store_finds(queues: Queues, report: Report[Walk], new: Indices) -> list[Added]:
    """Store those results and the batch's cost. This belongs inside a transaction."""
    task, outcome, store = report.task, report.outcome, queues.book.store
    sources = task.ids[outcome.sources[new]].tolist()
    parents = [store_node(store, task.label.tree, source) for source in sources]
    puzzles = outcome.puzzles[new]
    added = store.add_work(
        Work(
            step=WALK,
            sources=len(report.finished),
            cpu_seconds=outcome.cpu_seconds,
            puzzles=puzzles,
            parents=np.array(parents, np.intp),
            scores=clue_counts(puzzles).astype(np.intp),
        )
    )
    queues.mark_as_walked(added)
    return added


def store_node(store: Store, tree: WalkTree, number: int) -> int:
    """The id of a node's row. If it has none, it gets one, after those of its ancestors."""
    missing, id_ = [], None
    for ancestor in tree.lineage(number):
        key, clues, solutions, *_ = tree.nodes.item(ancestor)
        if (id_ := any_id_of(store, key)) is not None:
            break
        missing.append((key, clues, solutions))
    # The store has the way from here up. A long walk's tree would fill with it.
    tree.make_root(number)
    for key, clues, solutions in reversed(missing):
        # A walk from stored puzzles begins with rows, so only a random start can lack a parent.
        move = RANDOM_START if id_ is None else WALK.move
        id_ = add_multi(store, key, clues, solutions, id_, move)
    assert id_ is not None
    return id_
