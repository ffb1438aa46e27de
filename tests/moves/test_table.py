"""The table of moves: how they are spelt, and which covers which."""

from itertools import product

import pytest

from cluehunt import InputError
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.moves.table import Job, move_named, parse_moves
from helpers import puzzle_of


@pytest.mark.parametrize(
    ("text", "stored", "printed"),
    [
        ("39:3", "near:3", "39:3"),
        (" 18:02+01 ", "near:2+1", "18:2+1"),
        ("39:1+0", "near:1+0", "39:1+0"),
        ("22:03x", "pattern:3x", "22:3x"),
        ("39:swaps", "swaps", "39:swaps"),
        ("25:1+1/tridagon", "near:1+1/tridagon", "25:1+1/tridagon"),
    ],
)
def test_a_move_is_stored_and_printed_in_one_way(text, stored, printed):
    [(name, clues)] = parse_moves(text, ["walk"])
    assert (name, str(Job(name, clues))) == (stored, printed)


def test_a_move_that_is_no_bare_number_needs_no_size():
    assert parse_moves("twins,39:2,2+1", []) == [
        ("twins", None),
        ("near:2", 39),
        ("near:2+1", None),
    ]


@pytest.mark.parametrize(
    "text", ["", "3", "near", "39:near", "39:near:3", "39:2+", "39:twin", "walk/tridagon"]
)
def test_what_is_no_move_is_told_every_spelling(text):
    spellings = r"CLUES:DELETED \(39:3\), .* \(18:2\+1\), .* \(22:3x\), .* \(20:4\+2o\), "
    spellings += "twins, swaps, expand, add or walk$"
    with pytest.raises(InputError, match=f"is not a move; write {spellings}"):
        parse_moves(text, ["walk"])


@pytest.mark.parametrize("text", ["39:0", "3:4", "82:1", "82:twins", "18+1"])
def test_impossible_numbers_are_refused(text):
    with pytest.raises(InputError, match="81"):
        parse_moves(text, ["walk"])


@pytest.mark.slow_if_sanitized
def test_a_move_covers_exactly_those_whose_results_it_always_holds():
    names = ["near:1", "near:2", "near:1+1", "near:2+1", "near:1+2", "near:2+2"]
    parents = as_batch([puzzle_of(33, index) for index in range(2)])
    with ThreadExecutor(1) as executor:
        outcomes = {name: executor.submit(move_named(name), parents).result() for name in names}
    found = {name: set(to_strings(outcome.puzzles)) for name, outcome in outcomes.items()}
    for wide, narrow in product(names, repeat=2):
        covers = move_named(wide).covers(move_named(narrow))
        assert covers == (found[wide] >= found[narrow]), (wide, narrow)
    assert not move_named("near:5").covers(move_named("twins"))
