"""The nearest neighbours, against the full table of distances."""

import functools
import random

import pytest

import cluehunt
import reference
from cluehunt import as_strings
from cluehunt.clusters import neighbours
from helpers import FORTIES, SEEDS, SPARSE, lines, puzzle_of


@functools.cache
def lists():
    """They have puzzles of many sizes, close relatives, and morphs that tie."""
    rng = random.Random(32)

    def relative(puzzle):
        cells, solution = reference.clue_cells(puzzle), next(reference.solutions(puzzle))
        kept = rng.sample(cells, len(cells) - rng.randrange(9)) + rng.sample(range(81), 2)
        return reference.random_morph(reference.only(solution, kept), rng)

    first = [SEEDS[0], SPARSE, puzzle_of(30), reference.random_puzzle(rng, 3), "." * 81]
    second = [relative(one) for one in first[:3] for _ in range(6)] + SEEDS[1:6]
    second += [reference.random_morph(one, rng) for one in rng.sample(second, 5)]
    rng.shuffle(second)
    table = [[one[:2] for one in cluehunt.distance(a, second)] for a in first]
    return first, second, table


def expected(count, within):
    first, second, table = lists()
    rows = []
    for at, distances in enumerate(table):
        ranked = sorted((*one, other) for other, one in enumerate(distances) if one[0] <= within)
        rows += [(first[at], at, second[other], other, n, m) for n, m, other in ranked[:count]]
    return rows


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("count", "within"), [(1, None), (4, None), (99, None), (None, 0), (None, 7), (2, 5)]
)
def test_they_are_the_first_rows_of_the_sorted_table(count, within, threads, monkeypatch):
    monkeypatch.setattr("cluehunt.sets.spilled_list._PUZZLES_PER_RECORD", 11)
    monkeypatch.setattr(neighbours, "_LARGEST_GROUP", 3)
    first, second, _ = lists()
    found = cluehunt.nearest(first, second, count, within=within, threads=threads)
    assert list(zip(*found.values(), strict=True)) == expected(
        count, 81 if within is None else within
    )


def test_a_bound_changes_no_distance_that_is_within_it(variant):
    first, second, _ = lists()
    found = cluehunt.nearest(first, second, within=12)
    assert list(zip(*found.values(), strict=True)) == expected(None, 12)


def test_the_command_prints_those_lines_of_the_table(run, tmp_path):
    for name, puzzles in zip("ab", lists(), strict=False):
        (tmp_path / name).write_text(lines(*puzzles))
    for options, rows in (("--nearest=2", expected(2, 81)), ("--within=6", expected(None, 6))):
        printed = run("distance", tmp_path / "a", tmp_path / "b", options).out
        assert printed == lines(*(f"{a}\t{b}\t{n}\t{m}" for a, _, b, _, n, m in rows))


def test_the_drawing_shows_the_morph_that_is_nearest(run, rng):
    others = lines(SEEDS[0], reference.random_morph(FORTIES[1], rng))
    line, *drawing = run(
        "distance", FORTIES[0], "-", "--nearest=1", "--show", stdin=others
    ).out.split("\n")
    [morph] = as_strings(cluehunt.Transform.parse(drawing[-3].split()[-1]).apply(line.split()[1]))
    assert sum(a not in (".", b) for a, b in zip(FORTIES[0], morph, strict=True)) == 1


def test_the_command_shows_its_progress(run, monkeypatch):
    monkeypatch.setattr("cluehunt.system.progress._FIRST_LINE_SECONDS", 0)
    assert "% done" in run("distance", SPARSE, SEEDS[0], "--within=3").err


def test_an_empty_list_is_refused_because_all_would_seem_far_from_it(run):
    result = run("distance", SPARSE, "-", "--within=3")
    assert (result.status, "holds no puzzle" in result.err) == (2, True)
