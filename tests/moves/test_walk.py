"""The walk's move, against `near --multi` and `twins`."""

import math

import numpy as np
import pytest

import cluehunt
import reference
from campaigns import key_of
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.moves.walk import Heights, WalkStep
from helpers import DATA, SEEDS, forms, puzzle_of

MULTIS = [line[:81] for line in (DATA / "expected/near-multi/multi.txt").read_text().splitlines()]


def step(puzzles, *settings):
    with ThreadExecutor(1) as executor:
        return executor.submit(WalkStep(*settings), as_batch(puzzles)).result()


def size(puzzle):
    return 81 - puzzle.count(".")


def height(puzzle, penalty):
    return size(puzzle) - penalty * math.log2(cluehunt.count_solutions(puzzle)[0])


@pytest.mark.parametrize(
    ("penalty", "most", "least", "min_clues"),
    [(0.3, 16, 37.1, 81), (0.5, 6, 37.9, 37), (1, 9, 0, 0)],
)
def test_the_results_are_the_neighbours_that_are_high_enough(rng, penalty, most, least, min_clues):
    parents = [*rng.sample(MULTIS, 5), rng.choice(SEEDS), puzzle_of(37)]
    outcome = step(parents, Heights(penalty, most), least, min_clues)
    for source, parent in enumerate(parents):
        minimal, multi = map(to_strings, cluehunt.near_multi(parent, minus=1, max_solutions=most))
        expected = {puzzle for puzzle in minimal + multi if height(puzzle, penalty) >= least}
        expected |= {puzzle for puzzle in minimal if size(puzzle) >= min_clues}
        assert set(to_strings(outcome.puzzles[outcome.sources == source])) == expected
    assert np.array_equal(outcome.solutions, cluehunt.count_solutions(outcome.puzzles))
    assert np.array_equal(outcome.unique, outcome.solutions == 1)
    assert 0 < outcome.unique.sum() < len(outcome.unique)


def irreducible_twins(puzzle):
    """One solution stays in the blank cells, and the clue cells are filled in every other way."""
    cells = reference.clue_cells(puzzle)
    grids = reference.solutions(reference.without(next(reference.solutions(puzzle)), cells))
    twins = {reference.only(grid, cells) for grid in grids} - {puzzle}
    return forms(twin for twin in twins if reference.all_needed(twin))


def test_only_the_chosen_sources_give_their_twins(rng):
    parents = [*rng.sample(MULTIS, 4), *SEEDS[:3]]
    outcome = step(parents, Heights(), 82, 81, frozenset(map(key_of, parents[:-1])))
    twins = [outcome.puzzles[outcome.is_twin & (outcome.sources == at)] for at in range(7)]
    expected = [*map(irreducible_twins, parents[:-1]), []]
    assert list(map(forms, twins)) == expected
    assert any(expected)
    assert np.array_equal(outcome.solutions, cluehunt.count_solutions(outcome.puzzles))


def test_a_sparse_source_gains_one_clue_at_most():
    outcome = step([puzzle_of(28)], Heights(), 28.9, 81)
    found = cluehunt.near(puzzle_of(28), minus=1, plus=2, min_clues=29)
    assert forms(outcome.puzzles) == to_strings(found) != []
