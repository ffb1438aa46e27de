"""`generate`: random minimal puzzles, alone or with a symmetry, a pattern, a size or a depth."""

import logging
from collections import Counter

import numpy as np
import pytest

import cluehunt
import reference
from cluehunt import InputError
from cluehunt.core.batch import clue_counts, to_strings
from cluehunt.core.patterns import ALL_KINDS
from helpers import SPARSE, forms, lines, puzzle_of
from reference_symmetry import shows

PATTERN = reference.pattern(SPARSE)
REQUESTS = {
    "plain": {},
    "sizes": {"clues": [22, 26]},
    "depth": {"depth": 1},
    "symmetry": {"symmetry": "half-turn"},
    "symmetry and size": {"symmetry": "diagonal", "clues": range(26, 28)},
    "pattern": {"pattern": PATTERN},
}


def generated(count, **request):
    return to_strings(cluehunt.generate(count, **{"random_seed": 1} | request))


@pytest.mark.parametrize("name", REQUESTS)
def test_they_are_minimal_and_different_and_pass_every_test(variant, name):
    puzzles = generated(6, **REQUESTS[name])
    assert len(forms(puzzles)) == 6
    assert all(map(reference.is_minimal, puzzles[:2]))
    assert cluehunt.select(puzzles, minimal=True, **REQUESTS[name]).all()


@pytest.mark.parametrize("name", REQUESTS)
def test_a_seed_gives_the_same_puzzles_on_any_threads_and_in_any_variant(monkeypatch, name):
    count, request = 8 if "pattern" in name or "and" in name else 400, REQUESTS[name]
    puzzles = generated(count, threads=3, **request)
    monkeypatch.setenv("CLUEHUNT_SIMD", "portable")
    assert generated(count - 1, threads=1, **request) == puzzles[:-1]
    assert set(generated(3, random_seed=2, **request)).isdisjoint(puzzles)


def test_plain_puzzles_are_like_those_of_the_obvious_method(rng):
    def thinned(grids):
        for cells in np.array([rng.sample(range(81), 81) for _ in grids]).T:
            smaller = grids.copy()
            smaller[np.arange(len(grids)), cells] = 0
            is_unique = cluehunt.count_solutions(smaller, limit=2) == 1
            grids = np.where(is_unique[:, None], smaller, grids)
        return grids

    puzzles = cluehunt.generate(1500, random_seed=1)
    assert set(cluehunt.check(puzzles).tolist()) == {cluehunt.Verdict.MINIMAL}
    # The sizes have a standard deviation of 1.1, so that of this difference is 0.04.
    slowly = thinned(cluehunt.solve(puzzles).grids)
    assert clue_counts(puzzles).mean() == pytest.approx(clue_counts(slowly).mean(), abs=0.15)
    assert np.ptp((puzzles != 0).mean(axis=0)) < 0.09
    assert min(Counter(cluehunt.solve(puzzles).grids[:, 3].tolist()).values()) > 120


@pytest.mark.parametrize("kind", ALL_KINDS)
@pytest.mark.parametrize("clues", [None, 25])
def test_the_symmetry_shows_as_they_lie(kind, clues):
    puzzles = generated(2 if clues else 12, symmetry=kind, clues=clues)
    assert all(shows(puzzle, kind) for puzzle in puzzles)
    assert cluehunt.select(puzzles, minimal=True, clues=clues).all()
    assert not cluehunt.select(puzzles, automorphic=True).all()


@pytest.mark.parametrize("clues", [20, 23, 28])
def test_they_lie_on_the_pattern_as_it_was_given(rng, clues):
    puzzle = reference.random_morph(puzzle_of(clues), rng)
    [found] = generated(1, pattern=puzzle)
    assert (reference.pattern(found), reference.is_minimal(found)) == (
        reference.pattern(puzzle),
        True,
    )


def test_a_puzzle_that_comes_again_in_another_morph_is_left_out(monkeypatch, rng):
    def attempts(self, seed, numbers, cancel, sizes):
        puzzles = [puzzle_of(22, at % 3) for at in (0, numbers.start // 2, 0)]
        return cluehunt.morph(puzzles, random_seed=numbers.start)

    monkeypatch.setattr("cluehunt.core.constraints.OnPattern.attempts", attempts)
    assert forms(generated(3, pattern=PATTERN)) == forms(puzzle_of(22, at) for at in range(3))


def test_the_command_prints_what_the_function_returns(run, tmp_path):
    (tmp_path / "dealt").write_text(lines(*(PATTERN[at : at + 9] for at in range(0, 81, 9))))
    result = run("generate", "--count", 3, "--pattern", tmp_path / "dealt", "--random-seed", 1)
    assert (result.out, result.err) == (lines(*generated(3, pattern=PATTERN)), "")
    result = run("generate", "--count", 300, "--clues", "25:", "--random-seed", 1)
    assert result.out == lines(*generated(300, clues=range(25, 82)))
    assert (run("generate", "--count", 0).out, len(run("generate").out)) == ("", 82)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--clues", ":16"], "--clues: no unique puzzle has fewer than 17"),
        (["--clues", "26:27", "--symmetry", "full"], "no puzzle with the symmetry full has such"),
        (["--clues", 30, "--pattern", PATTERN], f"no puzzle with the pattern {PATTERN} has such"),
        (
            ["--symmetry", "full", "--pattern", PATTERN],
            "no morph of that --pattern has the symmetry",
        ),
        (["--pattern", "x...." * 16 + "."], "it has 16 clues"),
        (["--pattern", "." * 18 + "x.." * 21], "two rows of a band"),
        (["--pattern", "..xxx.x.x" * 9], "two columns of a stack"),
    ],
)
def test_what_is_impossible_is_refused_at_once(run, options, cause):
    result = run("generate", *options)
    assert (result.status, result.out, cause in result.err) == (2, "", True)


def test_a_hopeless_request_gets_a_pointer_to_hunt(monkeypatch):
    class Stop(logging.Handler):
        def emit(self, record):
            raise TimeoutError(record.getMessage())

    monkeypatch.setattr("cluehunt.core.generating._HOPELESS_SECONDS", 0.05)
    monkeypatch.setattr(logging.getLogger("cluehunt"), "handlers", [Stop()])
    with pytest.raises(TimeoutError, match="may never end; `cluehunt hunt`"):
        cluehunt.generate(clues=17)


@pytest.mark.parametrize("request_", [{"count": -1}, {"symmetry": "round"}, {"random_seed": -1}])
def test_bad_arguments_are_refused(request_):
    with pytest.raises(InputError):
        cluehunt.generate(**request_)
