"""Grids as programs draw and save them: tall cells, text beside the frame, and odd blanks."""

import json
import re

import pandas as pd
import pytest
from reading_forms import FORMS, PUZZLES, SOLVED_A, A, B, C, groups, numbers, outcome, rows, table

from helpers import SPARSE, lines


def read(text):
    result = outcome(text)
    assert result.error == ""
    return result.puzzles


def spaced(puzzle):
    return puzzle.replace(".", " ")


@pytest.mark.parametrize("height", [2, 3, 4, 5])
@pytest.mark.parametrize(("width", "every_cell"), [(1, False), (3, False), (3, True), (9, True)])
def test_tall_cells_give_one_puzzle(height, width, every_cell):
    puzzles = [*PUZZLES, SPARSE, SOLVED_A]
    drawn = [lines(*table(spaced(one), width, height, every_cell=every_cell)) for one in puzzles]
    assert read("\n".join(drawn)) == puzzles
    assert read("".join(drawn[:3])) == PUZZLES


def test_grids_with_spaces_for_blanks_may_touch():
    assert (
        read("".join(lines(*table(spaced(one), 3, every_cell=True)) for one in PUZZLES)) == PUZZLES
    )


def test_candidates_in_tall_cells_are_not_clues():
    drawn = table(spaced(A), 3, 3, every_cell=True)
    drawn[1], drawn[3] = drawn[1].replace("   ", "  3", 1), drawn[3].replace("   ", "7  ", 1)
    result = outcome(lines(*drawn))
    assert (result.puzzles, "cells are several lines tall" in result.error) == ([], True)


@pytest.mark.parametrize("blank", ". ")
@pytest.mark.parametrize("every_cell", [True, False])
@pytest.mark.parametrize("side", ["{line}   {text}", "{text:20}{line}"])
@pytest.mark.parametrize(
    "text", ["Keys", "1 - 9 enter a digit", "7 8 9", "5", "Time 00:12", "+--------------+"]
)
def test_a_panel_beside_the_frame_is_left_out(blank, every_cell, side, text):
    top, *others = table(C.replace(".", blank), 3, every_cell=every_cell)
    drawn = [side.format(line=line, text=text) for line in others]
    assert read(lines(side.format(line=top, text="game 2.1"), *drawn)) == [C]


@pytest.mark.parametrize("blank", ". ")
def test_a_second_grid_is_no_panel(blank):
    left, right = (table(one.replace(".", blank), 1) for one in (C, SPARSE))
    result = outcome(lines(*map("{}    {}".format, left, right)))
    assert (result.puzzles, "side by side" in result.error) == ([], True)


@pytest.mark.parametrize(("first", "gap"), [(0, ""), (1, ""), (1, " "), (1, ",")])
@pytest.mark.parametrize("puzzle", [*PUZZLES, SPARSE])
def test_a_command_that_lists_the_clues_is_prose(puzzle, first, gap):
    clues = [gap.join(f"{at // 9 + first}{at % 9 + first}{clue}") for at, clue in enumerate(puzzle)]
    command = "> run " + " ".join(clue for clue in clues if "." not in clue)
    assert read(lines(command, *table(puzzle, 1))) == [puzzle]


def test_a_grid_in_threes_that_lost_one_is_still_damage():
    assert "it has 78 cells" in outcome(lines(B, " ".join(groups(SOLVED_A, 3)[1:]))).error


@pytest.mark.parametrize("rule", ["+-------+-------+-------+", "-" * 21, "=" * 30, "├─────┼─────┤"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("puzzle", [A, SPARSE])
def test_81_fields_that_run_into_a_rule_are_refused(rule, delimiter, puzzle):
    fields = delimiter.join(puzzle).replace(".", "")
    for damaged in fields + rule, rule + fields:
        assert "line 2: " in outcome(lines(B, damaged, C)).error


@pytest.mark.parametrize("blank", [None, -1])
@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda grid: json.dumps([cell for row in grid for cell in row]),
        lambda grid: json.dumps([[{"value": cell} for cell in row] for row in grid], indent=1),
        lambda grid: lines(*grid),
        lambda grid: pd.DataFrame(grid).to_csv(),
        lambda grid: re.sub(r"\W", "", re.sub("None|-1", "_", str(grid))),
        lambda grid: re.sub(r"[^\d.]", "", re.sub("None|-1", ".", str(grid))),
    ],
    ids=range(7),
)
def test_the_digits_0_to_8_are_refused(write, blank):
    grid = [[cell - 1 if cell else blank for cell in row] for row in numbers(SPARSE)]
    result = outcome(write(grid))
    assert (result.puzzles, "digits may run from 0 to 8" in result.error) == ([], True)


def test_two_kinds_of_blank_are_read_beside_a_9():
    assert read(SPARSE.replace(".", "0", 5)) == [SPARSE]


@pytest.mark.parametrize("columns", [range(9), range(1, 10), "abcdefghi", "ABCDEFGHI"])
@pytest.mark.parametrize("blank", [0, float("nan"), -1])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_frame_from_pandas_is_read_whatever_its_index(columns, blank, separator):
    no_last_column = "".join(row[:8] + "." for row in rows(C))
    puzzles = [A, no_last_column, B]
    frames = [pd.DataFrame(numbers(one, blank), columns=list(columns)) for one in puzzles]
    for frame in pd.concat(frames), pd.concat(frames, ignore_index=True):
        assert read(frame.to_csv(sep=separator)) == puzzles
    assert read("".join(frame.to_csv(sep=separator) for frame in frames)) == puzzles
    named = frames[1].set_axis([f"row {number}" for number in range(11, 20)])
    assert read(named.to_csv(sep=separator)) == [no_last_column]


def test_a_row_from_1_to_9_after_a_margin_is_no_header():
    grid = SOLVED_A.translate(str.maketrans(SOLVED_A[:9], "123456789"))
    assert read(lines(*(f",{row}" for row in FORMS["sheet"](grid).splitlines()))) == [grid]


def cell_objects(write):
    return [write(at, int(SOLVED_A[at]), A[at] != ".") for at in range(81)]


@pytest.mark.parametrize(
    "cells",
    [
        cell_objects(lambda _, digit, clue: {"value": digit if clue else 0, "notes": [1, 2]}),
        cell_objects(lambda _, digit, clue: {"digit": str(digit)} if clue else {}),
        cell_objects(lambda _, digit, clue: {"value": digit, "isGiven": clue}),
        cell_objects(lambda _, digit, clue: {"number": digit, "editable": not clue}),
        cell_objects(lambda _, digit, clue: {"val": digit if clue else None, "solution": digit}),
        cell_objects(
            lambda at, digit, clue: {"row": at // 9, "col": at % 9, "v": digit, "fixed": clue}
        )[::-1],
    ],
    ids=range(6),
)
def test_a_cell_may_be_an_object(cells):
    for board in cells, groups(cells, 9), {"board": groups(cells, 9), "level": 3}:
        assert read(json.dumps(board)) == read(json.dumps(board, indent=2)) == [A]


def test_unclear_or_missing_cell_objects_are_refused():
    cells = cell_objects(lambda _, digit, clue: {"value": digit, "bold": clue})
    assert "only some of its digits have 'bold'" in outcome(json.dumps(cells)).error
    assert "it has 80 cells" in outcome(json.dumps([{"value": 0}] * 80)).error


def test_81_records_are_not_one_board():
    assert read(json.dumps([{"value": 3, "puzzle": A}] * 81)) == [A] * 81
