"""`show --candidates`."""

import re
from itertools import combinations

import pytest

import cluehunt
import reference
from helpers import HARD, SPARSE, lines


def sees(a, b):
    return a // 9 == b // 9 or a % 9 == b % 9 or (a // 27, a % 9 // 3) == (b // 27, b % 9 // 3)


def marks_in(text):
    return re.findall(r"\*?\d+", "".join(line for line in text.split("\n") if line.startswith("|")))


@pytest.mark.parametrize("puzzle", [SPARSE, *HARD[:8]])
def test_the_marks_are_the_candidates_after_singles(puzzle, rng):
    puzzle = reference.random_morph(puzzle, rng)
    grid = reference.expansion(puzzle)
    expected = [
        grid[cell].strip(".")
        or "".join(sorted(set("123456789") - {grid[at] for at in range(81) if sees(at, cell)}))
        for cell in range(81)
    ]
    text = cluehunt.Puzzle(puzzle).show(candidates=True)
    assert [mark.lstrip("*") for mark in marks_in(text)] == expected


@pytest.mark.parametrize("puzzle", HARD)
def test_a_tridagon_is_named_with_its_cells_and_guardians(puzzle, rng):
    puzzle = cluehunt.Puzzle(reference.random_morph(puzzle, rng))
    *_, tridagon, guardians = (text := puzzle.show(candidates=True)).split("\n")
    marks, digits = marks_in(text), re.search(r"digits (\d{3})", tridagon)[1]
    cells = [9 * int(row) + int(column) - 10 for row, column in re.findall(r"r(\d)c(\d)", tridagon)]
    assert cells == [cell for cell in range(81) if marks[cell][0] == "*"]
    assert all(set(digits) <= set(marks[cell]) for cell in cells)
    # Each of the twelve cells sees two others in its box, one in its row and one in its column.
    assert sum(sees(a, b) for a, b in combinations(cells, 2)) == 12 * 4 // 2
    others = [
        f"{d}r{c // 9 + 1}c{c % 9 + 1}" for c in cells for d in marks[c][1:] if d not in digits
    ]
    assert guardians.split()[1:] == others
    assert len(others) == puzzle.rate(by="tridagon")["tridagon"]


def test_the_text_reads_back_as_the_puzzles(run):
    puzzles = lines(*HARD[:3], SPARSE)
    shown = run("show", "--candidates", stdin=puzzles).out
    assert run("check", stdin=shown).out == run("check", stdin=puzzles).out


def test_a_contradiction_is_said(run):
    assert "no solution" in run("show", "--candidates", "12345678." + "........9" + "." * 63).out
