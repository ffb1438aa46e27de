import functools
import random

import pytest

import cluehunt
import reference
from cluehunt.batch import to_strings
from helpers import CLASHING, EMPTY, EXTRA, SEEDS, lines, needs_extra, table


def canon(puzzles, form="subcanon"):
    return to_strings(cluehunt.canon(puzzles, form))


@functools.cache
def by_brute_force():
    rng = random.Random(3)
    puzzles = [reference.random_puzzle(rng, clues) for clues in (12, 17, 22, 30, 39, 55)]
    puzzles.append("." * 27 + reference.random_puzzle(rng, 30)[27:])
    return {puzzle: reference.subcanon(puzzle) for puzzle in puzzles}


def test_subcanon_agrees_with_brute_force(variant):
    assert canon(list(by_brute_force())) == list(by_brute_force().values())


def test_all_morphs_share_one_form_at_every_size(variant, rng):
    puzzles = [reference.random_puzzle(rng, clues) for clues in range(82)]
    forms = canon(puzzles)
    assert [form.count(".") for form in forms] == [puzzle.count(".") for puzzle in puzzles]
    assert canon(forms) == forms
    for _ in range(5):
        assert canon([reference.random_morph(puzzle, rng) for puzzle in puzzles]) == forms


def test_bundled_seeds_are_their_own_form(variant):
    assert canon(SEEDS) == SEEDS


def test_clashing_clues_have_no_form():
    with pytest.raises(cluehunt.PuzzleError, match="puzzle 2: clues clash: r1c1 and r1c2"):
        cluehunt.canon([EMPTY, CLASHING])


@needs_extra
def test_published_forms(variant, run):
    rows = table(EXTRA / "expected/canonical-forms.tsv")
    result = run("canon", stdin=lines(*(row[0] for row in rows)))
    assert result.out == lines(*(row[1] for row in rows))
