"""What a notebook needs: results as columns, tags that can be written, and readable help."""

import inspect

import numpy as np
import pandas as pd
import pytest

import cluehunt
from cluehunt import InputError, Verdict, as_strings
from helpers import EMPTY, SEEDS, lines

PUZZLES = [*as_strings(cluehunt.morph(SEEDS[:2], random_seed=1)), EMPTY]


@pytest.fixture
def frame():
    return pd.DataFrame({"puzzle": PUZZLES}, index=[7, 3, 9])


@pytest.mark.parametrize(
    "function",
    [
        cluehunt.canon,
        cluehunt.expand,
        cluehunt.morph,
        lambda puzzles: cluehunt.solve(puzzles).grids,
    ],
)
def test_a_batch_becomes_a_column_of_strings_and_stays_an_array(frame, function):
    frame["result"] = batch = function(frame.puzzle)
    assert frame.result.tolist() == as_strings(batch)
    assert (isinstance(batch, np.ndarray), batch.shape, batch.dtype) == (True, (3, 81), np.uint8)
    frame[list(range(81))] = batch
    assert frame[list(range(81))].to_numpy().tolist() == pd.DataFrame(batch).to_numpy().tolist()
    assert pd.DataFrame(batch).to_numpy().tolist() == batch.tolist()


def test_verdicts_show_their_names_and_still_equal_their_values(frame):
    frame["verdict"] = verdicts = cluehunt.check(frame.puzzle)
    assert frame.verdict.to_csv(index=False).split()[1:] == ["minimal", "minimal", "irreducible"]
    assert "irreducible" in repr(frame.verdict)
    assert repr(verdicts) == "verdicts(['minimal', 'minimal', 'irreducible'])"
    for minimal in ("minimal", Verdict.MINIMAL, 0):
        assert (frame.verdict == minimal).tolist() == [True, True, False]
        assert (frame.verdict != minimal).tolist() == [False, False, True]
    assert (verdicts.dtype, verdicts.tolist()) == (np.uint8, [0, 0, 2])


def test_properties_and_neighbours_are_columns(frame):
    assert pd.DataFrame(cluehunt.describe(frame.puzzle)).depth.isna().tolist() == [
        False,
        False,
        True,
    ]
    frame["minus"] = cluehunt.nearest(frame.puzzle, SEEDS[1:2])["minus"]
    assert frame.minus.tolist() == [cluehunt.distance(SEEDS[0], SEEDS[1])[0].minus, 0, 0]


def test_tags_survive_reading_and_writing(tmp_path):
    text = lines(f"{PUZZLES[0]}\tZoë's 100%\t9.1", PUZZLES[1], f"{EMPTY}\tNone")
    (tmp_path / "in").write_text(text, encoding="utf-8")
    columns = cluehunt.read_tagged(tmp_path / "in")
    for arguments in ([columns], [pd.DataFrame(columns)], columns.values()):
        cluehunt.write(tmp_path / "out", *arguments)
        assert (tmp_path / "out").read_text(encoding="utf-8") == text


def test_the_other_columns_of_a_frame_make_the_tag(frame, tmp_path):
    cluehunt.write(tmp_path / "out", frame.assign(er=[9.1, None, 7.2], by=["a", "b", None]))
    assert cluehunt.read_tagged(tmp_path / "out")["puzzle"] == PUZZLES
    tags = [line[81:] for line in (tmp_path / "out").read_text().splitlines()]
    assert tags == ["\t9.1\ta", "\t\tb", "\t7.2"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((PUZZLES, ["a"]), "1 tag for 3 puzzles"),
        ((PUZZLES, ["a", f"b\n{EMPTY}", "c"]), "puzzle 2: its tag has a line break"),
        (({"grid": PUZZLES},), 'no column "puzzle"'),
    ],
)
def test_tags_that_do_not_fit_are_refused_and_nothing_is_written(tmp_path, arguments, cause):
    with pytest.raises(InputError, match=cause):
        cluehunt.write(tmp_path / "out", *arguments)
    assert not (tmp_path / "out").exists()


def test_every_function_has_a_signature_that_can_be_read():
    functions = filter(inspect.isfunction, (getattr(cluehunt, name) for name in cluehunt.__all__))
    methods = (one for _, one in inspect.getmembers(cluehunt.Puzzle, inspect.isfunction))
    assert max(len(str(inspect.signature(one))) for one in (*functions, *methods)) < 500
    assert "seconds=None, idle=None" in str(inspect.signature(cluehunt.run_hunt))
