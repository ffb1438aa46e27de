"""Symmetries of patterns, the morphs that show them, and `select`."""

import functools
import random

import numpy as np
import pytest

import cluehunt
import reference
from cluehunt import InputError, Puzzle
from cluehunt.core.batch import to_strings
from cluehunt.core.patterns import KINDS
from helpers import (
    DATA,
    DIAGONAL_39,
    EMPTY,
    FORTIES,
    HARD,
    SEEDS,
    SPARSE,
    forms,
    lines,
    slow,
    table,
)
from reference_symmetry import IMAGES, shows

ORDERS = np.array(reference.LINE_ORDERS)


def pattern_of(puzzle):
    return "".join("." if symbol == "." else "x" for symbol in puzzle)


def kinds_by_brute_force(puzzle):
    """Tries all 3,359,232 cell maps, a cell at a time."""
    found = []
    for kind in KINDS:
        images = IMAGES[kind]
        for turned in (puzzle, reference.transpose(puzzle))[: 1 + (kind == "mirror")]:
            cells = np.array([symbol != "." for symbol in turned]).reshape(9, 9)
            rows, columns = np.divmod(np.arange(1296**2), 1296)
            for cell, other in ((a, b) for image in images for a, b in enumerate(image) if a != b):
                here = cells[ORDERS[rows, cell // 9], ORDERS[columns, cell % 9]]
                fits = here == cells[ORDERS[rows, other // 9], ORDERS[columns, other % 9]]
                rows, columns = rows[fits], columns[fits]
            found += [kind] * bool(len(rows))
    return list(dict.fromkeys(found))


def symmetric_puzzle(rng, kind):
    cells = set(rng.sample(range(81), rng.randint(4, 14)))
    for _ in range(4):
        cells |= {image[cell] for image in IMAGES[kind] for cell in cells}
    return reference.only(reference.random_grid(rng), cells)


@functools.cache
def reference_kinds(rounds):
    rng = random.Random(18)
    puzzles = [reference.random_morph(symmetric_puzzle(rng, kind), rng) for kind in KINDS * rounds]
    # One clue fewer makes a pattern that is nearly symmetric.
    puzzles += [reference.without(p, reference.clue_cells(p)[:1]) for p in puzzles[6::4]]
    return {puzzle: kinds_by_brute_force(puzzle) for puzzle in puzzles}


@pytest.mark.slow_if_sanitized
@pytest.mark.parametrize("rounds", [1, slow(4)])
def test_symmetries_agree_with_brute_force(variant, rounds):
    expected = reference_kinds(rounds)
    columns = cluehunt.symmetries(list(expected))
    found = [[kind for kind in KINDS if columns[kind][at]] for at in range(len(expected))]
    assert found == list(expected.values())


@pytest.mark.parametrize("kind", KINDS)
def test_a_symmetric_morph_is_a_morph_and_shows_the_symmetry(variant, run, rng, kind):
    shown = [symmetric_puzzle(rng, kind) for _ in range(60)]
    hidden = [reference.random_morph(puzzle, rng) for puzzle in shown]
    morphs = run("morph", "--symmetric", kind, stdin=lines(*hidden)).out.split()
    assert all(shows(morph, kind) for morph in morphs)
    assert to_strings(cluehunt.canon(morphs)) == to_strings(cluehunt.canon(hidden))
    assert run("morph", "--symmetric", kind, stdin=lines(*shown, EMPTY)).out == lines(*shown, EMPTY)
    assert run("morph", "--symmetric", kind, stdin=f"{SPARSE} mine").out == "none\tmine\n"


def test_expected_symmetries_of_puzzles_and_of_their_patterns(run):
    rows = table(DATA / "expected/symmetry.tsv")
    rows += [[pattern_of(puzzle), kinds] for puzzle, kinds in rows]
    rows += [["x" * 81, ",".join(KINDS)]]
    assert run("symmetry", stdin=lines(*(row[0] for row in rows))).out == lines(
        *map("\t".join, rows)
    )


def test_x_is_a_clue_only_beside_another_blank(run):
    drawn = Puzzle(SPARSE).show().translate(str.maketrans(reference.DIGITS, "X" * 9))
    printed = run("symmetry", stdin=lines(SPARSE.replace(".", "x"), drawn)).out
    assert printed == lines(f"{SPARSE}\tnone", f"{pattern_of(SPARSE)}\tnone")
    assert "it is a pattern" in run("morph", stdin=pattern_of(SPARSE)).err


def test_a_morph_onto_a_pattern_is_a_morph_and_has_it(variant, run, rng):
    for puzzle in [*SEEDS[:3], *HARD[:3], symmetric_puzzle(rng, "full")]:
        target = reference.random_morph(puzzle, rng)
        given = [reference.random_morph(puzzle, rng) for _ in range(8)]
        for typed in (target, pattern_of(target)):
            *morphs, own, other = run(
                "morph", "--onto", typed, stdin=lines(*given, target, SPARSE)
            ).out.split()
            assert {pattern_of(morph) for morph in morphs} == {pattern_of(target)}
            assert (forms(morphs), own, other) == (forms([puzzle]), target, "none")
            assert [sorted(morph) for morph in morphs] == [sorted(one) for one in given]


def test_a_printed_transform_can_be_applied(run):
    form, transform = run("canon", "--transform", stdin=SPARSE).out.split()
    assert run("morph", "--apply", transform, stdin=SPARSE).out == lines(form)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("morph --apply r123", "is not a transform"),
        ("morph --onto xx..", "--onto: not a pattern: it has 4 cells"),
        ("morph --symmetric full --random-seed 1", "only one of"),
        ("select --clues 39:37", "is not a size or a range"),
        ("select --clues :", "is not a size or a range"),
        ("select --clues 123", "is not a size or a range"),
        ("select --digits 10", "--digits must be from 0 to 9"),
    ],
)
def test_bad_options_are_refused(run, words, cause):
    result = run(*words.split(), stdin=SPARSE)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_select_agrees_with_a_test_of_each_puzzle(run, rng):
    puzzles = [row[0] for row in table(DATA / "expected/symmetry.tsv")] + HARD[:3] + SEEDS[:3]
    puzzles += [reference.random_morph(HARD[0], rng), HARD[1].replace("9", ".")]
    kinds = dict(table(DATA / "expected/symmetry.tsv"))
    tests = {
        "--clues 39": lambda p: p.count(".") == 42,
        "--clues 24:26 --clues 38:": lambda p: 24 <= 81 - p.count(".") <= 26 or p.count(".") <= 43,
        "--clues :23": lambda p: p.count(".") >= 58,
        "--digits 8": lambda p: len(set(p)) == 9,
        "--depth 3": lambda p: Puzzle(p).depth() == 3,
        f"--pattern {pattern_of(HARD[0])}": lambda p: (
            Puzzle(p).pattern() == Puzzle(HARD[0]).pattern()
        ),
        "--symmetry diagonal --clues :30": lambda p: (
            "diagonal" in kinds.get(p, "") and p.count(".") > 50
        ),
    }
    for options, passes in tests.items():
        printed = run("select", *options.split(), stdin=lines(*puzzles)).out
        assert printed == lines(*filter(passes, puzzles)) != "", options


def test_select_prints_lines_as_they_were_given(run):
    forty = FORTIES[0]
    given = [
        f"7; {forty.replace('.', '0')} ;Zo\xeb",
        f'  "{forty}",x',
        forty.replace(".", "x"),
        forty,
    ]
    text = lines("# title", given[0], SPARSE, *given[1:], Puzzle(forty).show())
    assert run("select", "--clues", 40, stdin=text).out == lines(*given, forty)
    assert (run("select", "--clues", 17, stdin=text).raw, run("select").status) == (b"", 0)


def test_python_refuses_what_is_no_kind_or_no_single_pattern():
    with pytest.raises(InputError, match="there is no symmetry 'spiral'"):
        cluehunt.select(SPARSE, symmetry="spiral")
    with pytest.raises(InputError, match="give one pattern, not 2"):
        cluehunt.morph_onto(SPARSE, FORTIES)


def test_a_canonical_pattern_is_taken_wherever_a_pattern_is():
    pattern = cluehunt.canon(SPARSE, "pattern")
    assert cluehunt.select([SPARSE, *FORTIES], pattern=pattern).tolist() == [True, False, False]
    assert ((cluehunt.morph_onto(SPARSE, pattern) != 0) == pattern).all()
    assert pattern.max() == 1


def test_select_tells_minimal_and_automorphic_puzzles(run):
    grid, multi = str(Puzzle(SPARSE).solve()), reference.without(SPARSE, [0])
    text = lines(SPARSE, grid, multi, DIAGONAL_39, EMPTY)
    assert run("select", "--minimal", stdin=text).out == lines(SPARSE, DIAGONAL_39)
    assert run("select", "--automorphic", stdin=text).out == lines(DIAGONAL_39, EMPTY)
    passes = cluehunt.select(text.split(), minimal=True, automorphic=True)
    assert passes.tolist() == [False, False, False, True, False]


@pytest.mark.parametrize("cells", ["x.", "*.", "#.", "10", "X-"])
def test_commands_that_look_only_at_patterns_read_a_list_of_them(run, tmp_path, cells):
    puzzles = [*to_strings(cluehunt.generate(symmetry="full", random_seed=1)), SPARSE]
    first, second = (pattern_of(one).translate(str.maketrans("x.", cells)) for one in puzzles)
    text, drawn = lines(first, second), lines(*(first[at : at + 9] for at in range(0, 81, 9)))
    assert run("select", "--symmetry=full", stdin=text).out == (
        line := lines(first.replace("#", "x"))
    )
    assert run("select", "--symmetry=full", stdin=drawn).out.replace("1", "x") == lines(
        pattern_of(puzzles[0])
    )
    canon = "canon", "--form=pattern"
    assert run(*canon, stdin=text).out == run(*canon, stdin=lines(*puzzles)).out
    (dealt := tmp_path / "dealt").write_text(drawn)
    assert run("select", "--pattern", dealt, stdin=text).out == line
    assert run("morph", "--onto", dealt, stdin=puzzles[0]).out == lines(puzzles[0])
    assert run("select", "--minimal", stdin=text).status == 2


def test_a_file_that_stands_for_a_pattern_must_hold_one(run, tmp_path):
    (dealt := tmp_path / "dealt").write_text(lines(pattern_of(SPARSE), pattern_of(HARD[0])))
    assert "holds 2 patterns; give one" in run("select", "--pattern", dealt, stdin=SPARSE).err
