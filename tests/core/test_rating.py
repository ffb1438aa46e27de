import functools
import random

import numpy as np
import pandas as pd
import pytest

import cluehunt
import reference
import reference_ratings as slow_ratings
from cluehunt import InputError, Puzzle
from cluehunt._kernel import Cancelled, CancelToken
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.core.hardness import hardness, hardness_up_to, reaches, reaches_depth
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.system.variant import kernel
from helpers import (
    DATA,
    EXTRA,
    FORTIES,
    HARD,
    eased,
    lines,
    needs_extra,
    slow,
    slow_if_sanitized,
    table,
)

SEVERAL = reference.without(HARD[0], reference.clue_cells(HARD[0])[:1])
HOPELESS = "12345678." + "." * 17 + "9" + "." * 54


def column(puzzles, field, **options):
    return cluehunt.rate(puzzles, by=field, **options)[field].tolist()


@functools.cache
def reference_b(count):
    """Puzzles with the slow `b` of each, or with the limit where that is less."""
    puzzles = to_strings(random_minimal(count, 7)) + eased(random.Random(7), 1, count // 4)
    first = (next((n for n in range(5) if slow_ratings.solves(p, 0, n)), 5) for p in puzzles)
    return dict(zip(puzzles, first, strict=True))


@pytest.mark.parametrize("count", [slow_if_sanitized(24), slow(160)])
def test_short_braids_agree_with_the_reference(variant, count):
    expected = reference_b(count)
    assert set(expected.values()) >= {0, 2, 3, 4, 5}
    assert column(list(expected), "b", limit=5) == list(expected.values())


@functools.cache
def reference_bxb(count):
    """Those with the most clues, as the reference takes seconds for each."""
    puzzles = to_strings(cluehunt.expand(eased(random.Random(3), 2, 8 * count)))
    puzzles = sorted(puzzles, key=lambda puzzle: puzzle.count("."))[:count]
    first = (next((n for n in range(3) if slow_ratings.solves(p, 1, n)), 3) for p in puzzles)
    return dict(zip(puzzles, first, strict=True))


@pytest.mark.slow_if_sanitized
@pytest.mark.parametrize("count", [2, slow(10)])
def test_braids_inside_trials_agree_with_the_reference(variant, count):
    expected = reference_bxb(count)
    assert column(list(expected), "bxb", limit=3) == list(expected.values())


def test_tridagons_agree_with_the_reference(variant, rng):
    puzzles = [*HARD[:6], *eased(rng, 2, 8), *eased(rng, 1, 4), FORTIES[0]]
    expected = [slow_ratings.guardians(puzzle) for puzzle in puzzles]
    assert None in expected
    assert [Puzzle(puzzle).rate(by="tridagon")["tridagon"] for puzzle in puzzles] == expected


def test_guessing_among_guardians_counts_as_the_solver_does(variant, rng):
    cells = [(puzzle, rng.randrange(81)) for puzzle in HARD * 60]
    changed = [reference.put(puzzle, cell, rng.choice("....123456789")) for puzzle, cell in cells]
    batch = as_batch([puzzle for puzzle in changed if not reference.clashes(puzzle)])
    counts = cluehunt.count_solutions(batch, limit=2)
    assert set(counts[kernel().guardians(batch, CancelToken()) >= 0]) == {0, 1, 2}
    assert kernel().count_by_guardians(batch, CancelToken()).tolist() == counts.tolist()


def test_every_morph_is_rated_alike(variant, rng):
    puzzles = [*HARD[:2], *eased(rng, 2, 6), *eased(rng, 1, 10)]
    morphs = [reference.random_morph(puzzle, rng) for puzzle in puzzles]
    ours, theirs = cluehunt.rate(puzzles), cluehunt.rate(morphs, threads=1)
    np.testing.assert_equal(ours, theirs)


def test_each_rating_exists_only_up_to_its_depth(run, rng):
    puzzles = [str(Puzzle(HARD[0]).solve()), *eased(rng, 1, 1), *eased(rng, 2, 1), HARD[0]]
    b, bxb = column(puzzles[1:2], "b")[0], column(puzzles[2:3], "bxb")[0]
    by = ["--by", "bxbb", "--by", "b", "--by", "depth", "--by", "bxb"]
    printed = run("rate", *by, stdin=lines(*puzzles)).out.splitlines()
    expected = ["0 0 0 0", f"0 {b} 1 0", f"0 - 2 {bxb}", "2 - 3 -"]
    assert [" ".join(line.split("\t")[1:]) for line in printed] == expected
    usual = [line.split("\t")[1:3] for line in run("rate", stdin=lines(*puzzles)).out.splitlines()]
    assert usual == [["0", "0"], ["1", str(b)], ["2", str(bxb)], ["3", "2"]]


def test_the_limit_marks_only_ratings(run):
    assert run("rate", "--limit", 1, stdin=f"{HARD[0]} mine").out == f"{HARD[0]}\t3\t1+\t1\tmine\n"
    assert run("rate", "--limit", 2, stdin=HARD[0]).out.split()[2] == "2+"
    assert run("rate", "--limit", 1000, stdin=HARD[0]).out.split()[2] == "2"


@pytest.mark.parametrize("by", ["depth", "b", "bxb", "bxbb", "tridagon"])
def test_only_unique_puzzles_are_rated(run, by):
    printed = run("rate", "--by", by, stdin=lines(SEVERAL, HOPELESS)).out
    assert printed.split()[1::2] == ["multiple", "none"]
    assert Puzzle(SEVERAL).rate(by=by) == {by: None}


def test_a_missing_value_is_missing_in_numpy_and_in_pandas():
    puzzles = [HARD[0], FORTIES[0], SEVERAL, HOPELESS]
    columns = cluehunt.rate(puzzles, by=["depth", "bxb", "tridagon"])
    np.testing.assert_equal(columns["depth"], [3, 1, np.nan, np.nan])
    np.testing.assert_equal(columns["bxb"], [np.nan, 0, np.nan, np.nan])
    np.testing.assert_equal(cluehunt.depth(puzzles), [3, 1, np.nan, np.nan])
    assert pd.DataFrame(columns).mean().to_dict() == {"depth": 2, "bxb": 0, "tridagon": 1}
    assert np.bincount(cluehunt.depth(puzzles[:2])).tolist() == [0, 1, 0, 1]


def test_no_puzzles_and_no_such_field():
    assert column([], "bxb") == []
    with pytest.raises(InputError, match="there is no field 'se'; choose from: depth, b,"):
        cluehunt.rate(HARD, by=["b", "se"])


def test_the_bounded_tests_agree_with_the_whole_hardness(rng):
    batch = as_batch([*HARD[:2], *eased(rng, 2, 12), *eased(rng, 1, 8), *eased(rng, 0, 1)])
    columns, cancel = cluehunt.rate(batch, limit=99), CancelToken()
    whole = 100 * columns["depth"].astype(int) + columns["rating"]
    assert hardness(batch, cancel).tolist() == whole.tolist()
    for depth in range(4):
        assert reaches_depth(batch, depth, cancel).tolist() == (whole >= 100 * depth).tolist()
    for least in (0, 104, 200, 203):
        assert reaches(batch, least, cancel).tolist() == (whole >= least).tolist()
    assert hardness_up_to(batch, 203, cancel).tolist() == np.minimum(whole, 203).tolist()


def test_a_rating_is_cancelled_inside_one_puzzle():
    cancel = CancelToken()
    cancel.request()
    with pytest.raises(Cancelled):
        kernel().rate(as_batch(HARD[0]), cancel, 127, 16)


def test_the_published_tridagons(run):
    rows = table(DATA / "expected/tridagon.tsv")
    printed = run("rate", "--by", "tridagon", stdin=lines(*(row[0] for row in rows))).out
    assert printed == lines(*map("\t".join, rows))


@needs_extra
@pytest.mark.parametrize("name", ["b", "bxb", "bxb-high", "bxbb"])
def test_published_ratings(run, name):
    rows, field = table(EXTRA / f"expected/hardness/{name}.tsv"), name.removesuffix("-high")
    printed = run("rate", "--by", field, stdin=lines(*(row[0] for row in rows))).out
    assert printed == lines(*map("\t".join, rows))
