"""The moves of a hard hunt, beside the public functions that spell them out."""

import pytest

import cluehunt
import reference
from cluehunt import Puzzle
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.moves.table import move_named
from helpers import HARD, SPARSE, eased


def results(name, puzzles, memory=None):
    """For each source, its distinct results, or None if it was left unfinished."""
    with ThreadExecutor(1, memory) as executor:
        outcome = executor.submit(move_named(name), as_batch(puzzles)).result()
    found = [set(to_strings(outcome.puzzles[outcome.sources == at])) for at in range(len(puzzles))]
    assert not any(found[at] for at in outcome.unfinished)
    return [None if at in outcome.unfinished else one for at, one in enumerate(found)]


def inside(puzzles):
    small = [puzzle for puzzle in to_strings(cluehunt.expand(puzzles)) if puzzle.count(".") >= 41]
    return set(to_strings(cluehunt.minimize(small)))


def hardness(puzzle):
    return tuple(Puzzle(puzzle).rate(by="depth,rating").values())


def test_expand_lists_the_minimal_puzzles_in_an_expansion_that_is_not_too_full():
    easy = reference.without(str(Puzzle(SPARSE).solve()), range(9))
    assert results("expand", [*HARD[:4], easy]) == [*(inside([p]) for p in HARD[:4]), set()]


@pytest.mark.slow_if_sanitized
def test_add_tries_every_clue_that_leaves_the_puzzle_hard(rng):
    puzzles = [*HARD[:2], *eased(rng, 2, 1)]
    found = results("add", puzzles)
    for puzzle, own in zip(puzzles, found, strict=True):
        expansion, solution = reference.expansion(puzzle), next(reference.solutions(puzzle))
        blanks = [cell for cell in range(81) if expansion[cell] == "."]
        larger = [reference.put(expansion, cell, solution[cell]) for cell in blanks]
        least = min(hardness(puzzle), (2, 7))
        assert own == inside([one for one in larger if hardness(one) >= least])
    assert any(found)


def test_a_source_with_too_many_results_gives_none():
    assert None in results("add", HARD[:3], memory=4000)


def test_the_tridagon_test_drops_exactly_the_results_without_one():
    for every, kept in zip(
        *(results(f"near:1+1{end}", HARD[:3]) for end in ("", "/tridagon")), strict=True
    ):
        assert kept == {one for one in every if Puzzle(one).rate(by="tridagon")["tridagon"]} < every
