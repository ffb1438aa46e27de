"""Clusters of puzzles of any sizes that share some number of clues."""

from itertools import combinations

import pytest

import cluehunt
import reference
from cluehunt import as_strings
from cluehunt.clusters import candidates
from helpers import SPARSE, forms


@pytest.mark.parametrize("keys_per_pair", [0, 10**9], ids=["every pair", "by keys"])
@pytest.mark.parametrize("floor", [0, 19, 20, 23])
def test_the_links_are_the_pairs_that_share_a_subset(floor, keys_per_pair, rng, monkeypatch):
    monkeypatch.setattr(candidates, "_KEYS_PER_PAIR", keys_per_pair)
    grid, cells = next(reference.solutions(SPARSE)), reference.clue_cells(SPARSE)
    blanks = [cell for cell in range(81) if cell not in cells]
    puzzles = forms(
        reference.only(grid, rng.sample(cells, rng.randint(18, 21)) + rng.sample(blanks, extra))
        for extra in [0, 1, 2] * 6
    )
    sizes = {one: len(reference.clue_cells(one)) for one in puzzles}
    subsets = {
        one: set(as_strings(cluehunt.minus(one, size - floor))) if size >= floor else set()
        for one, size in sizes.items()
    }
    pairs = {(a, b) for a, b in combinations(puzzles, 2) if subsets[a] & subsets[b]}
    assert floor == 23 or any(sizes[a] != sizes[b] for a, b in pairs)

    found = cluehunt.cluster(cluehunt.morph(puzzles, random_seed=floor), f"floor:{floor}")
    [links] = found.links
    assert {(puzzles[a], puzzles[b]) for a, b in links.pairs} == pairs
    assert all(len(reference.clue_cells(one)) >= floor for one in as_strings(links.evidence))
    number_of = dict(zip(puzzles, found.numbers, strict=True))
    clusters = {frozenset(p for p in puzzles if number_of[p] == n) for n in found.numbers}
    assert clusters == reference.components(puzzles, lambda *two: tuple(sorted(two)) in pairs)
