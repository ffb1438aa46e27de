import functools
import random
from itertools import combinations

import pytest

import cluehunt
import reference
from cluehunt import UnfinishedError
from cluehunt._kernel import CancelToken
from cluehunt.core.batch import as_batch, clue_counts, to_strings
from cluehunt.system.variant import kernel
from helpers import DATA, EMPTY, FORTIES, SEEDS, SPARSE, forms, lines, puzzle_of, set_lines

GRID = next(reference.solutions(SEEDS[0]))


def with_more_clues(puzzle, count, rng):
    grid, cells = next(reference.solutions(puzzle)), reference.clue_cells(puzzle)
    blanks = [cell for cell in range(81) if cell not in cells]
    return reference.only(grid, {*cells, *rng.sample(blanks, count)})


@pytest.mark.parametrize("deleted", [0, 1, 3])
def test_minus_gives_every_subset(run, deleted):
    subsets = [
        reference.without(puzzle, cells)
        for puzzle in (SPARSE, SEEDS[0])
        for cells in combinations(reference.clue_cells(puzzle), deleted)
    ]
    assert run("minus", deleted, stdin=lines(SPARSE, SEEDS[0])).out == set_lines(forms(subsets))


def test_minus_names_a_puzzle_with_too_few_clues(run):
    result = run("minus", 1, stdin=lines(SPARSE, EMPTY))
    assert (result.status, result.out) == (2, "")
    assert "line 2: it has 0 clues" in result.err


@pytest.mark.parametrize("threads", [1, 3])
def test_expected_results_of_plus(variant, run, rng, tmp_path, threads):
    folder = DATA / "expected/plus1"
    text = lines(
        *(reference.random_morph(p, rng) for p in (folder / "input.txt").read_text().split())
    )
    expected = (folder / "output.txt").read_bytes()
    assert run("plus", 1, "--threads", threads, stdin=text).raw == expected
    assert (
        run("plus", 1, "--threads", threads, "--multi", tmp_path / "m", stdin=text).raw == expected
    )
    assert (tmp_path / "m").read_bytes() == (folder / "multi.txt").read_bytes()


@functools.cache
def above_a_subset(seed, deleted, most):
    rng = random.Random(seed)
    base = reference.without(SEEDS[seed], rng.sample(reference.clue_cells(SEEDS[seed]), deleted))
    return base, reference.irreducible_above(base, most)


@pytest.mark.parametrize(("seed", "deleted", "most"), [(1, 2, 2), (2, 3, 1)])
def test_plus_agrees_with_brute_force(variant, seed, deleted, most):
    base, expected = above_a_subset(seed, deleted, most)
    several = {puzzle for puzzle in expected if reference.count(puzzle, 2) == 2}
    assert several
    minimal, multi = cluehunt.plus_multi(base, most)
    assert to_strings(multi) == forms(several)
    assert to_strings(minimal) == to_strings(cluehunt.plus(base, most)) == forms(expected - several)


def test_plus_on_sparse_puzzles_agrees_with_check(variant):
    base = reference.without(SPARSE, reference.clue_cells(SPARSE)[:1])
    larger = [reference.put(base, c, d) for c in range(81) if base[c] == "." for d in "123456789"]
    verdicts = cluehunt.check(larger).tolist()
    for found, verdict in zip(
        cluehunt.plus_multi(base, 1), ("MINIMAL", "IRREDUCIBLE"), strict=True
    ):
        pairs = zip(larger, verdicts, strict=True)
        assert to_strings(found) == forms(p for p, its in pairs if its == cluehunt.Verdict[verdict])


def test_plus_keeps_a_minimal_input_and_no_other(rng):
    minimal, multi = cluehunt.plus_multi([SEEDS[0], with_more_clues(SEEDS[1], 1, rng)], 2)
    assert (to_strings(minimal), len(multi)) == ([SEEDS[0]], 0)


@functools.cache
def inside(seed):
    puzzle = with_more_clues(puzzle_of(25, seed), 2, random.Random(seed))
    return puzzle, reference.minimize(puzzle)


@pytest.mark.parametrize("seed", range(3))
def test_minimize_agrees_with_brute_force(variant, seed):
    puzzle, expected = inside(seed)
    assert to_strings(cluehunt.minimize(puzzle)) == forms(expected)


def test_minimize_from_above_and_from_below_agree(variant, rng):
    puzzle = with_more_clues(puzzle_of(27), 6, rng)
    everything = cluehunt.minimize(puzzle)
    assert len(everything) > 20
    assert not cluehunt.check(everything).any()
    for least in range(25, 35):
        large = everything[clue_counts(everything) >= least]
        assert to_strings(cluehunt.minimize(puzzle, min_clues=least)) == to_strings(large)
    subsets = cluehunt.minus(puzzle, 1)
    unique = subsets[cluehunt.count_solutions(subsets, limit=2) == 1]
    assert to_strings(cluehunt.minimize(unique)) == to_strings(everything)


@pytest.mark.parametrize("most_deleted", [3, 4])
def test_minimize_keeps_its_limit_however_few_clues_may_go(variant, most_deleted):
    puzzle = as_batch(with_more_clues(FORTIES[0], 1, random.Random(1)))
    least = 41 - most_deleted
    assert len(kernel().minimize(puzzle, CancelToken(), least, 1 << 20)[0]) >= 1
    found, _, unfinished = kernel().minimize(puzzle, CancelToken(), least, 0)
    assert (len(found), unfinished.tolist()) == (0, [0])


def test_minimize_refuses_a_full_grid_and_several_solutions(run):
    with pytest.raises(UnfinishedError, match="more minimal puzzles than fit"):
        cluehunt.minimize(GRID)
    result = run("minimize", stdin=lines(SPARSE, EMPTY))
    assert result.status == 2
    assert "line 2: it has several solutions" in result.err


def test_all_twins_are_unique_and_agree_with_brute_force(variant, run):
    expected = set(forms(reference.twins(SEEDS[7]))) - {SEEDS[7]}
    assert run("twins", "--all", stdin=SEEDS[7]).out == set_lines(expected)
    assert len(expected) > len(cluehunt.twins(SEEDS[7]))
    twins = cluehunt.twins(SEEDS[::10], redundant_too=True)
    assert (cluehunt.count_solutions(twins, limit=2) == 1).all()


@pytest.mark.slow
def test_swaps_hold_the_expected_ones(run):
    folder = DATA / "expected/swaps"
    results = run("swaps", "--min-clues", 37, folder / "input.txt").out.splitlines()
    assert set(results) > set((folder / "at-least.txt").read_text().splitlines())
    assert not cluehunt.check([line[:81] for line in results]).any()


@functools.cache
def unique_swaps():
    """Every set of four cells lies within two rows."""
    puzzle = puzzle_of(28)
    grid, cells = next(reference.solutions(puzzle)), set(reference.clue_cells(puzzle))
    swaps = {
        reference.only(other, cells)
        for region in reference.pair_regions(grid)
        for others in reference.refills(grid, region).values()
        for other in others
    }
    return puzzle, [swap for swap in swaps if reference.count(swap, 2) == 1]


def test_swaps_agree_with_brute_force(variant):
    puzzle, swaps = unique_swaps()
    expected = [one for one in to_strings(cluehunt.minimize(swaps)) if one != puzzle]
    assert len(set(clue_counts(cluehunt.as_batch(expected)))) > 1
    assert to_strings(cluehunt.swaps(puzzle, max_size=4)) == expected
    assert set(to_strings(cluehunt.swaps(puzzle))) > set(expected)
