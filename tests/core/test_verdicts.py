import functools
from xml.etree import ElementTree

import numpy as np
import pytest

import cluehunt
import reference
from cluehunt import Puzzle
from cluehunt.core import solving
from cluehunt.core.batch import to_strings
from helpers import CLASHING, EMPTY, EXTRA, SEEDS, SPARSE, lines, needs_extra, puzzle_of, table

SEVERAL = reference.without(SEEDS[0], reference.clue_cells(SEEDS[0])[:3])
SVG = "{http://www.w3.org/2000/svg}"


def test_an_explanation_proves_the_verdict(variant, rng):
    puzzles = [SEEDS[0], SEVERAL, *(reference.random_puzzle(rng, n) for n in (0, 25, 35, 45, 81))]
    for puzzle, (spare, witnesses) in zip(puzzles, cluehunt.explain(puzzles), strict=True):
        cells = reference.clue_cells(puzzle)
        assert spare == [cell for cell in cells if not reference.witness(puzzle, cell)]
        assert sorted([*spare, *witnesses]) == cells
        for cell, grid in witnesses.items():
            assert "." not in grid
            assert not reference.clashes(grid)
            assert [other for other in cells if grid[other] != puzzle[other]] == [cell]


def test_check_explains(run):
    grid = next(reference.solutions(SPARSE))
    redundant = reference.put(SPARSE, 1, grid[1])
    rows = run("check", "--explain", stdin=lines(redundant, f"{CLASHING} tag")).out.splitlines()
    _, clues, verdict, spare, proofs = rows[0].split("\t")
    assert (clues, verdict) == ("23", "redundant")
    assert "r1c2" in spare.split(",")
    assert len(spare.split(",")) + len(proofs.split(",")) == 23
    assert rows[1] == f"{CLASHING}\t2\tunsolvable\t-\t-\ttag"


@pytest.mark.parametrize("at_a_time", [4, 1 << 16])
def test_solve_all(run, monkeypatch, at_a_time):
    monkeypatch.setattr(solving, "_SOLUTIONS_AT_A_TIME", at_a_time)
    expected = [f"{SEVERAL}\t{grid}\tx" for grid in reference.solutions(SEVERAL)]
    assert len(expected) > 4
    result = run("solve", "--all", stdin=lines(f"{SEVERAL} x", CLASHING))
    assert sorted(result.out.splitlines()) == [*sorted(expected), f"{CLASHING}\tnone"]
    cut = run("solve", "--all", "--limit", 7, stdin=EMPTY)
    assert len(set(cut.out.splitlines())) == 7
    assert "more than 7 solutions" in cut.err


def test_expansions_agree_with_the_reference(variant, rng):
    puzzles = [reference.random_puzzle(rng, clues) for clues in range(0, 82, 3)] + SEEDS[:5]
    assert to_strings(cluehunt.expand(puzzles)) == list(map(reference.expansion, puzzles))


def test_singles_that_meet_a_contradiction_are_an_error(run):
    result = run("expand", stdin="12345678." + "." * 17 + "9" + "." * 54)
    assert result.status == 2
    assert "line 1: singles lead to a contradiction" in result.err


@functools.cache
def shallow_depths():
    puzzles = [puzzle_of(clues) for clues in range(23, 29)]
    solved = {p: ["." not in reference.expansion(p, depth) for depth in (0, 1)] for p in puzzles}
    return {puzzle: flags.index(True) for puzzle, flags in solved.items()}


def test_depths_agree_with_the_reference(variant):
    assert set(shallow_depths().values()) == {0, 1}
    assert cluehunt.depth(list(shallow_depths())).tolist() == list(shallow_depths().values())


def test_only_unique_puzzles_have_a_depth(run):
    hopeless = "12345678." + "." * 17 + "9" + "." * 54
    assert run("depth", stdin=lines(SEVERAL, hopeless)).out.split()[1::2] == ["multiple", "none"]
    assert Puzzle(SEVERAL).depth() is None


def test_a_drawn_puzzle_reads_back(run):
    drawn = run("show", stdin=lines(f"{SEEDS[0]} first", SPARSE, EMPTY)).out
    assert drawn.startswith(f"# first\n{Puzzle(SEEDS[0]).show()}\n\n+---")
    assert run("convert", stdin=drawn).out == lines(SEEDS[0], SPARSE, EMPTY)


def test_a_picture_is_one_document_in_which_tags_stay_text(run):
    text = f"{SEEDS[0]} <script>&\x01caf".encode() + b"\xe9\n" + lines(*SEEDS[1:6]).encode()
    groups = ElementTree.fromstring(run("show", "--svg", stdin=text).raw).findall(f"{SVG}g")
    *digits, caption = [text.text for text in groups[0].findall(f"{SVG}text")]
    assert (len(groups), "".join(digits)) == (6, SEEDS[0].replace(".", ""))
    assert caption == "<script>& caf\xe9"
    assert ElementTree.fromstring(Puzzle(SPARSE)._repr_svg_()).tag == f"{SVG}svg"


@needs_extra
def test_published_depths(run):
    rows = table(EXTRA / "expected/te-depth.tsv")
    assert run("depth", stdin=lines(*(row[0] for row in rows))).out == lines(*map("\t".join, rows))


@needs_extra
def test_published_expansions(variant, run):
    puzzles, expanded = zip(*table(EXTRA / "expected/singles-expansion.tsv"), strict=True)
    assert run("expand", stdin=lines(*puzzles)).out == lines(*expanded)


@needs_extra
def test_what_is_known_of_the_published_39s():
    puzzles = cluehunt.read(EXTRA / "lists/39s-published-2650.txt")
    assert len(puzzles) == 2650
    assert not cluehunt.check(puzzles).any()
    assert np.array_equal(cluehunt.canon(puzzles), puzzles)
    assert (cluehunt.depth(puzzles) == 1).all()
    assert not len(cluehunt.twins(puzzles))


@needs_extra
def test_what_is_known_of_the_17s():
    puzzles = cluehunt.read(EXTRA / "lists/17s-49158.txt")
    for form in ("subcanon", "minlex", "patminlex", "solution"):
        assert len(set(to_strings(cluehunt.canon(puzzles, form)))) == 49_158
    assert cluehunt.expand(puzzles).all(axis=1).sum() == 21_905
