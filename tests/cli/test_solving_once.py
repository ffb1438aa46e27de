"""Commands that use one solving for two things still give what two would."""

import pytest

import reference
from cluehunt import Puzzle, Transform
from cluehunt.core import solving
from helpers import EMPTY, SEEDS, SPARSE, lines

SEVERAL = "." * 18 + str(Puzzle(SEEDS[0]).solve())[18:]


@pytest.mark.parametrize("at_a_time", [2, 3, 1 << 16])
def test_a_limit_is_mentioned_only_if_it_left_a_solution_out(run, monkeypatch, at_a_time):
    monkeypatch.setattr(solving, "_SOLUTIONS_AT_A_TIME", at_a_time)
    solutions = set(reference.solutions(SEVERAL))
    count = len(solutions)
    assert count > 4
    for limit in (1, 2, 3, 4, count - 1, count, count + 1):
        result = run("solve", "--all", "--limit", limit, stdin=SEVERAL)
        printed = result.out.split()[1::2]
        assert len(printed) == len(solutions.intersection(printed)) == min(limit, count)
        assert ("has more than" in result.err) == (limit < count)


def test_the_solution_form_with_its_transform(run):
    puzzles = [*SEEDS[:3], SPARSE]
    result = run("canon", "--form", "solution", "--transform", stdin=lines(*puzzles))
    for puzzle, line in zip(map(Puzzle, puzzles), result.out.splitlines(), strict=True):
        form, transform = line.split("\t")
        assert Puzzle(form) == puzzle.canon("solution") == puzzle.morph(Transform.parse(transform))


def test_cluster_names_the_first_line_that_is_not_unique(run):
    # The clusters' list has no duplicates and is sorted, which puts the empty grid first.
    result = run("cluster", "--by", "solution", stdin=lines(SPARSE, SPARSE, SEVERAL, EMPTY))
    assert result.status == 2
    assert "line 3: it has several solutions" in result.err
