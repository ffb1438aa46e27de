"""Each property against a slow reference, and the three commands that use them."""

import functools
import json
import math
import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import cluehunt
import reference
import reference_ratings
import reference_symmetry
from cluehunt import InputError
from cluehunt.core.patterns import KINDS
from cluehunt.core.properties import PROPERTIES, USUAL_PROPERTIES
from helpers import DIAGONAL_39, EMPTY, HARD, SEEDS, SPARSE, lines, puzzle_of
from terminal import on_terminal

ROWS = [range(9 * row, 9 * row + 9) for row in range(9)]
LINES = ROWS + [range(column, 81, 9) for column in range(9)]
BOXES = [[c for c in range(81) if (c // 27, c % 9 // 3) == divmod(box, 3)] for box in range(9)]
BAND_ORDERS = np.array(reference.LINE_ORDERS)


def clues_in(puzzle, units):
    return [sum(puzzle[cell] != "." for cell in unit) for unit in units]


def as_counts(counts):
    return "".join(map(str, sorted(counts, reverse=True)))


def symmetries(puzzle):
    kinds = [kind for kind in KINDS if len(reference_symmetry.fitting_maps(puzzle, kind))]
    return ",".join(kinds) or "none"


def automorphisms(puzzle):
    """Tries every order of the rows, and then every order of the columns that keeps the pattern."""
    clues, count = np.array([cell != "." for cell in puzzle]).reshape(9, 9), 0
    for turned, pattern in ((puzzle, clues), (reference.transpose(puzzle), clues.T)):
        for rows in BAND_ORDERS[
            (pattern.sum(axis=1)[BAND_ORDERS] == clues.sum(axis=1)).all(axis=1)
        ]:
            fits = (pattern[rows].T[BAND_ORDERS] == clues.T).all(axis=(1, 2))
            morphs = (reference.reorder(turned, rows, columns) for columns in BAND_ORDERS[fits])
            count += sum(reference.relabel(one) == reference.relabel(puzzle) for one in morphs)
    return count


def if_unique(value):
    words = {0: "none", 2: "multiple"}
    return lambda puzzle: words.get(reference.count(puzzle, 2)) or value(puzzle)


def depth(puzzle):
    return next(depth for depth in range(2) if "." not in reference.expansion(puzzle, depth))


def rating(puzzle):
    return (
        next(n for n in range(9) if reference_ratings.solves(puzzle, 0, n)) if depth(puzzle) else 0
    )


REFERENCES = {
    "clues": lambda puzzle: 81 - puzzle.count("."),
    "digits": lambda puzzle: len(set(puzzle) - {"."}),
    "empty-boxes": lambda puzzle: clues_in(puzzle, BOXES).count(0),
    "empty-lines": lambda puzzle: clues_in(puzzle, LINES).count(0),
    "box-counts": lambda puzzle: as_counts(clues_in(puzzle, BOXES)),
    "line-counts": lambda puzzle: as_counts(clues_in(puzzle, LINES)),
    "digit-counts": lambda puzzle: as_counts(map(puzzle.count, "123456789")),
    "symmetry": symmetries,
    "pattern": lambda puzzle: reference.pattern(reference.patminlex(puzzle)),
    "automorphisms": automorphisms,
    "verdict": reference.verdict,
    "solutions": reference.count,
    "tridagon": if_unique(lambda puzzle: reference_ratings.guardians(puzzle) or "-"),
    "depth": if_unique(depth),
    "rating": if_unique(rating),
}


@functools.cache
def sample():
    """Every verdict, some symmetry, empty boxes and lines, and a missing digit."""
    rng, grid = random.Random(32), next(reference.solutions(SPARSE))
    cells = reference.clue_cells(SEEDS[0])
    wrong = next(
        one
        for cell, digit in ((rng.randrange(81), rng.choice("123456789")) for _ in range(999))
        if not reference.clashes(one := reference.put(SPARSE, cell, digit))
        and not reference.count(one, 1)
    )
    return [
        DIAGONAL_39,
        SEEDS[0],
        puzzle_of(30),
        reference.without(SEEDS[0], cells[:1]),
        reference.without(grid, [*BOXES[0], *BOXES[4], *ROWS[8]]),
        reference.without(grid, [*ROWS[0], *ROWS[1]]),
        wrong,
    ]


def described(run, puzzles, *names):
    options = [f"--by={name}" for name in names]
    rows = [
        line.split("\t")
        for line in run("describe", *options, stdin=lines(*puzzles)).out.splitlines()
    ]
    assert [row[0] for row in rows] == list(puzzles)
    return [tuple(row[1:]) for row in rows]


@pytest.mark.slow_if_sanitized
@pytest.mark.parametrize("name", PROPERTIES)
def test_a_property_equals_its_reference(run, name):
    puzzles = sample() + ([HARD[0]] if name == "tridagon" else [])
    expected = [(str(REFERENCES[name](puzzle)),) for puzzle in puzzles]
    assert described(run, puzzles, name) == expected
    assert len(set(expected)) > 1


def test_all_morphs_have_the_same_properties(run, rng):
    puzzles = [*sample(), SPARSE, HARD[0], reference.random_puzzle(rng, 25)]
    expected = described(run, puzzles, *PROPERTIES)
    for _ in range(4):
        morphs = [reference.random_morph(puzzle, rng) for puzzle in puzzles]
        assert described(run, morphs, *PROPERTIES) == expected


def test_python_gives_the_same_values_with_nan_for_a_missing_number(run):
    columns = cluehunt.describe(sample())
    assert list(columns) == ["puzzle", *USUAL_PROPERTIES.split(",")]
    rows = zip(*list(columns.values())[1:], strict=True)
    for values, texts in zip(rows, described(run, sample()), strict=True):
        for value, text in zip(values, texts, strict=True):
            is_nan = isinstance(value, float) and math.isnan(value)
            assert text in ("none", "multiple") if is_nan else type(value)(text) == value


def test_the_solutions_are_counted_only_so_far(run):
    assert described(run, [EMPTY], "solutions", "box-counts") == [("1000000+", "0" * 9)]
    for value in ("2:", "1000000+", "1000000:"):
        assert cluehunt.select([EMPTY, SPARSE], where={"solutions": value}).tolist() == [
            True,
            False,
        ]


@pytest.mark.parametrize("name", sorted({*PROPERTIES} - {"symmetry"}))
def test_each_value_selects_the_puzzles_that_have_it(run, name):
    values = described(run, sample(), name)
    for (value,) in set(values):
        chosen = [one for one, its in zip(sample(), values, strict=True) if its == (value,)]
        assert run("select", f"--where={name}={value}", stdin=lines(*sample())).out == lines(
            *chosen
        )


@pytest.mark.parametrize(
    ("where", "passes"),
    [
        (["clues=38:39"], lambda row: 38 <= row["clues"] <= 39),
        (["clues=:38", "digits=9"], lambda row: row["clues"] <= 38 and row["digits"] == 9),
        (["clues=30,55:"], lambda row: row["clues"] == 30 or row["clues"] >= 55),
        (["solutions=2:9"], lambda row: 2 <= row["solutions"] <= 9),
        (["depth=:1"], lambda row: row["solutions"] == 1),
        (["verdict=minimal,unsolvable"], lambda row: row["verdict"] in ("minimal", "unsolvable")),
        (["symmetry=diagonal"], lambda row: "diagonal" in row["symmetry"].split(",")),
        (
            ["symmetry=none", "empty_boxes=0"],
            lambda row: row["symmetry"] == "none" and not row["empty-boxes"],
        ),
    ],
)
def test_ranges_lists_and_several_conditions(run, where, passes):
    columns = cluehunt.describe(sample())
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    expected = [bool(passes(row)) for row in rows]
    assert 0 < sum(expected) < len(expected)
    assert cluehunt.select(sample(), where=where).tolist() == expected
    options = [f"--where={one}" for one in where]
    assert run("select", "--count", *options, stdin=lines(*sample())).out == f"{sum(expected)}\n"


def test_a_huge_number_selects_nothing():
    assert cluehunt.select(sample()[0], where=[f"clues={10**18}"]).tolist() == [False]


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("colour=red", "no property 'colour'; choose from: clues, "),
        ("digits", "write one like empty-boxes=1"),
        ("digits=many", "digits: 'many' is not one of its values"),
        ("digits=9:8", "a range A:B"),
        ("digits=", "a range A:B"),
        ("verdict=unique", "choose from: minimal, "),
        ("box-counts=6655", "write all 9"),
        ("solutions=2:5000000", "counted only up to 1000000+"),
        ("pattern=xx", "has 2 cells"),
    ],
)
def test_a_bad_condition_is_refused_even_with_no_puzzle(run, where, cause):
    result = run("select", "--where", where)
    assert (result.status, cause in result.err) == (2, True), result.err
    with pytest.raises(InputError):
        cluehunt.select([], where=where)


def test_patterns_will_do_where_no_digit_is_looked_at(run):
    patterns = list(map(reference.pattern, sample()))
    names = [name for name, one in PROPERTIES.items() if not one.needs_digits]
    assert described(run, patterns, *names) == described(run, sample(), *names)
    assert run("describe", "--by=digits", stdin=patterns[0]).status == 2


def test_stats_count_each_combination_of_values(run):
    puzzles = sample() * 2 + SEEDS[:40]
    for names in permutations(["clues", "verdict", "box-counts"], 2):
        expected = Counter(described(run, puzzles, *names))
        options = [f"--by={name}" for name in names]
        rows = [
            line.split("\t")
            for line in run("stats", *options, stdin=lines(*puzzles)).out.splitlines()
        ]
        assert {(a, b): int(count) for a, b, count in rows} == expected
        nested = json.loads(run("stats", "--json", *options, stdin=lines(*puzzles)).out)
        assert {(a, b): n for a, inner in nested.items() for b, n in inner.items()} == expected
        columns = cluehunt.count_by(puzzles, names)
        assert [list(map(str, row)) for row in zip(*columns.values(), strict=True)] == rows


def test_on_a_terminal_two_properties_make_a_cross_table():
    puzzles = SEEDS[0], SEEDS[1], SPARSE, reference.without(SPARSE, [0])
    with on_terminal("stats", "--by=clues", "--by=verdict", *puzzles) as terminal:
        assert terminal.last_screen() == [
            "clues \\ verdict  minimal  irreducible  all",
            "21                     0            1    1",
            "22                     1            0    1",
            "39                     2            0    2",
            "all                    3            1    4",
        ]
