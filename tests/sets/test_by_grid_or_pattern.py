"""Set operations that compare puzzles by their solutions or patterns, and `union --as-given`."""

import pytest

import cluehunt
import reference
from cluehunt import PuzzleError, as_strings
from helpers import EMPTY, SEEDS, forms, lines, set_lines

KEYS = {
    "solution": lambda puzzle: forms([next(reference.solutions(puzzle))], "minlex")[0],
    "pattern": lambda puzzle: forms([puzzle], "pattern")[0],
    "puzzle": lambda puzzle: forms([puzzle])[0],
}


@pytest.fixture(scope="module")
def pool():
    """The bundled 39s share some grids and many patterns."""
    return as_strings(cluehunt.morph(SEEDS[:60] + SEEDS[:9], random_seed=1))


def firsts(puzzles, key):
    return list(
        {key(one): next(p for p in puzzles if key(p) == key(one)) for one in puzzles}.values()
    )


@pytest.mark.parametrize("memory", [None, 10_000])
@pytest.mark.parametrize("by", ["solution", "pattern"])
def test_each_operation_gives_the_first_puzzle_of_each_kind(pool, rng, by, memory):
    key = {one: KEYS[by](one) for one in pool}.get
    assert len(set(map(key, pool))) < len(forms(pool))
    a, b = rng.sample(pool, 45), rng.sample(pool, 25)
    is_listed = [key(one) in map(key, b) for one in a]
    expected = {
        cluehunt.union: a + b,
        cluehunt.intersect: [one for one, listed in zip(a, is_listed, strict=True) if listed],
        cluehunt.diff: [one for one, listed in zip(a, is_listed, strict=True) if not listed],
    }
    for operation, puzzles in expected.items():
        assert as_strings(operation(a, b, by=by, memory=memory)) == forms(firsts(puzzles, key))
    assert cluehunt.is_listed(a, b, by=by, memory=memory).tolist() == is_listed


@pytest.mark.parametrize("memory", ["1G", "10K"])
@pytest.mark.parametrize("by", KEYS)
def test_a_union_as_given_keeps_the_first_line_of_each_with_its_tag(
    run, pool, tmp_path, by, memory
):
    tagged = {puzzle: f"{puzzle} # Zoë's {number}" for number, puzzle in enumerate(pool)}
    (tmp_path / "a").write_text(lines(*map(tagged.get, pool[:40])), encoding="utf-8")
    options = ["--as-given", "--by", by, "--memory", memory]
    out = run("union", tmp_path / "a", "-", *options, stdin=lines(*map(tagged.get, pool[30:]))).out
    assert out == lines(*map(tagged.get, firsts(pool, {one: KEYS[by](one) for one in pool}.get)))


def test_a_list_of_patterns_or_grids_will_do_for_the_other_list(run, tmp_path):
    puzzles = [SEEDS[0], SEEDS[100]]
    others = {
        "pattern": reference.pattern(SEEDS[0]),
        "solution": next(reference.solutions(SEEDS[0])),
    }
    for by, other in others.items():
        (tmp_path / "other").write_text(other)
        result = run("diff", "-", tmp_path / "other", "--by", by, stdin=lines(*puzzles))
        assert result.out == set_lines(puzzles[1:])


@pytest.mark.parametrize("options", [[], ["--as-given"]])
def test_a_puzzle_without_one_solution_is_named_or_skipped(run, options):
    words, text = ["union", "--by=solution", *options], lines(SEEDS[0], EMPTY, SEEDS[100])
    refused, skipped = run(*words, stdin=text), run(*words, "--skip-bad", stdin=text)
    assert (refused.status, "line 2: it has several solutions" in refused.err) == (2, True)
    assert [line[:81] for line in skipped.out.splitlines()] == [SEEDS[0], SEEDS[100]]
    assert "line 2: skipped" in skipped.err


def test_python_names_it_by_its_place_in_the_whole_list(monkeypatch):
    monkeypatch.setattr("cluehunt.sets.operations._PORTION", 2)
    with pytest.raises(PuzzleError, match="puzzle 4: "):
        cluehunt.union([*SEEDS[:3], EMPTY], by="solution")
