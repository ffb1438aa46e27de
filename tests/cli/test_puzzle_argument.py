"""`trace` and `distance` tell a typed puzzle from a file in the same way."""

from pathlib import Path

import pytest

from helpers import CLASHING, SEEDS, lines

PUZZLE, OTHER = SEEDS[:2]  # Both are seeds of the closed campaign.


@pytest.fixture(params=["trace", "distance"])
def give(request, run, closed, tmp_path, monkeypatch):
    """Gives an argument to a command. Both commands start their output with the puzzle read."""
    monkeypatch.chdir(tmp_path)
    if request.param == "trace":
        return lambda argument: run("trace", closed, argument, stdin=PUZZLE)
    return lambda argument: run("distance", argument, OTHER, stdin=PUZZLE)


@pytest.mark.parametrize(
    "argument",
    [
        *(PUZZLE.replace(".", blank) for blank in ".0-*_"),
        f" {PUZZLE}\r\n",
        f"{PUZZLE}\t39",
        f"{PUZZLE} a tag that is longer than nine letters/" + "x" * 300,
        "-",
    ],
)
def test_a_typed_puzzle_or_standard_input(give, argument):
    result = give(argument)
    assert (result.status, result.out[:82]) == (0, f"{PUZZLE}\t")


@pytest.mark.parametrize(
    "name", ["list", "7", "39", "39 best", "2021-12-13", OTHER[:80], OTHER + "1", f"{OTHER}.txt"]
)
def test_a_file_whose_name_looks_like_cells(give, name):
    Path(name).write_text(lines(PUZZLE))
    result = give(name)
    assert (result.status, result.out[:82]) == (0, f"{PUZZLE}\t")


def test_a_file_that_is_named_after_a_whole_puzzle(run, closed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(PUZZLE).write_text(lines(OTHER))
    assert run("trace", closed, PUZZLE).out[:81] == PUZZLE
    assert run("trace", closed, f"./{PUZZLE}").out[:81] == OTHER
    assert run("distance", PUZZLE, OTHER).out == f"{OTHER}\t{OTHER}\t0\t0\n"


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        (PUZZLE[:80], "it has 80 cells, and a puzzle has 81\n"),
        (f"{PUZZLE[:80]}\t39", "it has 80 cells, and a puzzle has 81\n"),
        (PUZZLE * 4, "it has 324 cells"),
        (PUZZLE[:80] + "?", "'?' is neither a digit nor a blank"),
        (" ".join(PUZZLE[at : at + 9] for at in range(0, 81, 9)), "' ' is neither a digit"),
        (CLASHING, "r1c1 and r1c2 are both 1"),
        ("39", "it has 2 cells, and a puzzle has 81; nor is there a file 39\n"),
        ("39.txt", "39.txt: cannot be read"),
        (f"some/directory/{PUZZLE}", "cannot be read"),
    ],
)
def test_a_slip_is_pointed_out(give, argument, cause):
    result = give(argument)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
