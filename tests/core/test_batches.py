"""What a user can do with a batch, and what is said of a file's name in a puzzle's place."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import cluehunt
from cluehunt import InputError, Puzzle, Transform
from helpers import FORTIES, SEEDS, SPARSE

SOME = SEEDS[:3]
MAKERS = {
    "as_batch": lambda _: cluehunt.as_batch(SOME),
    "bundled_seeds": lambda _: cluehunt.bundled_seeds(),
    "read": lambda _: cluehunt.read(Path(cluehunt.__file__).parent / "data/39s.txt"),
    "canon": lambda _: cluehunt.canon(SEEDS, threads=2),
    "expand": lambda _: cluehunt.expand(SOME),
    "solve": lambda _: cluehunt.solve(SOME).grids,
    "morph": lambda _: cluehunt.morph(SOME, random_seed=1),
    "morph_onto": lambda _: cluehunt.morph_onto(SOME, SOME[0]),
    "morph_symmetric": lambda _: cluehunt.morph_symmetric(SOME, "mirror"),
    "apply": lambda _: Transform(transposed=True).apply(SOME),
    "near": lambda _: cluehunt.near(SOME, minus=1),
    "near_multi": lambda _: cluehunt.near_multi(SOME, minus=1).multi,
    "minus": lambda _: cluehunt.minus(SOME, 1),
    "plus": lambda _: cluehunt.plus(SOME, 0),
    "minimize": lambda _: cluehunt.minimize(SOME),
    "twins": lambda _: cluehunt.twins(SOME, redundant_too=True),
    "swaps": lambda _: cluehunt.swaps(SEEDS[0], min_clues=35),
    "fill": lambda _: cluehunt.fill(SOME),
    "union": lambda _: cluehunt.union(SOME),
    "intersect": lambda _: cluehunt.intersect(SOME, SEEDS),
    "diff": lambda _: cluehunt.diff(SEEDS, SOME),
    "cluster": lambda _: cluehunt.cluster(SOME, "pattern").puzzles,
    "evidence": lambda _: cluehunt.cluster(SEEDS, "twins").links[0].evidence,
    "export_campaign": cluehunt.export_campaign,
    "export_scores": lambda campaign: cluehunt.export_scores(campaign, clues=39).puzzles,
    "a slice": lambda _: cluehunt.bundled_seeds()[5:9],
    "a mask": lambda _: cluehunt.as_batch(SOME)[[True, False, True]],
    "joined": lambda _: np.concatenate([np.array(cluehunt.as_batch(SOME)), cluehunt.union(SOME)]),
    "pickled": lambda _: pickle.loads(pickle.dumps(cluehunt.as_batch(SOME))),
}


@pytest.mark.parametrize("name", MAKERS)
def test_in_compares_whole_puzzles(closed, name):
    batch = MAKERS[name](closed)
    for puzzle, expected in [(cluehunt.as_strings(batch)[-1], True), (FORTIES[0], False)]:
        for item in (puzzle, Puzzle(puzzle), cluehunt.as_batch(puzzle)[0]):
            assert (item in batch) is expected


def test_a_batch_is_otherwise_an_ordinary_array():
    batch = cluehunt.as_batch(SOME)
    assert (8 in batch, 10 in batch, 8 in batch[0]) == (True, False, True)
    assert type(batch.max()) is np.uint8
    assert type(batch != 0) is type(batch.sum(axis=1)) is np.ndarray
    assert (batch == Puzzle(SOME[1])).all(axis=1).tolist() == [False, True, False]
    with pytest.raises(InputError, match="takes one puzzle, not 3"):
        assert batch in batch


@pytest.mark.parametrize("name", ["path", "lists/39s.txt", "C:\\my lists\\a.gz", "39"])
@pytest.mark.parametrize(
    "function",
    [
        cluehunt.union,
        cluehunt.check,
        cluehunt.fill,
        lambda name: cluehunt.run_hunt("c", seeds=name),
    ],
)
def test_a_string_that_names_a_file_is_told_how_to_give_one(tmp_path, monkeypatch, function, name):
    monkeypatch.chdir(tmp_path)
    Path("39").write_text(SPARSE)
    with pytest.raises(InputError, match=r"is not 81 cells; .*`cluehunt.read`.*`pathlib.Path`"):
        function(name)


@pytest.mark.parametrize("text", [SPARSE[:79] + "ab", f"{SPARSE} a tag"])
def test_a_slip_in_a_puzzle_is_not_taken_for_a_file(text):
    with pytest.raises(InputError, match="is neither a digit nor a blank"):
        cluehunt.check(text)


@pytest.mark.parametrize("mark", "*#1")
def test_a_typed_pattern_may_have_any_mark(mark):
    pattern = "".join("." if cell == "." else "x" for cell in SEEDS[0])
    expected = {name: list(has) for name, has in cluehunt.symmetries(pattern).items()}
    found = cluehunt.symmetries(pattern.replace("x", mark))
    assert {name: list(has) for name, has in found.items()} == expected
    assert not any(has for [has] in expected.values())


def test_a_typed_puzzle_is_never_misread_as_another():
    with pytest.raises(cluehunt.InputError, match="it is a pattern"):
        cluehunt.as_batch("*.." * 27)
    from_0 = "".join(cell if cell == "." else str(int(cell) - 1) for cell in FORTIES[0])
    with pytest.raises(cluehunt.InputError, match="may run from 0 to 8"):
        cluehunt.as_batch(from_0)
