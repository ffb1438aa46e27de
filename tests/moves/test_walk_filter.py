"""The filter of the puzzles that were stepped on, against a set."""

import numpy as np
import pytest

from cluehunt.core.batch import as_batch
from cluehunt.moves.walk import Tree, fingerprints_of
from cluehunt.system.variant import kernel
from helpers import SEEDS, slow_if_sanitized


def slow_fingerprint(key):
    mixed = 0
    for start in range(0, 48, 8):
        mixed ^= int.from_bytes(key[start : start + 8], "little")
        for multiplier in (0x9E3779B97F4A7C15, 0xD1342543DE82EF95):
            mixed = mixed * multiplier % 2**64
            mixed ^= mixed >> 32
    return mixed


def random_fingerprints(count, seed):
    return np.random.default_rng(seed).integers(0, 2**64, count, np.uint64)


def test_fingerprints_are_those_that_campaigns_store(variant):
    nodes = Tree.of_roots(as_batch(SEEDS)).nodes
    assert fingerprints_of(nodes).tolist() == list(map(slow_fingerprint, nodes["key"].tolist()))


def test_a_roomy_filter_holds_what_a_set_would(variant, rng):
    pool = np.append(random_fingerprints(300, 1), np.array([0, 2**64 - 1], np.uint64))
    table, added = kernel().new_filter(1 << 16), set()
    for length in range(30):
        assert table.has(pool).tolist() == [one in added for one in pool.tolist()]
        batch = rng.choices(pool.tolist(), k=length)
        table.add(np.array(batch, np.uint64))
        added.update(batch)


@pytest.mark.parametrize("megabytes", [1, 9, slow_if_sanitized(21)])
def test_eight_bytes_for_each_keep_nearly_all_however_often_the_table_has_doubled(megabytes):
    added, others = (random_fingerprints(megabytes << 17, seed) for seed in (1, 2))
    table = kernel().new_filter(megabytes << 20)
    for part in np.array_split(added, 7):
        table.add(part)
    assert table.has(added[::10]).mean() > 0.998
    assert not table.has(others[::100]).any()


@pytest.mark.parametrize("memory", [6400, 5 << 20])
def test_a_long_array_fills_it_as_short_ones_do(variant, memory):
    added = random_fingerprints(100_000, 1)
    at_once, in_parts = kernel().new_filter(memory), kernel().new_filter(memory)
    at_once.add(added)
    for part in np.array_split(added, 100):
        in_parts.add(part)
    assert at_once.has(added).tolist() == in_parts.has(added).tolist()
    assert at_once.has(added).sum() == min(memory // 4, len(added))


@pytest.mark.parametrize("memory", [0, 64, 6400])
def test_a_full_filter_forgets_the_oldest(variant, memory):
    added, table = random_fingerprints(20_000, 1), kernel().new_filter(memory)
    table.add(added)
    assert table.has(added).sum() == max(memory // 4, 16)
    assert (table.has(added[:10_000]).any(), table.has(added[-16:]).all()) == (False, True)
