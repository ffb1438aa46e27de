"""`stats`, `distance` and `cluster` keep to their memory, or say what that costs."""

from collections import Counter
from itertools import product

import pytest

import cluehunt
from cluehunt.cli import distance
from cluehunt.clusters import clustering
from cluehunt.core.batch import to_strings
from helpers import EMPTY, SEEDS, forms, lines

SUBSETS = to_strings(cluehunt.minus(SEEDS[:12], 2))


@pytest.mark.parametrize("memory", [1, None])
def test_stats_agrees_with_counting_in_sets(memory):
    listed = [*SUBSETS, *to_strings(cluehunt.morph(SEEDS * 2, random_seed=1)), EMPTY]
    distinct = forms(listed)
    grids = [grid for puzzle in distinct if (grid := cluehunt.Puzzle(puzzle).solve())]
    patterns = Counter(to_strings(cluehunt.canon(distinct, "pattern")))
    assert cluehunt.stats(listed, memory=memory) == cluehunt.Stats(
        puzzles=len(listed),
        distinct=len(distinct),
        counts=Counter(81 - puzzle.count(".") for puzzle in distinct),
        unique=len(grids),
        grids=len(forms(grids, "minlex")),
        patterns=len(patterns),
        puzzles_per_pattern=Counter(patterns.values()),
    )


@pytest.mark.parametrize(("first", "second"), [(5, 2), (2, 7), (3, 0)])
def test_distance_gives_every_pair_in_order(run, tmp_path, monkeypatch, first, second):
    monkeypatch.setattr(distance, "_PAIRS_AT_A_TIME", 4)
    (tmp_path / "b").write_text(lines(*SEEDS[:second]))
    printed = run("distance", "-", tmp_path / "b", "--memory", 1, stdin=lines(*SEEDS[:first])).out
    pairs = [tuple(line.split()[:2]) for line in printed.splitlines()]
    assert pairs == list(product(SEEDS[:first], SEEDS[:second]))


def test_cluster_refuses_a_list_that_does_not_fit(run, monkeypatch):
    monkeypatch.setattr(clustering, "_FREE_PUZZLES", 0)
    result = run("cluster", "--by", "pattern", "--memory", "1M", stdin=lines(*SUBSETS))
    assert (result.status, "too long to cluster within --memory" in result.err) == (2, True)


def test_cluster_says_when_it_needs_several_passes(run):
    cramped, roomy = (
        run("cluster", "--by", "minus:1", "--memory", size, stdin=lines(*SUBSETS[:1000]))
        for size in ("100K", "1G")
    )
    assert (cramped.out, roomy.err) == (roomy.out, "")
    assert "do not fit --memory at once" in cramped.err
