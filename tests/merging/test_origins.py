"""The origins that merges give, in every order, beside a plain minimum over all the campaigns."""

import random
from itertools import permutations

import pytest

import cluehunt
from campaigns import exported, faults, key_of, query
from cluehunt import merge_campaigns, run_hunt, trace_puzzle
from helpers import FORTIES, SEEDS
from walking import hunt_until

NAMES = "ann", "bob", "cy"


def table(directory, *names):
    columns = cluehunt.export_finds(directory)
    rows = zip(*(columns[name] for name in names), strict=True)
    return dict(zip(columns["puzzle"], rows, strict=True))


def merged_in_every_order(tmp_path, campaigns):
    """Each order is merged both one by one and as a tree, and every result must be sound."""
    for number, (first, second, third) in enumerate(permutations(campaigns)):
        chain, pair, tree = (tmp_path / f"{name} {number}" for name in ("chain", "pair", "tree"))
        merge_campaigns(chain, first, second, third)
        merge_campaigns(pair, second, third)
        merge_campaigns(tree, first, pair)
        for directory in (chain, tree):
            assert faults(directory) == []
            yield directory


def earliest_finds(campaigns):
    finds = {}
    for directory in campaigns:
        for puzzle, origin in table(directory, "time", "finder").items():
            if origin[1] is not None:
                finds[puzzle] = min(finds.get(puzzle, origin), origin)
    return finds


def finds_of(directory):
    return {puzzle: row for puzzle, row in table(directory, "time", "finder").items() if row[1]}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Puzzles that all lead to each other, so that hunts from different ones cross."""
    directory = tmp_path_factory.mktemp("cluster")
    run_hunt(directory, seeds=SEEDS[:12], moves="39:2,38:2", min_clues=38)
    groups = {}
    for puzzle in exported(directory):
        groups.setdefault(trace_puzzle(directory, puzzle)[0].puzzle, []).append(puzzle)
    return max(groups.values(), key=len)


def three_hunts(tmp_path, cluster, rng):
    for name in NAMES:
        run_hunt(tmp_path / name, seeds=rng.sample(cluster, 2), moves="39:2,38:2", min_clues=38)
    return [tmp_path / name for name in NAMES]


@pytest.mark.parametrize("seed", range(3))
def test_any_order_gives_the_same_finds_finders_and_lineages(tmp_path, cluster, seed):
    rng = random.Random(seed)
    campaigns = three_hunts(tmp_path, cluster, rng)
    for directory in campaigns:
        # The hunts overlap in time: each finds a further generation every ten seconds.
        began = rng.randrange(20)
        for puzzle in exported(directory):
            time = began + 10 * len(trace_puzzle(directory, puzzle))
            query(directory, "UPDATE puzzles SET found = ? WHERE key = ?", time, key_of(puzzle))
    columns, results = ("parent", "move", "time", "standing", "finder"), []
    for directory in merged_in_every_order(tmp_path, campaigns):
        assert finds_of(directory) == earliest_finds(campaigns)
        assert query(directory, "SELECT id FROM cut_links")
        results.append(table(directory, *columns))
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("seed", range(3))
def test_clocks_that_disagree_leave_the_finders_alike_and_make_no_loop(tmp_path, cluster, seed):
    rng = random.Random(seed)
    campaigns = three_hunts(tmp_path, cluster, rng)
    for directory in campaigns:
        for puzzle in exported(directory):
            time = rng.randrange(4)
            query(directory, "UPDATE puzzles SET found = ? WHERE key = ?", time, key_of(puzzle))
    for directory in merged_in_every_order(tmp_path, campaigns):
        assert finds_of(directory) == earliest_finds(campaigns)


def test_two_who_found_each_other_s_seed_both_keep_their_find(tmp_path):
    for time, name in enumerate(NAMES[:2]):
        run_hunt(tmp_path / name, seeds=FORTIES[time], moves="40:1", min_clues=40)
        query(tmp_path / name, "UPDATE puzzles SET found = ?", time)
    ann, bob = tmp_path / "ann", tmp_path / "bob"
    for ours, theirs in ((ann, bob), (bob, ann)):
        merge_campaigns(ours, theirs)
        assert table(ours, "parent", "finder") == {
            FORTIES[0]: (None, "bob"),
            FORTIES[1]: (FORTIES[0], "ann"),
        }
        assert (exported(ours, found=True), exported(ours, new=True)) == (sorted(FORTIES), [])


def test_walks_that_cross_keep_their_finders_and_their_multis(tmp_path):
    campaigns = [tmp_path / name for name in NAMES]
    for at, directory in enumerate(campaigns):
        options = {"seeds": SEEDS[at : at + 3], "moves": "walk"}
        hunt_until(lambda status: sum(status.multi.values()) > 10, directory, **options)
    assert set(exported(campaigns[0], found=True)) & set(exported(campaigns[1], found=True))
    results = []
    for directory in merged_in_every_order(tmp_path, campaigns):
        assert finds_of(directory) == earliest_finds(campaigns)
        results.append((table(directory, "parent"), exported(directory, multi=True)))
    assert all(result == results[0] for result in results)
