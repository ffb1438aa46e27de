"""A puzzle that is read well but cannot be used is named with its cure, or skipped if asked."""

from pathlib import Path

import pytest

import cluehunt
import reference
from cluehunt.ladder.climb import Climb
from helpers import EMPTY, SEEDS, SPARSE, lines

REDUNDANT = reference.put(SEEDS[0], 0, str(cluehunt.Puzzle(SEEDS[0]).solve())[0])
ONE_CLUE = "1" + EMPTY[1:]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        "minimize",
        "swaps --min-clues 39",
        "scan --clues 8",
        "near --minus 2 --min-clues 39",
        "near --minus 2 --same-pattern",
        "minus 2",
        "cluster --by twins --as-given",
        "cluster --by pattern --bridges twins",
        "canon --form solution",
        "unavoidable --count",
    ],
)
def test_skip_bad_gives_what_the_good_puzzles_give(run, words):
    text = lines(ONE_CLUE, *SEEDS[:2], EMPTY, EMPTY, SEEDS[2])
    refused = run(*words.split(), stdin=text)
    assert (refused.status, "line 1: it has" in refused.err) == (2, True)
    result = run(*words.split(), "--skip-bad", stdin=text)
    assert (result.status, result.out) == (0, run(*words.split(), stdin=lines(*SEEDS[:3])).out)
    skipped = [line.split(": skipped: ")[0] for line in result.err.splitlines() if "skip" in line]
    assert skipped == [f"standard input, line {line}" for line in (1, 4, 5)]


def test_an_unfinished_input_is_named_by_its_own_line_after_a_skip(run):
    grid = cluehunt.Puzzle(SPARSE).solve()
    result = run("minimize", "--skip-bad", stdin=lines(EMPTY, SPARSE, grid))
    assert result.status == 1
    assert "line 3: it holds more minimal puzzles" in result.err


def test_a_redundant_seed_is_sent_to_minimize_or_skipped(run):
    Path("seeds").write_text(lines(REDUNDANT, SEEDS[1]))
    words = "climb", "ladder", "--seed", "seeds", "--floor", 38, "--passes", 1, "--no-twins"
    cause = "it has a clue to spare, but a seed must be minimal; `minimize` gives the minimal"
    refused = run(*words)
    assert (refused.status, Path("ladder").exists()) == (2, False)
    assert f"seeds, line 1: {cause}" in refused.err
    result = run(*words, "--skip-bad")
    assert result.status == 0
    assert f"seeds, line 1: skipped: {cause}" in result.err
    assert cluehunt.as_strings(cluehunt.read("ladder/39")) == [SEEDS[1]]


def test_climb_says_first_that_memory_ran_out(run, monkeypatch):
    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr(Climb, "run", run_out)
    result = run("climb", "ladder", "--seed", SEEDS[0])
    cure = "lower --memory. The same command goes on from here."
    assert (result.status, result.err) == (1, f"cluehunt: out of memory; {cure}\n")


def test_one_of_a_thing_is_not_plural(run):
    assert run("solve", "--all", "--limit", 1, EMPTY).err.endswith("has more than 1 solution\n")
    assert "it has 1 clue, fewer than" in run("minus", 2, ONE_CLUE).err
    assert "with 1 clue " in run("stats", ONE_CLUE).out
    with pytest.raises(cluehunt.InputError, match="it has 1 cell, and"):
        cluehunt.Puzzle("7")
