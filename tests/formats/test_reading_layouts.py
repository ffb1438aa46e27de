"""One puzzle in many layouts, with prose, side panels and later states round it.

Whatever the reader makes of such a text, it must never be another puzzle.
"""

import pytest
from reading_forms import FORMS, outcome, pencil_marks, rows, table

import cluehunt
from helpers import SEEDS, SPARSE, slow

PROSE = [
    "",
    "Here is one that I found on 2012-12-25, after 170.3 s:",
    "SER = 7.1",
    "39 givens, 120 candidates",
    "Grid 07",
    "*** solver 2.1 ***",
    "=" * 60,
    "Time: 00:12:45   Mistakes: 0/3",
    "$ ./solver --threads 4 -o out.txt",
    "Très difficile (9x9)",
]
PANEL = [
    *[""] * 6,
    "Keys",
    "a - go left",
    "1 - 9 enter a digit",
    "0 clears the cell",
    "player 2.1",
    "Time 00:12",
    "7 8 9",
    "Left: 42",
    "5",
    "+------------+",
    "| New game   |",
    "1 2 3 4 5 6 7 8 9",
]
CAPTIONS = ["", "", "Resolution state after singles:", "Now:", "naked-single ==> r1c1 = 7"]
STYLES = [
    {"bar": "|", "line": "-", "joint": "+"},
    {"bar": "!", "line": "-", "joint": "+"},
    {"bar": "|", "line": "=", "joint": "*"},
    {"bar": "│", "line": "─", "joint": "┼"},
]


def framed(rng, puzzle):
    cells, every_cell = puzzle.replace(".", rng.choice(".0_   ")), rng.random() < 0.5
    width = rng.choice([1, 3, 3, 5, 9] if every_cell else [1, 1, 2, 3])
    height = rng.choice([1, 1, 1, 2, 3])
    return table(cells, width, height, every_cell=every_cell, **rng.choice(STYLES))


def with_panels(rng, drawn):
    left, right, gap = rng.random() < 0.2, rng.random() < 0.5, " " * rng.randint(1, 6)
    if left:
        drawn = [f"{rng.choice(PANEL):22}{line}" for line in drawn]
    return [line + gap + rng.choice(PANEL) for line in drawn] if right else drawn


def layout(rng, puzzle, on_a_line):
    if rng.random() < 0.6:
        return with_panels(rng, framed(rng, puzzle))
    drawn = [rows(puzzle), rows(puzzle, "0", " "), FORMS["bands"](puzzle).splitlines()]
    return rng.choice([*drawn, [puzzle], [f"{puzzle} ED=7.1/1.2/1.2"]] if on_a_line else drawn)


def with_signs(rng, marks):
    sign = rng.choice(["{}#", "{}#@", "*{}", "A{}", "{}*", "({})"])
    marks = [sign.format(one) if rng.random() < 0.15 else one for one in marks]
    is_cut = [len(one) > 1 and one.isdigit() and rng.random() < 0.05 for one in marks]
    return [f"{one[:-1]}-{one[-1]}" if cut else one for one, cut in zip(marks, is_cut, strict=True)]


def later_part(rng, puzzle, state):
    """A later state is never a bare line here, because a list of lines may hold both."""
    kind = rng.choice(["state", "marks", "marks", "command"])
    if kind == "state":
        return layout(rng, state, on_a_line=False)
    if kind == "marks":
        return table(with_signs(rng, pencil_marks(state)), 11, **rng.choice(STYLES))
    return [f'(solve "{puzzle}")', "*** banner ***", puzzle]


def screen(rng, puzzle, solution):
    text = rng.sample(PROSE, rng.randrange(3))
    if rng.random() < 0.2:
        clues = [f"{at // 9 + 1}{at % 9 + 1}{clue}" for at, clue in enumerate(puzzle)]
        text.append("$ solve " + " ".join(clue for clue in clues if "." not in clue))
    text += layout(rng, puzzle, on_a_line=True)
    state = list(puzzle)
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        blanks = [cell for cell in range(81) if state[cell] == "."]
        for cell in rng.sample(blanks, min(len(blanks), rng.choice([1, 5, 81]))):
            state[cell] = solution[cell]
        if "." not in state and rng.random() < 0.5:
            break
        text += ["", rng.choice(CAPTIONS), *later_part(rng, puzzle, "".join(state))]
    return rng.choice(["\n", "\r\n"]).join([*text, *rng.sample(PROSE, rng.randrange(3))])


@pytest.mark.parametrize("rounds", [300, slow(5000)])
def test_the_result_is_the_puzzle_or_a_refusal(rng, rounds):
    puzzles = [*SEEDS[::9], SPARSE]
    solutions = {puzzle: str(cluehunt.Puzzle(puzzle).solve()) for puzzle in puzzles}
    refused = 0
    for _ in range(rounds):
        puzzle = rng.choice(puzzles)
        text = screen(rng, puzzle, solutions[puzzle])
        result = outcome(text, rng.choice([200, 1 << 20]))
        assert result.puzzles in ([[], [puzzle]] if result.error else [[puzzle]]), text
        refused += bool(result.error)
    assert refused < rounds / 10  # A reader that refused everything would pass the check above.
