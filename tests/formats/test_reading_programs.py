"""The formats of particular programs, written here from their descriptions."""

import io
import json
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from reading_forms import PUZZLES, SOLVED_A, A, B, C, numbers, outcome, pencil_marks, rows

from cluehunt.formats import archives
from helpers import SEEDS, SPARSE, lines

LINK = "https://www.sudokuwiki.org/sudoku.htm?bd="
STATE = SOLVED_A[:5] + A[5:]


def digit_set(marks):
    return sum(1 << int(digit) - 1 for digit in marks)


def packed(values, base):
    return "".join(np.base_repr(value, base).lower().zfill(2) for value in values)


def s9b(puzzle, state=None):
    state = state or puzzle
    values = [
        int(clue) if clue != "." else 9 + int(digit) if digit != "." else 18 + digit_set(marks)
        for clue, digit, marks in zip(puzzle, state, pencil_marks(state), strict=True)
    ]
    return "S9B" + packed(values, 36)


def base_32(puzzle, state=None):
    cells = zip(puzzle, pencil_marks(state or puzzle), strict=True)
    return packed([2 * digit_set(marks) + (0 if clue == "." else 1) for clue, marks in cells], 32)


def solo(puzzle):
    runs = re.sub(r"\.{1,26}", lambda run: chr(ord("a") + len(run[0]) - 1), puzzle)
    return "3x3:" + re.sub(r"(?<=\d)(?=\d)", "_", runs)


@pytest.mark.parametrize("encode", [s9b, base_32, solo])
@pytest.mark.parametrize("line", ["{}", "Try {}. It is hard.", '7,"{}"', "[url]{}[/url]"])
def test_an_encoded_puzzle_is_read(encode, line):
    puzzles = [*SEEDS[:20], SPARSE, "." * 60 + SPARSE[60:], SOLVED_A]
    prefix = "" if encode is solo or line == "{}" else LINK
    result = outcome(lines(*(line.format(prefix + encode(puzzle)) for puzzle in puzzles)))
    assert (result.error, result.puzzles) == ("", puzzles)


@pytest.mark.parametrize("encode", [s9b, base_32])
def test_a_digit_that_was_placed_on_sudokuwiki_is_no_clue(encode):
    assert outcome(LINK + encode(A, STATE)).puzzles == [A]
    assert outcome(json.dumps({"link": LINK + encode(A, STATE)})).puzzles == [A]


@pytest.mark.parametrize("encode", [s9b, base_32, solo])
def test_81_digits_in_a_row_within_a_code_are_not_the_puzzle(encode):
    spans = [(start, start + size) for start in range(0, 12) for size in (39, 40, 41)]
    puzzles = ["." * start + SOLVED_A[start:end] + "." * (81 - end) for start, end in spans]
    assert outcome(lines(*map(encode, puzzles))).puzzles == puzzles


def test_solo_ids_may_have_options_and_stand_in_links():
    ids = [solo(A).replace(":", "r2db:"), "solo.html#" + solo(B).replace(":", "%3A"), f"3x3:{C}"]
    assert outcome(lines(*ids)).puzzles == PUZZLES


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINK + s9b(A)[:-2], "SudokuWiki board is damaged"),
        (s9b(A)[:100], "SudokuWiki board is damaged"),
        (LINK + base_32(A)[1:], "SudokuWiki board is damaged"),
        (LINK + "07" + base_32(A)[2:], "SudokuWiki board is damaged"),
        (LINK + s9b("." * 81, A), "does not mark any digit as a clue"),
        (solo(A)[:-2], "it has 80 cells"),
        (solo(A) + "z", "it has 107 cells"),
        (solo(A).replace(":", "x:"), "of the kind 3x3x, not a plain 3x3"),
        (solo(A).replace("3x3", "9j"), "of the kind 9j"),
        ("3x3k:zzzc,__aa_a_b,7a12_9", "of the kind 3x3k"),
        ("2x3:a3b1_2c4f5d6b1c2_3e", "of the kind 2x3"),
    ],
    ids=range(11),
)
def test_a_damaged_code_or_a_variant_is_refused(line, cause):
    result = outcome(lines(B, line))
    assert (result.puzzles, "line 2: " in result.error, cause in result.error) == ([B], True, True)


def test_hodoku_may_write_zeros_beside_placed_digits():
    assert outcome(f":0000:x:+7{A[1:].replace('.', '0')}:::").puzzles == [A]


def hsol(state):
    def game(line):
        text = f'<void property="initialState"><string>{line}</string></void>'
        return f'<object class="sudoku.Sudoku2">{text}</object>'

    point = f'<object><void method="add">{game(f":0000:x:{STATE}:::")}</void></object>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("SudokuData", f'<?xml version="1.0"?><java>{game(state)}{point}</java>')
    return file.getvalue()


def test_a_saved_game_of_hodoku_gives_its_clues_once():
    result = outcome(hsol(f":0000:x:+7+6{A[2:]}:512 613::"))
    assert (result.error, result.puzzles) == ("", [A])
    assert "initialState has no 81 cells" in outcome(hsol(f":0000:x:{A[1:]}:::")).error


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_later_sections_of_sadman_are_passed_over(ending):
    marks = [",".join(pencil_marks(A)[start : start + 9]) for start in range(0, 81, 9)]
    sections = ["[PencilMarks]", *marks, "[Colors]", *["..1..2..a"] * 9, "[State]", *rows(STATE)]
    text = ending.join(["[Puzzle]", *rows(A), *sections, *rows(B), "[Puzzle]", *rows(C), *sections])
    result = outcome(text)
    assert (result.error, result.puzzles) == ("", PUZZLES)


def workbook(*sheets, top=1, left=1):
    book = openpyxl.Workbook()
    for number, values in enumerate(sheets, 1):
        sheet = book.create_sheet(f"list {number}")
        for row, cells in enumerate(values, top):
            for column, value in enumerate(cells, left):
                if value is not None:
                    sheet.cell(row, column, value)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_every_sheet_of_a_workbook_is_read():
    table = [["minlex", "puzzle", "note"], [B, A, "two\nlines"], [], [A, B]]
    result = outcome(workbook(table, [["Nothing yet"], [3]], [[7, C, "Zoë"]]))
    assert (result.error, result.puzzles, result.lines) == ("", PUZZLES, [2, 4, 1])
    assert result.tags == [f"{B} two lines".encode(), A.encode(), "7 Zoë".encode()]


def test_a_long_sheet_is_read_whole():
    assert outcome(workbook([[puzzle] for puzzle in SEEDS * 13])).puzzles == SEEDS * 13


@pytest.mark.parametrize("corner", [1, 3])
@pytest.mark.parametrize("puzzle", [A, A[::-1], "".join(row[:8] + "." for row in rows(C))])
def test_a_grid_in_a_workbook_may_end_in_empty_cells(puzzle, corner):
    result = outcome(workbook(numbers(puzzle, None), top=corner, left=corner))
    assert (result.error, result.puzzles) == ("", [puzzle])


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("blank", [0, None])
def test_a_workbook_from_pandas(index, blank):
    pd.DataFrame(numbers(C, blank)).to_excel(file := io.BytesIO(), index=index)
    assert outcome(file.getvalue()).puzzles == [C]


def test_a_fault_in_a_workbook_is_named_by_sheet_and_row():
    error = outcome(workbook([[A], [float(B.replace(".", "0"))]])).error
    assert re.match("standard input:list 1, line 2: .* that a spreadsheet rounded", error)


@pytest.mark.parametrize("member", ["xl/workbook.xml", "xl/worksheets/sheet2.xml"])
def test_a_damaged_workbook_is_refused(member):
    whole = zipfile.ZipFile(io.BytesIO(workbook([[A], [B]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name)[: -150 if name == member else None])
    assert "the workbook data is damaged" in outcome(file.getvalue(), skip_bad=True).error


def test_a_workbook_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(archives, "_LARGEST_DOCUMENT", 1 << 20)
    assert "larger than 1 MB when unpacked" in outcome(workbook([["n" * 30_000]] * 40)).error
