"""`near --multi` and `--min-clues`. At {-1}, the first is the walk's step."""

import functools
import random

import numpy as np
import pytest

import cluehunt
import reference
from cluehunt import InputError, UnfinishedError, Verdict
from cluehunt._kernel import CancelToken
from cluehunt.core.batch import as_batch, clue_counts, join, to_strings
from cluehunt.moves.wanted import wanted_from
from cluehunt.system.variant import kernel
from helpers import DATA, SEEDS, forms, lines, puzzle_of, slow

EXPECTED = DATA / "expected/near-multi"
MULTIS = [line[:81] for line in (EXPECTED / "multi.txt").read_text().splitlines()]
FEW = MULTIS[cluehunt.count_solutions(MULTIS).argmin()]  # It has two solutions.


def by_minus_then_plus(parent, minus, plus, max_solutions):
    """The minimal puzzles and the multis, from the moves that the step replaces."""
    subsets = cluehunt.minus(parent, minus)
    minimal, multi = cluehunt.plus_multi(subsets, plus)
    multi = join([multi, subsets[cluehunt.check(subsets) == Verdict.IRREDUCIBLE]])
    counts = cluehunt.count_solutions(multi, limit=max_solutions + 1)
    return to_strings(minimal), forms(multi[counts <= max_solutions])


@functools.cache
def random_case(kind, plus, max_solutions):
    rng = random.Random(f"{kind} {plus} {max_solutions}")
    parent = puzzle_of(kind) if isinstance(kind, int) else rng.choice(MULTIS)
    parent = reference.random_morph(parent, rng)
    grids, blanks = list(reference.solutions(parent)), [c for c in range(81) if parent[c] == "."]
    if kind == "redundant":
        cell = rng.choice([c for c in blanks if len({grid[c] for grid in grids}) == 1])
        parent = reference.put(parent, cell, grids[0][cell])
    elif kind == "unsolvable":
        wrong = (reference.put(parent, c, d) for c in blanks for d in "123456789")
        parent = next(p for p in wrong if not reference.clashes(p) and not reference.count(p, 1))
    elif kind == "many solutions":
        parent = reference.without(parent, rng.sample(reference.clue_cells(parent), 2))
    return parent, by_minus_then_plus(parent, 1, plus, max_solutions)


@pytest.mark.parametrize(
    ("kind", "plus", "max_solutions"),
    [
        ("multi", 0, 1000),
        *[("multi", plus, most) for plus in (1, 2, 81) for most in (8, 16, 1000)],
        *[(kind, 81, 16) for kind in (39, 36, 33, "redundant", "unsolvable", "many solutions")],
        (28, 1, 16),
        (24, 1, 4),  # Too sparse for the step: the solver takes over.
    ],
)
def test_the_step_equals_minus_then_plus(variant, kind, plus, max_solutions):
    parent, (minimal, multi) = random_case(kind, plus, max_solutions)
    found = cluehunt.near_multi(parent, minus=1, plus=plus, max_solutions=max_solutions)
    assert multi
    assert (to_strings(found.minimal), to_strings(found.multi)) == (minimal, multi)


def test_the_step_agrees_with_brute_force(rng):
    parent = reference.random_morph(rng.choice(MULTIS), rng)
    cells = reference.clue_cells(parent)
    found = cluehunt.near_multi(parent, minus=1, plus=1, max_solutions=10**6)
    found = {*to_strings(found.minimal), *to_strings(found.multi)}
    assert all(map(reference.all_needed, rng.sample(sorted(found), 5)))
    for cell in rng.sample(cells, 2):
        assert set(forms(reference.irreducible_above(reference.put(parent, cell, "."), 1))) <= found


@pytest.mark.parametrize(
    ("minus", "plus", "threads"), [(0, 0, 1), (0, 2, 3), (2, 1, 3), slow(2, 3, 1)]
)
def test_other_depths_equal_minus_then_plus(variant, minus, plus, threads):
    minimal, multi = by_minus_then_plus(FEW, minus, plus, 12)
    found = cluehunt.near_multi(FEW, minus=minus, plus=plus, max_solutions=12, threads=threads)
    assert multi
    assert (to_strings(found.minimal), to_strings(found.multi)) == (minimal, multi)


@pytest.mark.parametrize("memory", [1 << 30, 200_000])  # The second holds too few close grids.
def test_each_result_of_the_step_has_its_source_and_its_solutions(variant, memory):
    parents, wanted = as_batch(MULTIS[::60]), wanted_from(37, 3)
    wanted[38:] = 20
    plus = np.full(len(parents), 81, np.uint8)
    (puzzles, sources, left), solutions = kernel().step(
        parents, CancelToken(), plus, wanted, memory
    )
    assert not len(left)
    assert solutions.tolist() == cluehunt.count_solutions(puzzles).tolist()
    for index, parent in enumerate(parents):
        every = join(cluehunt.near_multi(parent, minus=1, max_solutions=20))
        expected = every[cluehunt.count_solutions(every) <= wanted[clue_counts(every)]]
        assert forms(puzzles[sources == index]) == forms(expected)


@pytest.mark.parametrize("threads", [1, 3])
def test_expected_results_from_morphed_input(variant, run, rng, tmp_path, threads):
    inputs = [reference.random_morph(p, rng) for p in (EXPECTED / "input.txt").read_text().split()]
    options = ["--minus", 1, "--multi", tmp_path / "multi", "--threads", threads]
    result = run("near", *options, stdin=lines(*inputs))
    assert (result.status, result.raw) == (0, (EXPECTED / "output.txt").read_bytes())
    assert (tmp_path / "multi").read_bytes() == (EXPECTED / "multi.txt").read_bytes()


@pytest.mark.parametrize(
    ("parent", "minus", "plus", "min_clues"),
    [(SEEDS[0], 2, None, 38), (SEEDS[0], 2, 2, 39), (puzzle_of(26), 1, 1, 26)],
)
def test_min_clues_leaves_out_just_the_smaller_results(variant, parent, minus, plus, min_clues):
    every = cluehunt.near(parent, minus=minus, plus=plus)
    expected = to_strings(every[clue_counts(every) >= min_clues])
    assert (
        to_strings(cluehunt.near(parent, minus=minus, plus=plus, min_clues=min_clues)) == expected
    )
    assert expected


def test_min_clues_holds_for_multis_too(run, tmp_path):
    options = ["--minus", 1, "--min-clues", 38, "--multi", tmp_path / "multi"]
    out = run("near", *options, EXPECTED / "input.txt").out
    for text, name in ((out, "output.txt"), ((tmp_path / "multi").read_text(), "multi.txt")):
        every = (EXPECTED / name).read_text().splitlines()
        assert text.splitlines() == [line for line in every if int(line[82:]) >= 38] != every


def test_results_beyond_the_memory_are_refused():
    with pytest.raises(UnfinishedError, match="memory"):
        cluehunt.near_multi(puzzle_of(31), minus=1, memory=10_000)


def test_bad_bounds_are_refused(run):
    with pytest.raises(InputError, match="`max_solutions` must be from 1 to"):
        cluehunt.near_multi(SEEDS[0], minus=1, max_solutions=0)
    assert "goes with --multi" in run("near", "--minus", 1, "--max-solutions", 4).err
    assert "--min-clues must be" in run("near", "--minus", 1, "--min-clues", 82).err
