import functools
import json
import random
from collections import Counter
from itertools import combinations

import networkx
import numpy as np
import pytest

import cluehunt
import reference
from cluehunt import InputError, Puzzle
from cluehunt.clusters import candidates
from cluehunt.core.batch import to_strings
from helpers import DATA, EMPTY, FORTIES, SEEDS, SPARSE, forms, lines, slow_if_sanitized, table

SYMMETRIC = "123456789456789123789123456231564897564897231897231564312645978645978312978312645"


def clues(puzzle):
    return 81 - puzzle.count(".")


def clusters_of(clustering):
    members = {}
    for puzzle, number in zip(to_strings(clustering.puzzles), clustering.numbers, strict=True):
        members.setdefault(number, set()).add(puzzle)
    return set(map(frozenset, members.values()))


def linked(clustering, links):
    puzzles = to_strings(clustering.puzzles)
    pairs = [frozenset((puzzles[a], puzzles[b])) for a, b in links.pairs]
    assert len(set(pairs)) == len(pairs)
    return set(pairs)


@functools.cache
def subsets(puzzle, minus):
    return frozenset(to_strings(cluehunt.minus(puzzle, min(minus, clues(puzzle)))))


@pytest.mark.slow_if_sanitized
def test_expected_distances(variant, rng):
    rows = table(DATA / "expected/distances.tsv")
    a, b = ([reference.random_morph(row[side], rng) for row in rows] for side in (0, 1))
    for row, one, other, found in zip(rows, a, b, cluehunt.distance(a, b), strict=True):
        assert (found.minus, found.plus) == (int(row[2]), int(row[3]))
        morphed = to_strings(found.transform.apply(other))[0]
        assert sum(x != "." and x != y for x, y in zip(one, morphed, strict=True)) == found.minus


def test_distances_of_small_puzzles_agree_with_their_subsets(variant, rng):
    puzzles = [reference.random_puzzle(rng, size) for size in (0, 1, 4, 6, 7, 7, 8)]
    for a in puzzles:
        for b, found in zip(puzzles, cluehunt.distance(a, puzzles), strict=True):
            sizes = range(min(clues(a), clues(b)) + 1)
            shared = max(n for n in sizes if subsets(a, clues(a) - n) & subsets(b, clues(b) - n))
            assert found[:2] == (clues(a) - shared, clues(b) - shared)


def test_a_puzzle_lies_in_its_own_grid(rng):
    grid = reference.random_morph(next(reference.solutions(SEEDS[0])), rng)
    assert Puzzle(SEEDS[0]).distance(grid)[:2] == (0, 42)
    assert Puzzle(grid).distance(SEEDS[0])[:2] == (42, 0)


def test_the_distance_command(run, tmp_path):
    (tmp_path / "two").write_text(lines(*FORTIES))
    rows = [line.split("\t") for line in run("distance", *[tmp_path / "two"] * 2).out.splitlines()]
    assert [row[:2] for row in rows] == [[a, b] for a in FORTIES for b in FORTIES]
    assert [row[2:] for row in rows] == [["0", "0"], ["1", "1"], ["1", "1"], ["0", "0"]]
    drawn = run("distance", FORTIES[0].replace(".", "-"), FORTIES[1], "--show")
    assert drawn.out.startswith("\t".join(rows[1]))
    assert "B, morphed" in drawn.out
    assert "puzzle B: it has 80 cells" in run("distance", FORTIES[0], FORTIES[1][1:]).err


def test_the_published_clusters_from_morphed_shuffled_input(variant, run, rng):
    rows = table(DATA / "expected/clusters-63-minus5.tsv")
    puzzles = (DATA / "39s-thread-63.txt").read_text().split()
    text = lines(*(reference.random_morph(p, rng) for p in rng.sample(puzzles * 2, 126)))
    printed = [
        line.split("\t") for line in run("cluster", "--by", "minus:5", stdin=text).out.splitlines()
    ]

    def groups(rows):
        return {frozenset(forms(row[0] for row in rows if row[1] == one[1])) for one in rows}

    assert groups(printed) == groups(rows)
    assert [row[1:] for row in printed[8:10]] == [["1", "9"], ["2", "8"]]
    summary = run("cluster", "--by", "minus:5", "--summary", stdin=text)
    assert summary.out == "1\t16\n2\t13\n4\t1\n8\t1\n9\t1\n"


@functools.cache
def mixed_list():
    """Near each other, symmetric, tiny, and of several sizes."""
    rng = random.Random(4)
    near = to_strings(cluehunt.near(SEEDS[:14], minus=2))
    gaps = [
        reference.without(SYMMETRIC[:27].ljust(81, "."), rng.sample(range(27), 9))
        for _ in range(12)
    ]
    tiny = [reference.random_puzzle(rng, size) for size in (0, 1, 2, 2, 2, 5, 5, 5, 5)]
    return forms(near[:40] + gaps + tiny)


@pytest.mark.parametrize("minus", [0, 1, 2, slow_if_sanitized(3)])
@pytest.mark.parametrize(("cost", "memory"), [(0, None), (10**9, None), (10**9, 1 << 20)])
def test_minus_agrees_with_comparing_subsets(monkeypatch, minus, cost, memory):
    monkeypatch.setattr(candidates, "_KEYS_PER_PAIR", cost)
    puzzles = mixed_list()
    expected = {
        frozenset((a, b))
        for a, b in combinations(puzzles, 2)
        if clues(a) == clues(b) and subsets(a, minus) & subsets(b, minus)
    }
    assert expected or not minus
    clusters = reference.components(puzzles, lambda *pair: frozenset(pair) in expected)
    assert clusters_of(cluehunt.cluster(puzzles, f"minus:{minus}", memory=memory)) == clusters
    found = cluehunt.cluster(puzzles, f"minus:{minus}", links=True, memory=memory)
    assert (clusters_of(found), linked(found, found.links[0])) == (clusters, expected)
    for (a, b), shared in zip(
        found.links[0].pairs, to_strings(found.links[0].evidence), strict=True
    ):
        assert reference.only(puzzles[a], reference.clue_cells(shared)) == shared
        assert clues(shared) >= clues(puzzles[a]) - minus
        assert forms([shared])[0] in subsets(puzzles[b], clues(puzzles[b]) - clues(shared))


def test_subset_keys_are_the_same_for_morphs(variant, monkeypatch, rng):
    monkeypatch.setattr(candidates, "_KEYS_PER_PAIR", 10**9)
    batch = cluehunt.as_batch([reference.random_morph(p, rng) for p in [*SEEDS[:20], *SEEDS[:20]]])
    found = np.concatenate(list(candidates.Candidates(batch, 39, 1, 1 << 30, lambda _: None)))
    assert {(index, index + 20) for index in range(20)} <= set(map(tuple, found.tolist()))
    assert len(found) < 40


@functools.cache
def unique_list():
    symmetric = [
        reference.without(SYMMETRIC, cells) for cells in ([0, 1, 2], [0, 9, 18], [0, 4, 8])
    ]
    grid = next(reference.solutions(SEEDS[0]))
    same_grid = [reference.without(grid, cells) for cells in ([0], [1], [0, 1, 2])]
    swaps = to_strings(cluehunt.swaps(SEEDS[:40], max_size=6, min_clues=39))
    return forms(SEEDS[:40] + swaps + symmetric + same_grid + [SPARSE])


def rest_of(puzzle):
    return forms(
        [reference.without(next(reference.solutions(puzzle)), reference.clue_cells(puzzle))]
    )


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        ("pattern", lambda puzzle: Puzzle(puzzle).pattern()),
        ("solution", lambda puzzle: Puzzle(puzzle).solve().canon()),
        ("twins", rest_of),
    ],
)
def test_shared_keys_agree_with_a_naive_clustering(kind, key):
    keys = {puzzle: key(puzzle) for puzzle in unique_list()}
    expected = reference.components(keys, lambda a, b: keys[a] == keys[b])
    assert 1 < len(expected) < len(keys)
    for links in (False, True):
        assert clusters_of(cluehunt.cluster(unique_list(), kind, links=links)) == expected


def assert_refills_lead_there(clustering, links):
    a, b = (clustering.puzzles[side] for side in links.pairs.T)
    assert (cluehunt.canon(np.where(links.evidence, links.evidence, a)) == b).all()


@pytest.mark.parametrize("links", [False, True])
def test_twin_links_agree_with_listing_the_twins(links):
    found = cluehunt.cluster(SEEDS, "twins", links=links)
    assert [one.kind for one in found.links] == ["twins"]
    expected = {
        frozenset((a, b))
        for a in SEEDS
        for b in to_strings(cluehunt.twins(a, redundant_too=True))
        if b in SEEDS
    }
    assert linked(found, found.links[0]) == expected
    assert_refills_lead_there(found, found.links[0])


def naive_swap_links(puzzles, max_size):
    for puzzle in puzzles:
        sets = cluehunt.unavoidable_sets(puzzle, max_size=max_size)[0]
        grid, cells = to_strings(sets.grid)[0], set(reference.clue_cells(puzzle))
        regions = reference.pair_regions(grid) + [
            np.flatnonzero(one).tolist() for one in sets.cells
        ]
        refilled = (grids for one in regions for grids in reference.refills(grid, one).values())
        swaps = {reference.only(other, cells) for grids in refilled for other in grids}
        swaps = [s for s in swaps if sum(x != y for x, y in zip(s, puzzle, strict=True)) > 2]
        for other in set(forms(swaps)) & set(puzzles):
            if rest_of(other) != rest_of(puzzle):
                yield frozenset((puzzle, other))


def test_swap_links_and_bridges_agree_with_a_naive_search():
    whole = cluehunt.cluster(SEEDS, "twins", bridges="swaps", max_size=8)
    ends = to_strings(whole.puzzles[whole.bridges.pairs[:3].ravel()])
    puzzles = forms(ends + to_strings(cluehunt.twins(ends))[:4] + [SPARSE])
    expected = set(naive_swap_links(puzzles, 8))
    assert expected
    found = cluehunt.cluster(puzzles, "swaps", links=True, max_size=8)
    assert linked(found, found.links[0]) == expected
    assert clusters_of(found) == reference.components(puzzles, lambda *p: frozenset(p) in expected)
    assert_refills_lead_there(whole, whole.bridges)
    assert (np.diff(whole.numbers[whole.bridges.pairs]) != 0).all()


def test_kinds_combine_and_bridges_are_what_joins_clusters():
    alone = cluehunt.cluster(SEEDS, "twins", bridges="minus:2")
    both = cluehunt.cluster(SEEDS, ["twins", "minus:2"], links=True)
    graph = networkx.Graph([tuple(pair) for links in both.links for pair in links.pairs])
    sizes = Counter(map(len, networkx.connected_components(graph)))
    assert both.summary() == {1: len(SEEDS) - len(graph), **sizes}
    assert clusters_of(cluehunt.cluster(SEEDS, ["minus:2", "twins"])) == clusters_of(both)
    close = both.links[1].pairs
    assert alone.bridges.pairs.tolist() == close[np.diff(alone.numbers[close])[:, 0] != 0].tolist()


def test_links_as_a_table_and_as_a_graph(run, tmp_path):
    options = ["cluster", "--by", "twins", "--by", "pattern", "--bridges", "minus:2", "--links"]
    bridges = run(*options, tmp_path / "links.tsv", stdin=lines(*SEEDS)).out.splitlines()
    run(*options, tmp_path / "links.graphml", stdin=lines(*SEEDS))
    rows, graph = table(tmp_path / "links.tsv"), networkx.read_graphml(tmp_path / "links.graphml")
    assert bridges == ["\t".join(row) for row in rows if row[3] != row[4]] != []
    assert sorted(graph) == sorted(SEEDS)
    edges = [({a, b}, one["kind"], one["evidence"]) for a, b, one in graph.edges(data=True)]
    assert len(edges) == len(rows)
    assert all(({row[0], row[1]}, row[2], row[5]) in edges for row in rows)
    assert graph.nodes[rows[0][0]] == {"clues": 39, "cluster": int(rows[0][3])}


@pytest.mark.parametrize("kind", ["minus:3", "twins", "swaps", "pattern", "solution"])
def test_empty_and_single_lists(run, tmp_path, kind):
    options = ["cluster", "--by", kind, "--links", tmp_path / "links"]
    assert (run(*options).status, run(*options).out) == (0, "")
    assert run(*options, stdin=SEEDS[0]).out == f"{SEEDS[0]}\t1\t1\n"


@pytest.mark.parametrize("kind", ["minus", "minus:-1", "minus:82", "cousins", []])
def test_what_is_no_kind(kind):
    with pytest.raises(InputError, match="kind of link"):
        cluehunt.cluster(SEEDS, kind)


def test_twins_need_unique_puzzles(run):
    result = run("cluster", "--by", "twins", stdin=lines(SEEDS[0], EMPTY))
    assert (result.status, result.out) == (2, "")
    assert "line 2: it has several solutions" in result.err


def test_stats(run, rng):
    grid = next(reference.solutions(SEEDS[0]))
    twin = to_strings(cluehunt.twins(SEEDS[0], redundant_too=True))[0]
    text = lines(SEEDS[0], reference.random_morph(SEEDS[0], rng), twin, grid, EMPTY)
    assert json.loads(run("stats", "--json", stdin=text).out) == {
        "puzzles": 5,
        "distinct": 4,
        "counts": {"0": 1, "39": 2, "81": 1},
        "unique": 3,
        "grids": 2,
        "patterns": 3,
        "puzzles_per_pattern": {"1": 2, "2": 1},
    }
    assert "with 2 puzzles" in run("stats", stdin=text).out
    assert run("stats").status == 0
