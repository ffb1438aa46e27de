import random

import numpy as np
import pytest

import cluehunt
import reference
from cluehunt import Puzzle, Verdict
from cluehunt.core.batch import find_clashes, to_strings
from helpers import CLASHING, EMPTY, EXTRA, FORTIES, SEEDS, SPARSE, lines, needs_extra


def scribbled(puzzle, rng):
    """One cell overwritten: it may clash, or have no solution for a subtler reason."""
    return reference.put(puzzle, rng.randrange(81), rng.choice(reference.DIGITS))


@pytest.fixture(scope="module")
def puzzles():
    rng = random.Random(1)
    plain = [reference.random_puzzle(rng, rng.randint(28, 81)) for _ in range(60)]
    thinned = [reference.without(seed, rng.sample(range(81), 3)) for seed in SEEDS[:10]]
    return [*plain, *thinned, *FORTIES, *(scribbled(puzzle, rng) for puzzle in plain + thinned)]


def test_counts_agree_with_the_reference(variant, puzzles):
    expected = [reference.count(puzzle, 50) for puzzle in puzzles]
    assert {0, 1, 2, 50} <= set(expected)
    assert cluehunt.count_solutions(puzzles, limit=50).tolist() == expected


def test_verdicts_agree_with_the_reference(variant, puzzles):
    expected = [reference.verdict(puzzle) for puzzle in puzzles]
    assert set(expected) == set(map(str, Verdict))
    assert [str(Verdict(value)) for value in cluehunt.check(puzzles)] == expected


def test_only_unique_puzzles_get_a_solution(variant, puzzles):
    grids, counts = cluehunt.solve(puzzles)
    for puzzle, grid, count in zip(puzzles, to_strings(grids), counts, strict=True):
        assert count == reference.count(puzzle, 2)
        assert grid == (next(reference.solutions(puzzle)) if count == 1 else EMPTY)


def test_clashes_agree_with_the_reference(variant, puzzles):
    found = find_clashes(cluehunt.as_batch(puzzles, allow_clashes=True)).tolist()
    assert found == [index for index, puzzle in enumerate(puzzles) if reference.clashes(puzzle)]


def test_listing_keeps_to_forbidden_candidates(variant, rng):
    for _ in range(20):
        puzzle = reference.random_puzzle(rng, 32)
        forbid = [(rng.randrange(81), rng.randint(1, 9)) for _ in range(4)]
        found = sorted(map(str, Puzzle(puzzle).solutions(forbid=forbid)))
        assert found == sorted(reference.solutions(puzzle, forbid))


def test_extremes(variant):
    verdicts = cluehunt.check([EMPTY, SPARSE, CLASHING, "1" * 81]).tolist()
    assert verdicts == [Verdict.IRREDUCIBLE, Verdict.MINIMAL, *[Verdict.UNSOLVABLE] * 2]
    assert cluehunt.count_solutions(EMPTY, limit=10_000).tolist() == [10_000]
    assert len(set(Puzzle(EMPTY).solutions(limit=7))) == 7
    assert cluehunt.check([]).shape == (0,)


def test_threads_keep_the_order(puzzles):
    batch = cluehunt.as_batch(puzzles * 8, allow_clashes=True)
    assert np.array_equal(cluehunt.check(batch, threads=3), cluehunt.check(batch, threads=1))


@needs_extra
def test_published_solution_counts(variant, run):
    text = (EXTRA / "expected/solution-counts.txt").read_text()
    rows = [line.split(":") for line in text.splitlines()]
    result = run("solve", "--count", stdin=lines(*(row[0] for row in rows)))
    assert result.out == lines(*(f"{row[0]}\t{row[1]}" for row in rows))
