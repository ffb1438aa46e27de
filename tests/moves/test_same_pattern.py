"""`near --same-pattern`, `fill`, and `--in-place` on every move."""

import functools
import random
from itertools import combinations, product

import pytest

import cluehunt
import reference
from cluehunt import UnfinishedError
from cluehunt.core.batch import to_strings
from helpers import (
    DATA,
    FORTIES,
    HARD,
    SEEDS,
    SPARSE,
    forms,
    lines,
    puzzle_of,
    set_lines,
    slow_if_sanitized,
)

EXPECTED = DATA / "expected"


def marked(puzzle, cells):
    return "".join("x" if cell in cells else symbol for cell, symbol in enumerate(puzzle))


def fillings(pattern):
    template = pattern.replace("x", "{}")
    every = (template.format(*d) for d in product(reference.DIGITS, repeat=pattern.count("x")))
    return [puzzle for puzzle in every if not reference.clashes(puzzle)]


def minimal_among(puzzles):
    puzzles = sorted(set(puzzles))
    verdicts = zip(puzzles, cluehunt.check(puzzles), strict=True)
    return [puzzle for puzzle, verdict in verdicts if verdict == cluehunt.Verdict.MINIMAL]


@functools.cache
def changed_by_brute_force(puzzle, most):
    subsets = combinations(reference.clue_cells(puzzle), most)
    return minimal_among(one for cells in subsets for one in fillings(marked(puzzle, cells)))


@functools.cache
def patterns_and_fillings():
    """Marks stand on clues and on blanks. The last lacks two digits, so results come in pairs."""
    rng, patterns = random.Random(4), []
    for puzzle in map(puzzle_of, (22, 25, 28, 31, 35)):
        cells = rng.sample(reference.clue_cells(puzzle), 4)
        patterns += [
            marked(puzzle, cells[:3]),
            marked(reference.without(puzzle, cells[:1]), [*cells[1:3], 40]),
        ]
    rare = sorted(reference.DIGITS, key=SPARSE.count)[:2]
    patterns += [SPARSE, marked(SPARSE, [cell for cell in range(81) if SPARSE[cell] in rare])]
    return {pattern: minimal_among(fillings(pattern)) for pattern in patterns}


@pytest.mark.parametrize("threads", [slow_if_sanitized(1), 3])
def test_fill_agrees_with_trying_every_digit(variant, threads):
    for pattern, expected in patterns_and_fillings().items():
        assert to_strings(cluehunt.fill(pattern, in_place=True, threads=threads)) == expected
        assert to_strings(cluehunt.fill(pattern, threads=threads)) == forms(expected)
    assert len(forms(expected)) < len(expected)


@pytest.mark.parametrize(
    ("puzzle", "most"),
    [
        (SPARSE, 0),
        slow_if_sanitized(SPARSE, 2),
        (puzzle_of(27), 1),
        (reference.put(SPARSE, 1, next(reference.solutions(SPARSE))[1]), 1),
        slow_if_sanitized(SEEDS[0], 2),
    ],
)
def test_same_pattern_agrees_with_trying_every_digit(variant, puzzle, most):
    for threads in (1, 3):
        found = cluehunt.near(puzzle, minus=most, same_pattern=True, in_place=True, threads=threads)
        assert to_strings(found) == changed_by_brute_force(puzzle, most)


@pytest.mark.parametrize("name", ["39-minus4", "hard-minus2", "hard-minus3", "fill"])
def test_expected_results(run, name):
    folder = EXPECTED / (name if name == "fill" else f"same-pattern-{name}")
    words = ["fill"] if name == "fill" else ["near", "--same-pattern", "--minus", name[-1]]
    assert run(*words, folder / "input.txt").raw == (folder / "output.txt").read_bytes()
    printed = run(*words, folder / "input.txt", "--in-place").out
    assert printed == set_lines((folder / "in-place.txt").read_text().split())


@pytest.mark.parametrize("threads", [1, 2])
def test_results_beyond_the_memory_are_refused_whole(threads):
    with pytest.raises(UnfinishedError, match="change fewer clues") as error:
        cluehunt.near(SPARSE, minus=2, same_pattern=True, memory=2000, threads=threads)
    assert not len(error.value.results)


@pytest.mark.parametrize("option", ["--floor 20", "--minus 2 --plus 1", "--minus 1 --multi m"])
def test_same_pattern_takes_only_minus(run, option, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("near", "--same-pattern", *option.split(), stdin=SPARSE)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert "--same-pattern takes --minus" in result.err


def test_fill_names_a_clash_among_the_given_digits(run):
    result = run("fill", stdin=lines(SPARSE, "1x1" + "." * 78))
    assert (result.status, result.out) == (2, "")
    assert "line 2: clues clash: r1c1 and r1c3 are both 1" in result.err


@pytest.mark.slow_if_sanitized
def test_every_move_can_leave_its_results_in_place(run, rng):
    forty, hard = (reference.random_morph(p, rng) for p in (FORTIES[0], HARD[9]))
    subset = reference.without(forty, reference.clue_cells(forty)[:2])
    # Each with the most clues of its input that a result may lack.
    for words, puzzle, lost in [
        ("near --minus 1", forty, 1),
        ("near --minus 3", forty, 3),
        ("near --minus 1 --plus 1", hard, 1),
        ("minus 2", forty, 2),
        ("plus 2", subset, 0),
        ("minimize", reference.expansion(hard), 81),
    ]:
        found = run(*words.split(), "--in-place", "--bare", stdin=puzzle).out.split()
        assert found == sorted(set(found))
        assert set_lines(forms(found)) == run(*words.split(), stdin=puzzle).out != ""
        for one in found:
            assert sum(a not in (".", b) for a, b in zip(puzzle, one, strict=True)) <= lost
    assert found == sorted(reference.minimize(reference.expansion(hard)))


def test_twins_and_swaps_in_place_keep_the_pattern_and_leave_out_the_input(rng):
    puzzles = [reference.random_morph(puzzle, rng) for puzzle in SEEDS[:6]]
    patterns = {tuple(reference.clue_cells(puzzle)) for puzzle in puzzles}
    for move in (cluehunt.twins, functools.partial(cluehunt.swaps, min_clues=39)):
        found = to_strings(move(puzzles, in_place=True))
        assert {tuple(reference.clue_cells(one)) for one in found} <= patterns
        assert not set(found) & set(puzzles)
        assert set(forms(found)) - set(forms(puzzles)) == set(to_strings(move(puzzles))) != set()


def test_multis_stay_in_place_too(rng):
    puzzle = reference.random_morph(SEEDS[0], rng)
    lying = to_strings(cluehunt.near_multi(puzzle, minus=1, in_place=True).multi)
    assert forms(lying) == to_strings(cluehunt.near_multi(puzzle, minus=1).multi) != []
    assert all(
        sum(a not in (".", b) for a, b in zip(puzzle, one, strict=True)) <= 1 for one in lying
    )
