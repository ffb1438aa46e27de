import random
import signal
from collections import defaultdict

import numpy as np
import pytest

import cluehunt
import reference
from cluehunt._kernel import CancelToken
from cluehunt.core.batch import as_batch, clue_counts, to_strings
from cluehunt.system.variant import kernel
from helpers import (
    DATA,
    EXTRA,
    SPARSE,
    forms,
    lines,
    needs_extra,
    puzzle_of,
    set_lines,
    slow,
    slow_if_sanitized,
    slow_in_other_variants,
    start,
    table,
)
from posix_tools import needs_posix

ROWS = table(DATA / "expected/scan-17.tsv")
GRIDS = {grid: [] if found == "none" else found.split(",") for grid, found in ROWS}
QUICK = ROWS[6][0]  # It has one 17.


def scan_within(puzzle, most):
    """The kernel's scan of the puzzle's grid, with clues only where the puzzle has them."""
    batch, cancel = as_batch(puzzle), CancelToken()
    scan = kernel().Scan(cluehunt.solve(batch).grids, batch, cancel, most)
    scan.search(cancel)
    assert scan.progress() == 1
    return sorted(set(to_strings(scan.take())))


def enlarged(puzzle, count, rng):
    blanks = [cell for cell in range(81) if puzzle[cell] == "."]
    cells = {*reference.clue_cells(puzzle), *rng.sample(blanks, count)}
    return reference.only(next(reference.solutions(puzzle)), cells)


def test_a_scan_agrees_with_the_reference(variant, rng):
    puzzle = enlarged(SPARSE, 4, rng)
    expected = sorted(reference.minimize(puzzle))
    assert scan_within(puzzle, 81) == expected
    assert len(expected) > 1


@pytest.mark.parametrize(
    "seed", [0, slow_if_sanitized(1), slow_if_sanitized(2), *map(slow, range(3, 60))]
)
def test_a_scan_gives_each_small_puzzle_that_minimize_does(variant, seed):
    rng = random.Random(seed)
    puzzle = reference.random_morph(enlarged(puzzle_of(19 + seed % 4, seed % 3), 16, rng), rng)
    every = cluehunt.minimize(puzzle, in_place=True)
    for most in range(clue_counts(every).min() - 1, 25):
        assert scan_within(puzzle, most) == to_strings(every[clue_counts(every) <= most])


@slow_in_other_variants
def test_expected_results_for_one_grid(variant, run, rng):
    [found] = run("scan", "--clues", 17, "--in-place", "--bare", stdin=QUICK).out.split()
    assert reference.only(QUICK, reference.clue_cells(found)) == found
    morph = reference.random_morph(found, rng)
    assert run("scan", "--clues", 17, "--threads", 3, stdin=morph).out == set_lines(GRIDS[QUICK])


def test_expected_results_for_the_grid_with_most():
    grid, expected = ROWS[-1][0], GRIDS[ROWS[-1][0]]
    assert to_strings(cluehunt.scan(grid, 17)) == sorted(expected)
    assert len(expected) == 29


@pytest.mark.slow
def test_expected_results_for_every_grid():
    for grid, expected in GRIDS.items():
        assert to_strings(cluehunt.scan(grid, 17)) == sorted(expected)


@pytest.mark.slow
@needs_extra
def test_100_grids_have_exactly_their_published_17s():
    puzzles = cluehunt.canon(cluehunt.read(EXTRA / "lists/17s-49158.txt"))
    grids = to_strings(cluehunt.canon(cluehunt.solve(puzzles).grids))
    by_grid = defaultdict(list)
    for grid, puzzle in zip(grids, to_strings(puzzles), strict=True):
        by_grid[grid].append(puzzle)
    for grid in random.Random(17).sample(sorted(by_grid), 100):
        assert to_strings(cluehunt.scan(grid, 17)) == sorted(by_grid[grid])


@pytest.mark.slow_if_sanitized
def test_too_few_clues_give_nothing(variant):
    for most in (0, 1, 5, 13):
        assert not len(cluehunt.scan([QUICK, SPARSE], most))
    assert cluehunt.scan([], 17).shape == (0, 81)


def test_only_a_unique_puzzle_has_a_grid(run):
    result = run("scan", "--clues", 17, stdin=lines(QUICK, "1" + "." * 80))
    assert result.status == 2
    assert "line 2: it has several solutions" in result.err


@pytest.mark.slow_if_sanitized
@needs_posix
def test_a_long_scan_warns_shows_its_share_and_keeps_its_finds(tmp_path):
    (tmp_path / "in").write_text(QUICK)
    with start(
        "scan", "--clues", 24, "--in-place", tmp_path / "in", "-o", tmp_path / "out"
    ) as scan:
        warning, share = scan.stderr.readline(), scan.stderr.readline()
        scan.send_signal(signal.SIGINT)
        ending = scan.stderr.read()
    assert scan.returncode == 130
    assert "is likely to take" in warning
    assert "% done" in share
    assert "The search is not complete: 0 of 1 input is finished" in ending
    found = cluehunt.read(tmp_path / "out.partial")[::50]
    assert not cluehunt.check(found).any()
    assert forms(to_strings(np.unique(cluehunt.solve(found).grids, axis=0))) == forms([QUICK])
