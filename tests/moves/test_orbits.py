"""The move that deletes and adds whole orbits, against trying every filling."""

import functools
import random

import pytest

import cluehunt
import reference
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.core.constraints import Symmetric
from cluehunt.moves.in_place import in_place
from cluehunt.moves.table import covers, move_named
from helpers import slow, slow_if_sanitized
from reference_symmetry import orbit_move


@functools.cache
def source_and_neighbours(kind, lying_kind, minus, plus):
    [puzzle] = to_strings(cluehunt.generate(symmetry=lying_kind, random_seed=minus + plus))
    source = reference.random_morph(puzzle, random.Random(1))
    return source, orbit_move(source, kind, minus, plus)


def neighbours(source, kind, name, threads):
    move = in_place(move_named(name).under(Symmetric(kind)))
    with ThreadExecutor(threads, None) as executor:
        return sorted(set(to_strings(executor.submit(move, as_batch(source)).result().puzzles)))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("kind", "lying_kind", "minus", "plus"),
    [
        ("half-turn", "half-turn", 2, 2),
        ("diagonal", "diagonal", 2, 2),
        ("mirror", "mirror", 2, 2),
        ("sticks", "sticks", 2, 2),
        # These patterns have the symmetry in two ways, with other orbits in each.
        slow("mirror", "both-mirrors", 2, 2),
        slow_if_sanitized("diagonal", "both-diagonals", 2, 2),
        slow_if_sanitized("diagonal", "diagonal", 3, 2),
        slow_if_sanitized("half-turn", "half-turn", 2, 3),
        slow("quarter-turn", "quarter-turn", 4, 4),
        slow("both-diagonals", "both-diagonals", 4, 4),
        slow("both-mirrors", "both-mirrors", 4, 4),
        slow("full", "full", 4, 4),
    ],
)
def test_it_finds_what_trying_every_filling_finds(variant, kind, lying_kind, minus, plus, threads):
    source, expected = source_and_neighbours(kind, lying_kind, minus, plus)
    assert neighbours(source, kind, f"orbits:{minus}+{plus}o", threads) == expected
    assert expected or plus < minus


def test_a_wider_move_covers_a_narrower_one_only_if_it_may_gain_as_much():
    pairs = ("4+4o", "2+2o"), ("4+3o", "3+2o"), ("4+2o", "2+2o"), ("2+4o", "4+4o")
    assert [covers(f"orbits:{a}", f"orbits:{b}") for a, b in pairs] == [True, True, False, False]
