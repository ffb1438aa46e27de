import reference
from cluehunt.core.batch import to_strings
from cluehunt.core.random_puzzles import random_minimal


def test_random_seeds_are_minimal_and_repeatable():
    puzzles = to_strings(random_minimal(5, 1))
    assert all(map(reference.is_minimal, puzzles))
    assert puzzles == to_strings(random_minimal(5, 1)) != to_strings(random_minimal(5, 2))
