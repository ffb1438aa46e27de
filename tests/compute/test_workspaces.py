"""A thread keeps a move's working memory between batches, but never beside another move's."""

import weakref

import cluehunt
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.moves.near import Near


class Memory:
    pass


class Borrower:
    def __call__(self, batch, context):
        return weakref.ref(context.workspace.get(Memory))


def test_memory_is_kept_for_the_same_move_until_something_else_needs_the_room():
    first, second = Borrower(), Borrower()
    with ThreadExecutor(threads=1) as executor:

        def run(move, alone=False):
            return executor.submit(move, None, alone=alone).result()

        kept = run(first)
        assert run(first)() is kept() is not None
        other = run(second)
        assert kept() is None
        assert other() is not None
        assert run(second, alone=True)() is None
        assert other() is None
        last = run(first)
    assert last() is None


def test_a_kept_table_gives_the_results_of_a_new_one():
    parents, move = cluehunt.bundled_seeds()[::40, None], Near(2)

    def search(executor, parent):
        return sorted(map(bytes, executor.submit(move, parent).result().puzzles))

    with ThreadExecutor(threads=1) as lasting:
        for parent in parents:
            with ThreadExecutor(threads=1) as fresh:
                assert search(lasting, parent) == search(fresh, parent) != []
