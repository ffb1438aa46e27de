import functools

import numpy as np
import pytest

import cluehunt
import reference
from helpers import DATA, EMPTY, SEEDS, lines, slow_if_sanitized, table

GRID = next(reference.solutions(SEEDS[0]))


@pytest.mark.slow_if_sanitized
def test_expected_counts(variant, run):
    rows = table(DATA / "expected/unavoidable-set-counts.tsv")
    result = run("unavoidable", "--count", stdin=lines(*(row[0] for row in rows)))
    assert result.out == lines(*map("\t".join, rows))


@functools.cache
def within_regions():
    digits = [cell for cell in range(81) if GRID[cell] in "1234"]
    regions = [range(27), range(27, 54), digits, [c for c in range(81) if c % 9 > 5]]
    return [(set(region), reference.refills(GRID, region)) for region in regions]


@pytest.mark.parametrize("most", [9, slow_if_sanitized(13)])
def test_sets_and_valencies_agree_with_brute_force(variant, most):
    sets = cluehunt.unavoidable_sets(SEEDS[0], max_size=most)[0]
    cells = [frozenset(np.flatnonzero(row).tolist()) for row in sets.cells]
    valencies = dict(zip(cells, sets.valencies.tolist(), strict=True))
    assert len(valencies) == len(cells)
    assert list(map(len, cells)) == sorted(map(len, cells))
    for region, refills in within_regions():
        expected = {one: 1 + len(grids) for one, grids in refills.items() if len(one) <= most}
        assert {one: count for one, count in valencies.items() if one <= region} == expected


@pytest.mark.slow_if_sanitized
def test_a_set_with_three_fillings():
    grid = table(DATA / "expected/unavoidable-set-counts.tsv")[1][0]
    for sets in cluehunt.unavoidable_sets([grid, *SEEDS[:8]]):
        blanked = sets.grid * ~sets.cells
        assert (cluehunt.count_solutions(blanked) == sets.valencies).all()


def test_a_line_for_each_set(run):
    result = run("unavoidable", "--max-size", 4, stdin=f"{SEEDS[0]} first")
    rows = [line.split("\t") for line in result.out.splitlines()]
    assert len(rows) == len(cluehunt.unavoidable_sets(GRID, max_size=4)[0].cells) > 0
    for grid, size, valency, cells, tag in rows:
        blanks = [9 * int(name[1]) + int(name[3]) - 10 for name in cells.split(",")]
        assert (grid, size, valency, tag) == (GRID, "4", "2", "first")
        assert reference.count(reference.without(grid, blanks)) == 2


def test_a_grid_without_small_sets_has_no_line(run):
    grid = table(DATA / "expected/unavoidable-set-counts.tsv")[0][0]
    result = run("unavoidable", "--max-size", 5, stdin=f"{grid} tag")
    assert (result.status, result.out) == (0, "")


@pytest.mark.parametrize(("options", "puzzle"), [([], EMPTY), (["--max-size", 81], GRID)])
def test_refusals(run, options, puzzle):
    assert run("unavoidable", *options, stdin=puzzle).status == 2
