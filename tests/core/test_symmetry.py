import functools
import random

import numpy as np
import pytest

import cluehunt
import reference
from cluehunt import InputError, Puzzle, Transform
from cluehunt.core.batch import to_strings
from helpers import (
    CLASHING,
    EMPTY,
    EXTRA,
    SEEDS,
    lines,
    needs_extra,
    slow,
    slow_if_sanitized,
    table,
)

ANY_PUZZLE = ["subcanon", "minlex", "patminlex", "pattern"]
MOST_SYMMETRIC = "123456789456789123789123456231564897564897231897231564312645978645978312978312645"
DEGENERATE = [
    EMPTY,
    "5" + EMPTY[1:],
    MOST_SYMMETRIC,
    *(MOST_SYMMETRIC[:cells].ljust(81, ".") for cells in (9, 27, 54, 80)),
    reference.only(MOST_SYMMETRIC, {cell for box in reference.BOXES[::4] for cell in box}),
    "".join(digit if digit == "1" else "." for digit in MOST_SYMMETRIC),
]


def canon(puzzles, form="subcanon"):
    return to_strings(cluehunt.canon(puzzles, form))


@functools.cache
def by_brute_force(form):
    rng = random.Random(3)
    puzzles = [reference.random_puzzle(rng, clues) for clues in (17, 22, 30, 39, 55)]
    puzzles.append("." * 27 + reference.random_puzzle(rng, 30)[27:])
    if form == "minlex":
        puzzles.append(reference.random_grid(rng))
    return {puzzle: getattr(reference, form)(puzzle) for puzzle in puzzles}


@pytest.mark.slow_if_sanitized
@pytest.mark.parametrize("form", ["subcanon", "minlex", "patminlex"])
def test_forms_agree_with_brute_force(variant, form):
    expected = by_brute_force(form)
    assert canon(list(expected), form) == list(expected.values())


@pytest.mark.slow_if_sanitized
def test_the_pattern_is_that_of_patminlex(run):
    expected = by_brute_force("patminlex")
    result = run("canon", "--form", "pattern", stdin=lines(*expected))
    assert result.out == lines(*map(reference.pattern, expected.values()))


@functools.cache
def one_of_every_size():
    rng = random.Random(4)
    return [reference.random_puzzle(rng, clues) for clues in range(82)]


@pytest.mark.parametrize("form", ANY_PUZZLE)
@pytest.mark.parametrize("morphs", [1, slow(3)])
def test_all_morphs_share_one_form_at_every_size(variant, rng, form, morphs):
    puzzles = one_of_every_size() + DEGENERATE
    forms = canon(puzzles, form)
    assert [form.count(".") for form in forms] == [puzzle.count(".") for puzzle in puzzles]
    assert form == "pattern" or canon(forms, form) == forms
    for _ in range(morphs):
        assert canon([reference.random_morph(puzzle, rng) for puzzle in puzzles], form) == forms


def test_the_solution_form_lies_in_the_minlex_grid(variant, rng):
    symmetric = [reference.without(MOST_SYMMETRIC, rng.sample(range(81), 5)) for _ in range(5)]
    puzzles = SEEDS[::9] + symmetric
    forms = canon(puzzles, "solution")
    assert to_strings(cluehunt.solve(forms).grids) == canon(cluehunt.solve(puzzles).grids, "minlex")
    assert canon(forms) == canon(puzzles)
    assert canon(forms, "solution") == forms
    assert canon([reference.random_morph(puzzle, rng) for puzzle in puzzles], "solution") == forms


def test_the_solution_form_is_the_smallest_among_automorphic_grids():
    # That grid's automorphisms take any cell to any other, so the blank can come first.
    assert canon(MOST_SYMMETRIC[:80] + ".", "solution") == ["." + MOST_SYMMETRIC[1:]]


@pytest.mark.parametrize("form", [*map(slow_if_sanitized, ANY_PUZZLE), "solution"])
def test_the_transform_leads_to_the_form(variant, rng, form):
    puzzles = [reference.random_morph(puzzle, rng) for puzzle in SEEDS[::20]]
    puzzles += [MOST_SYMMETRIC] if form == "solution" else DEGENERATE
    pairs = zip(cluehunt.canon_transforms(puzzles, form), puzzles, strict=True)
    morphs = np.concatenate([transform.apply(puzzle) for transform, puzzle in pairs])
    assert (morphs.clip(max=1 if form == "pattern" else 9) == cluehunt.canon(puzzles, form)).all()


def test_transforms_invert_compose_and_read_back(rng):
    puzzle = Puzzle(SEEDS[0])
    transforms = cluehunt.canon_transforms(
        [reference.random_morph(SEEDS[0], rng) for _ in range(9)]
    )
    assert {transform.transposed for transform in transforms} == {False, True}
    for a in transforms:
        assert a.then(a.inverse()) == a.inverse().then(a) == Transform()
        assert Transform.parse(str(a)) == a
        for b in transforms:
            assert puzzle.morph(a.then(b)) == puzzle.morph(a).morph(b)


def test_a_transform_reads_as_documented():
    rows, columns = (0, 1, 2, 6, 7, 8, 3, 4, 5), (1, 0, 2, 3, 4, 5, 6, 7, 8)
    moved = reference.reorder(reference.transpose(SEEDS[0]), rows, columns)
    expected = moved.translate(str.maketrans("123456789", "234567891"))
    transform = Transform.parse("t/r123789456/c213456789/d234567891")
    assert to_strings(transform.apply(SEEDS[0])) == [expected]


@pytest.mark.parametrize(
    "text", ["", "r124356789/c123456789/d123456789", "r123456789/c123456789/d113456789"]
)
def test_what_is_no_transform(text):
    with pytest.raises(InputError):
        Transform.parse(text)


def test_automorphisms(variant):
    counts = cluehunt.automorphisms([EMPTY, "5" + EMPTY[1:], MOST_SYMMETRIC, SEEDS[0]])
    assert counts.tolist() == [3_359_232, 3_359_232 // 81, 648, 1]


def test_morphs_are_seeded_and_varied(run):
    first = run("morph", "--random-seed", 7, stdin=lines(*[f"{SEEDS[0]} tag"] * 50)).out
    assert first == lines(
        *(f"{p}\ttag" for p in to_strings(cluehunt.morph([SEEDS[0]] * 50, random_seed=7)))
    )
    assert len(set(first.splitlines())) == 50
    assert set(canon([line[:81] for line in first.splitlines()])) == {SEEDS[0]}


def test_the_command_adds_what_is_asked_for(run, rng):
    puzzle = reference.random_morph(SEEDS[3], rng)
    result = run("canon", "--automorphisms", "--transform", stdin=f"{puzzle} x")
    form, count, transform, tag = result.out.split()
    assert (form, count, tag) == (SEEDS[3], "1", "x")
    assert to_strings(Transform.parse(transform).apply(puzzle)) == [form]


def test_a_puzzle_without_the_form_stops_the_command_or_is_skipped(run):
    text = lines(SEEDS[0], EMPTY, SEEDS[1])
    forms = canon(SEEDS[:2], "solution")
    stopped = run("canon", "--form", "solution", stdin=text)
    assert (stopped.status, stopped.out) == (2, lines(forms[0]))
    assert "line 2: it has several solutions" in stopped.err
    skipped = run("canon", "--form", "solution", "--skip-bad", stdin=text)
    assert (skipped.status, skipped.out) == (0, lines(*forms))
    assert "line 2: skipped" in skipped.err


def test_bundled_seeds_are_their_own_form(variant):
    assert canon(SEEDS) == SEEDS


def test_clashing_clues_have_no_form():
    with pytest.raises(cluehunt.PuzzleError, match="puzzle 2: clues clash: r1c1 and r1c2"):
        cluehunt.canon([EMPTY, CLASHING])


@needs_extra
@pytest.mark.parametrize(("column", "form"), list(enumerate(ANY_PUZZLE[:3], 1)))
def test_published_forms(variant, run, column, form):
    rows = table(EXTRA / "expected/canonical-forms.tsv")
    result = run("canon", "--form", form, "--automorphisms", stdin=lines(*(row[0] for row in rows)))
    assert result.out == lines(*(f"{row[column]}\t{row[4]}" for row in rows))
