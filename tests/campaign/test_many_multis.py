"""Queries on the table `multis`, which holds most of the rows of a long hunt."""

import tracemalloc

import pytest

from campaigns import exported, query
from cluehunt.campaign import selection
from cluehunt.campaign.directory import read, writing
from cluehunt.campaign.lineages import BOTH_TABLES, ids_on_loops, table_of
from cluehunt.campaign.multis import Multi, add_multis
from cluehunt.campaign.schema import FIRST_MULTI_ID
from cluehunt.core.batch import KEY_BYTES, as_batch, pack
from helpers import SEEDS


def add_chain(store, length):
    """Adds a lineage of multis that claim 38 clues. Their keys are serial numbers, not puzzles."""
    parents = [None, *range(FIRST_MULTI_ID, FIRST_MULTI_ID + length - 1)]
    multis = [Multi(at.to_bytes(KEY_BYTES), 38, 2, parent) for at, parent in enumerate(parents)]
    add_multis(store, multis, "walk")


def descends_from_itself(id_, parents):
    ancestor = id_
    return any((ancestor := parents.get(ancestor)) == id_ for _ in parents)


@pytest.mark.parametrize("times", [[7], [7, 8], range(1000), [7, 7.5, "noon", b"\0"]])
def test_loops_are_found_whatever_the_parents_and_times(campaign, rng, times):
    ids = [id_ for (id_,) in query(campaign, "SELECT id FROM puzzles LIMIT 15")]
    ids += range(FIRST_MULTI_ID, FIRST_MULTI_ID + 15)
    counts = set()
    with writing(campaign, lambda store, _: add_chain(store, 15)) as store:
        for _ in range(100):
            with store.transaction():
                for id_ in ids:
                    row = rng.choice([*ids, None, 5, "lost"]), rng.choice(times), id_
                    store.sql(f"UPDATE {table_of(id_)} SET parent = ?, found = ? WHERE id = ?", row)
            parents = dict(store.sql(f"SELECT id, parent FROM {BOTH_TABLES}"))
            expected = sorted(id_ for id_ in parents if descends_from_itself(id_, parents))
            assert ids_on_loops(store) == expected
            counts.add(len(expected))
    assert {0, 1, 2, 5} <= counts


def test_the_search_for_loops_holds_no_lineage_in_memory(campaign):
    with writing(campaign, lambda store, _: add_chain(store, 20_000)) as store:
        tracemalloc.start()
        try:
            assert ids_on_loops(store) == []
            _, peak_bytes = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak_bytes < 100_000


@pytest.mark.parametrize(("few_rows", "uses_index"), [(2, True), (3, False)])
def test_a_few_multis_are_exported_without_the_index(campaign, monkeypatch, few_rows, uses_index):
    """Looking up every row from the index of keys is far slower than reading the table."""
    wanted = sorted(SEEDS[:3])

    def add(store, _):
        add_chain(store, 100)
        add_multis(store, [Multi(key, 39, 2, None) for key in pack(as_batch(wanted)).tolist()], "")

    def plan(store):
        statements = []
        store._connection.set_trace_callback(statements.append)
        selection.page_after(b"\0", selection.Selection([39], multi=True), store)
        return str(store.sql(f"EXPLAIN QUERY PLAN {statements[-1]}").fetchall())

    with writing(campaign, add):
        pass
    monkeypatch.setattr(selection, "_PAGE_ROWS", 2)
    monkeypatch.setattr(selection, "_FEW_ROWS", few_rows)
    assert exported(campaign, multi=True, clues=39) == wanted
    assert ("INDEX" in read(campaign, plan)) == uses_index
