import pytest

import cluehunt
import reference
from cluehunt.core.batch import to_strings
from helpers import DATA, SEEDS, lines


@pytest.mark.parametrize("threads", [1, 3])
def test_expected_results_from_morphed_input(variant, run, rng, threads):
    folder = DATA / "expected/twins"
    inputs = [reference.random_morph(p, rng) for p in (folder / "input.txt").read_text().split()]
    result = run("twins", "--threads", threads, stdin=lines(*inputs))
    assert (result.status, result.raw) == (0, (folder / "output.txt").read_bytes())


def test_agrees_with_brute_force(rng):
    puzzles = rng.sample(SEEDS, 3)
    minimal = [twin for p in puzzles for twin in reference.twins(p) if reference.is_minimal(twin)]
    expected = set(to_strings(cluehunt.canon(minimal))) - set(puzzles)
    assert expected
    assert to_strings(cluehunt.twins(puzzles)) == sorted(expected)


def test_a_puzzle_with_no_solution_has_no_twins(run):
    text = lines(SEEDS[0], "12345678." + "." * 8 + "9" + "." * 63, SEEDS[1])
    assert run("twins", "--skip-bad", stdin=text).out == run("twins", *SEEDS[:2]).out
    result = run("twins", stdin=text)
    assert (result.status, result.out) == (2, "")
    assert "line 2: it has no solution" in result.err


@pytest.mark.slow_if_sanitized
def test_too_many_twins_are_refused(run, rng):
    result = run("twins", stdin=reference.random_grid(rng))
    assert result.status == 1
    assert "line 1: it has over 1,000,000 twins" in result.err
