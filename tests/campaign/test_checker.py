import ast
import sys
from pathlib import Path

import pytest

import cluehunt
import reference
from cluehunt.campaign import checker
from cluehunt.core.batch import to_strings
from helpers import CLASHING, EMPTY, FORTIES, HARD, SEEDS, SPARSE, eased, forms, puzzle_of

CAUSES = {
    "minimal": "None",
    "redundant": "can be spared",
    "irreducible": "several solutions",
    "multiple": "several solutions",
    "unsolvable": "no solution",
}


def test_it_imports_only_the_standard_library():
    tree = ast.parse(Path(checker.__file__).read_text())
    names = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    names += [a.name for node in ast.walk(tree) if isinstance(node, ast.Import) for a in node.names]
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


def test_its_verdicts_are_the_reference_s(rng):
    puzzles = [*FORTIES, SPARSE, EMPTY]
    for puzzle in [*rng.sample(SEEDS, 3), puzzle_of(30)]:
        clue, blank = rng.choice(reference.clue_cells(puzzle)), puzzle.rindex(".")
        changed = [reference.put(puzzle, blank, digit) for digit in reference.DIGITS]
        puzzles += [puzzle, reference.put(puzzle, clue, "."), *changed]
    seen = set()
    for puzzle in forms(puzzle for puzzle in puzzles if not reference.clashes(puzzle)):
        seen.add(verdict := reference.verdict(puzzle))
        assert CAUSES[verdict] in str(checker.fault(puzzle))
    assert len(seen) >= 4
    assert checker.fault(CLASHING) == "it has no solution"


def test_the_clue_it_names_can_be_spared():
    puzzle = reference.put(SEEDS[0], 0, next(reference.solutions(SEEDS[0]))[0])
    row, column = map(int, checker.fault(puzzle).split(": r")[1][:3].split("c"))
    assert not reference.witness(puzzle, 9 * row + column - 10)


@pytest.mark.parametrize("clues", [0, 1, 3, 6, 10, 17, 25, 39, 60])
def test_its_subcanon_form_is_the_kernel_s(rng, clues):
    puzzles = [reference.random_puzzle(rng, clues) for _ in range(6)]
    puzzles += [reference.random_morph(reference.without(p, range(27)), rng) for p in puzzles]
    assert list(map(checker.subcanon, puzzles)) == to_strings(cluehunt.canon(puzzles))


def test_only_the_canonical_morph_passes(rng):
    assert checker.fault(SEEDS[0]) is None
    relabelled = SEEDS[0].translate(str.maketrans("89", "98"))
    for morph in (reference.random_morph(SEEDS[0], rng), relabelled):
        assert checker.fault(morph) == "it is not in subcanon form"
    assert checker.fault(SEEDS[0][1:]) == "it is not 81 digits and blanks"


def test_its_depths_are_the_kernel_s(rng):
    for depth, count in ((0, 2), (1, 6), (2, 4)):
        for puzzle in eased(rng, depth, count):
            assert checker.depth_fault(puzzle, depth) is None
            assert checker.depth_fault(puzzle, 3) == f"its depth is {depth}, not 3"
    assert checker.depth_fault(HARD[0], 4) == "its depth is 3, not 4"
    assert checker.depth_fault(HARD[0], 2, most=2) is None
