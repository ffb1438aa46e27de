"""Logs and saved games show one puzzle many times. Lists keep their repeats."""

import pytest
from reading_forms import SOLVED_A, A, B, boxed, outcome, pencil_marks, rows, table

from helpers import lines

STATE = SOLVED_A[:5] + A[5:]
MARKS = lines(*table(pencil_marks(STATE), 8))
in_pieces = pytest.mark.parametrize("piece", [60, 1 << 20])


@in_pieces
@pytest.mark.parametrize(
    "parts",
    [
        [boxed(A), boxed(STATE), MARKS],
        [boxed(A), boxed(A), MARKS],
        [lines(*rows(A)), lines(*rows(STATE)), MARKS, boxed(SOLVED_A)],
        [boxed(A), A],
        [A, boxed(A)],
        [boxed(A), boxed(SOLVED_A)],
        [boxed(A), SOLVED_A],
        [boxed(A), boxed(STATE), boxed(SOLVED_A)],
        [boxed(A), "After the singles:", boxed(STATE)],
        [A, f'(solve "{A}")', A, A, STATE],
        [A, f'CLIPS> (solve "{A} ED=7.1")', f"Puzzle {A} :"],
        [A, "*** banner ***", A, "naked-single ==> r1c1 = 7", STATE],
        [
            A,
            MARKS,
            "." * 79,
            "." * 81,
            "(613 519 521 626 727 651 557 564 669 573)",
            "(739 627 917)",
        ],
        [A, MARKS, "X..X" + "." * 77],
    ],
    ids=range(14),
)
def test_a_game_gives_its_clues_once(parts, piece):
    result = outcome(lines(*parts, B, B), piece)
    assert (result.error, result.puzzles) == ("", [A, B, B])


@in_pieces
@pytest.mark.parametrize(
    ("parts", "puzzles"),
    [
        ([A, A, "", A], [A, A, A]),
        ([A, STATE, SOLVED_A], [A, STATE, SOLVED_A]),
        (["Monday", A, "Tuesday", A, "Friday", STATE], [A, A, STATE]),
        (["==> a.txt <==", A, "==> b.txt <==", A, A], [A, A, A]),
        ([A, "Its solution:", SOLVED_A], [A, SOLVED_A]),
        (["Grid 01", *rows(A), "Grid 02", *rows(A), B], [A, A, B]),
        ([A, A, boxed(A)], [A, A, A]),
        ([boxed(A)] * 250, [A] * 250),
    ],
    ids=range(8),
)
def test_a_list_keeps_its_repeats(parts, puzzles, piece):
    result = outcome(lines(*parts), piece)
    assert (result.error, result.puzzles) == ("", puzzles)
    assert result.lines == sorted(result.lines)


@pytest.mark.parametrize("pair", [(A, STATE), (STATE, A), (SOLVED_A, A)], ids=range(3))
def test_two_drawings_that_may_be_one_game_are_refused(pair):
    error = outcome(lines(*map(boxed, pair))).error
    assert "line 16: this grid and the one before it may be two puzzles, or two states" in error


@pytest.mark.parametrize("sign", ["{}#", "{}#@", "*{}", "#{}", "@{}", "A{}", "{}-9", "-{}", "{}+1"])
def test_pencil_marks_may_have_signs(sign):
    marks = [sign.format(one) if len(one) == 3 else one for one in pencil_marks(A)]
    signed = lines(*table(marks, 8))
    result = outcome(lines(A, signed, B))
    assert (result.error, result.puzzles) == ("", [A, B])
    assert "line 3: it has pencil marks" in outcome(lines(B, signed)).error
