"""Every command that reads files of puzzles takes a typed puzzle in a file's place."""

from pathlib import Path

import pytest

from helpers import CLASHING, SEEDS, SPARSE, lines

PUZZLE, OTHER = SEEDS[:2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other").write_text(lines(OTHER))


@pytest.mark.parametrize(
    "words",
    [
        *["check", "solve", "expand", "depth", "rate", "convert", "canon", "symmetry", "show"],
        *["unavoidable --count", "morph --random-seed 1", "select --clues 39", "stats", "fill"],
        *["near --minus 1", "minus 1", "minimize", "cluster --by pattern --as-given"],
        *["union", "union --canonical", "diff", "diff --as-given", "intersect --count"],
    ],
)
@pytest.mark.parametrize("typed", [PUZZLE, PUZZLE.replace(".", "-") + " my tag"])
def test_a_typed_puzzle_reads_as_a_file_of_one_line(run, words, typed):
    Path("file").write_text(lines(typed))
    result = run(*words.split(), typed, "other")
    assert result.status == 0
    assert result.out == run(*words.split(), "file", "other").out != ""


def test_a_typed_puzzle_may_clash_or_be_a_pattern_where_a_file_may(run):
    assert run("check", CLASHING).out == f"{CLASHING}\t2\tunsolvable\n"
    assert run("fill", "--bare", PUZZLE[:80] + "x").out == run("convert", PUZZLE).out


@pytest.mark.parametrize("mark", "x*#1")
def test_a_typed_pattern_may_have_any_mark(run, mark):
    pattern = "".join("." if cell == "." else mark for cell in PUZZLE)
    assert run("symmetry", pattern).out.split()[1] == run("symmetry", PUZZLE).out.split()[1]


def test_a_puzzle_that_is_also_the_name_of_a_folder_is_a_puzzle(run):
    """Windows drops the dots at the end of a name, so 81 dots name the current folder there."""
    empty = "." * 81
    Path(empty).mkdir(exist_ok=True)
    assert run("convert", empty).out == lines(empty)


def test_an_option_takes_a_pattern_typed_or_from_a_file(run):
    for pattern in (OTHER, "other"):
        assert run("select", "--pattern", pattern, SPARSE, OTHER).out == lines(OTHER)


@pytest.mark.parametrize(
    ("command", "typed", "cause"),
    [
        ("solve", PUZZLE[:80], "it has 80 cells"),
        ("rate", CLASHING, "clues clash"),
        ("union", PUZZLE[:80] + "?", "'?' is neither a digit nor a blank"),
        ("minimize", "." * 81, "it has several solutions"),
    ],
)
def test_a_slip_is_pointed_out(run, command, typed, cause):
    result = run(command, PUZZLE, typed)
    assert result.status == 2
    assert f"the typed input, line 2: {cause}" in result.err
