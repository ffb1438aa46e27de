"""Any one mark may stand for a pattern's clues."""

import re

import pytest
from reading_forms import FORMS, A, outcome

from helpers import lines

HALF_TURN = "94....1..5......3...8.56......5....7..69.23..2....8......78.4...2......9..3....76"
PATTERN = re.sub(r"\d", "x", HALF_TURN)
each_mark = pytest.mark.parametrize("mark", "x*#1")


@each_mark
@pytest.mark.parametrize("form", ["dots", "zeros", "rows", "boxed", "bands"])
def test_symmetry_gives_the_patterns_own(run, mark, form):
    drawn = FORMS[form](PATTERN).replace("x", mark)
    printed = run("symmetry", stdin=lines("# A comment", f"#{A}", drawn)).out
    assert printed == f"{PATTERN}\thalf-turn\n"


@each_mark
def test_a_typed_pattern_may_have_any_mark(run, mark):
    pattern = PATTERN.replace("x", mark)
    assert run("select", "--pattern", pattern, stdin=lines(A, HALF_TURN)).out == lines(HALF_TURN)
    assert run("morph", "--onto", pattern, stdin=HALF_TURN).out == lines(HALF_TURN)


@pytest.mark.parametrize("mark", "*#")
def test_fill_takes_marks_among_digits(run, mark):
    filled = run("fill", "--in-place", stdin=mark * 2 + HALF_TURN[2:]).out
    assert HALF_TURN in filled
    assert filled == run("fill", "--in-place", stdin="xx" + HALF_TURN[2:]).out


def test_a_star_is_a_blank_where_there_is_no_other():
    assert outcome(A.replace(".", "*"), marks=True).puzzles == [A]


def test_a_pattern_of_stars_is_no_empty_grid():
    assert "line 1: it is a pattern" in outcome(PATTERN.replace("x", "*")).error
