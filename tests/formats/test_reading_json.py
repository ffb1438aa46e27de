import json
import math
import re

import pytest
from reading_forms import PUZZLES, SOLVED_A, A, B, C, numbers, outcome, rows

import cluehunt
from cluehunt.formats.compression import import_zstd
from helpers import CLASHING, SEEDS, lines

SOLVED = {puzzle: str(cluehunt.Puzzle(puzzle).solve()) for puzzle in PUZZLES}
GRIDS = {
    "string": lambda p: p,
    "zeros": lambda p: p.replace(".", "0"),
    "string of rows": lambda p: "\n".join(rows(p)),
    "rows": rows,
    "numbers": numbers,
    "floats": lambda p: [list(map(float, row)) for row in numbers(p)],
    "nulls": lambda p: [[cell or None for cell in row] for row in numbers(p)],
    "NaN": lambda p: [[cell or math.nan for cell in row] for row in numbers(p)],
    "minus ones": lambda p: [[cell or -1 for cell in row] for row in numbers(p)],
    "letters": lambda p: [list(row) for row in rows(p)],
    "flat": lambda p: [cell.strip(".") for cell in p],
}
HOLDERS = {
    "named": lambda grid, p: {"solution": grid(SOLVED[p]), "Puzzle": grid(p), "id": 1},
    "any key": lambda grid, p: {"value": grid(p), "solution": grid(SOLVED[p])},
    "any keys": lambda grid, p: {"solvedSudoku": grid(SOLVED[p]), "unsolvedSudoku": grid(p)},
    "nested": lambda grid, p: {"data": {"board": grid(p)}, "meta": {"answer": grid(SOLVED[p])}},
    "twice": lambda grid, p: {"text": p, "grid": grid(p)},
    "with a parent": lambda grid, p: {"parent": grid(SEEDS[9]), "puzzle": grid(p)},
    "pair": lambda grid, p: [grid(p), grid(SOLVED[p])],
    "alone": lambda grid, p: [grid(p)],
}
LAYOUTS = {
    "a list": json.dumps,
    "compact": lambda values: json.dumps(values, separators=(",", ":")),
    "indented": lambda values: json.dumps(values, indent=2),
    "not indented": lambda values: json.dumps({"results": values}, indent=0),
    "one a line": lambda values: lines(*map(json.dumps, values)),
    "trailing commas": lambda values: re.sub(r"(\n *[]}])", r",\1", json.dumps(values, indent=1)),
    "joined": lambda values: "".join(map(json.dumps, values)),
    "in a post": lambda values: f"Mine [1]:\n```json\n{json.dumps(values, indent=1)}\n```\nBye",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_puzzles_are_found_and_their_solutions_left(layout):
    for holder in HOLDERS:
        for grid in GRIDS:
            text = LAYOUTS[layout]([HOLDERS[holder](GRIDS[grid], puzzle) for puzzle in PUZZLES])
            result = outcome(text, piece=500)
            assert (result.error, result.puzzles) == ("", PUZZLES), (holder, grid)


def test_the_other_fields_are_the_tag():
    result = outcome(json.dumps({"id": 7, "puzzle": A, "by": "Zoë {", "steps": [1]}))
    assert result.tags == ['{"id": 7, "by": "Zoë {"}'.encode()]


def test_solutions_alone_are_grids():
    assert outcome(json.dumps({"solution": SOLVED_A})).puzzles == [SOLVED_A]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"puzzle": A[1:], "solution": SOLVED_A}, "it has 80 cells"),
        ({"puzzle": None, "solution": SOLVED_A}, "it has a solution, but no puzzle"),
        ({"puzzle": CLASHING}, "clues clash"),
        ({"grid": numbers(A)[1:]}, "it has 72 cells"),
        ({"grid": [[0] * 8, [0] * 10, *numbers(A)[2:]]}, "its rows differ"),
        ({"grid": [[cell or -2 for cell in row] for row in numbers(A)]}, "'-2' is neither"),
    ],
)
def test_a_damaged_puzzle_is_named(value, cause):
    text = lines(*map(json.dumps, [{"puzzle": B}, value, {"puzzle": C}]))
    assert f"line 2: {cause}" in outcome(text).error
    assert outcome(text, skip_bad=True).puzzles == [B, C]


def test_an_indented_list_gives_each_string_its_line():
    assert outcome(json.dumps([{"puzzle": one} for one in PUZZLES], indent=1)).lines == [3, 6, 9]


@pytest.mark.parametrize("indent", [None, 2])
def test_json_that_is_cut_short_is_refused(indent):
    whole = json.dumps([{"solution": SOLVED[one], "puzzle": one} for one in PUZZLES], indent=indent)
    for size in range(30, len(whole)):
        result = outcome(whole[:size])
        assert ("damaged or cut short" in result.error, result.puzzles) == (True, []), size


def test_a_line_that_is_cut_short_does_not_take_the_rest_with_it():
    whole = [json.dumps({"grid": numbers(puzzle)}) for puzzle in PUZZLES]
    result = outcome(lines(whole[0][:-2], *whole[1:]), skip_bad=True)
    assert result.puzzles == [B, C]
    assert "line 1: skipped: the JSON is damaged" in result.notes[0]


def test_a_value_may_have_one_trailing_comma_and_no_more():
    first, second = (json.dumps({"puzzle": puzzle}) for puzzle in (A, B))
    assert outcome(lines("mine = [", f"{first},", f"{second},", "]")).puzzles == [A, B]
    for text in f"{first},,{second}", f"[{first},,{second}]", f"[{first} {second}]":
        result = outcome(text)
        assert ("line 1: the JSON is damaged" in result.error, result.puzzles) == (True, []), text


def test_a_long_list_on_one_line():
    text = json.dumps([{"puzzle": one, "note": "n" * 200} for one in SEEDS * 50])
    assert outcome(lines(A, text, B)).puzzles == [A, *SEEDS * 50, B]


@pytest.mark.parametrize("filling", [b"0,0,0,0,", b"0,0,0,\n\n"])
def test_a_value_beyond_the_memory_is_refused(filling):
    pack = import_zstd().compress
    data = pack(b'{"a": [') + pack(filling * (1 << 21)) * 256
    assert "the JSON value is longer than 4 MB" in outcome(data, memory=1 << 20).error


def test_deep_nesting_is_refused():
    assert "nested too deeply" in outcome('{"a":' * 100_000 + "0" + "}" * 100_000).error
