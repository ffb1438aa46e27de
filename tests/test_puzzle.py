import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import cluehunt
from cluehunt import InputError, Puzzle, Verdict
from cluehunt.core.batch import pack, to_strings, unpack
from helpers import CLASHING, EMPTY, FORTIES, SEEDS

batches = arrays(np.uint8, st.tuples(st.integers(0, 6), st.just(81)), elements=st.integers(0, 9))


def test_the_record_puzzle():
    puzzle = Puzzle(FORTIES[0])
    assert (puzzle.clue_count, puzzle.is_minimal(), puzzle.is_unique()) == (40, True, True)
    assert [other.clue_count for other in puzzle.near(minus=1)] == [40, 40]
    assert puzzle.solve().check() is Verdict.REDUNDANT
    assert Puzzle(EMPTY).solve() is None


def test_a_puzzle_is_a_value():
    puzzle = Puzzle(SEEDS[0])
    cells = np.asarray(puzzle)
    same = [SEEDS[0].replace(".", "0"), cells, cells.tolist(), cells.reshape(9, 9), puzzle]
    assert {Puzzle(form) for form in same} == {puzzle}
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle
    assert repr(puzzle) == f"Puzzle('{SEEDS[0]}')"
    cells[:] = 0
    assert str(puzzle) == SEEDS[0]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (SEEDS[0][:80], "80 cells"),
        ("é" + SEEDS[0][1:], "'é' is neither"),
        (CLASHING, "r1c1 and r1c2"),
        ([10] * 81, "1 to 9"),
        ([256] + [0] * 80, "1 to 9"),
        ([0.5] * 81, "integers"),
        ([0] * 80, "shape"),
        (SEEDS[:2], "one puzzle"),
        (None, "expected puzzles"),
    ],
)
def test_what_is_not_a_puzzle(cells, cause):
    with pytest.raises(InputError, match=cause):
        Puzzle(cells)


def test_functions_take_puzzles_in_any_shape():
    batch = cluehunt.as_batch(SEEDS[:4])
    shapes = [map(Puzzle, SEEDS[:4]), np.asfortranarray(batch), batch.astype(int), batch.tolist()]
    for puzzles in [*shapes, np.array(SEEDS[:4])]:
        assert to_strings(cluehunt.canon(puzzles)) == SEEDS[:4]


@given(batches)
def test_keys_keep_the_puzzles_and_their_order(batch):
    assert to_strings(unpack(np.sort(pack(batch)))) == sorted(to_strings(batch))
