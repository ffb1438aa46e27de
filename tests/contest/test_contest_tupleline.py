import json
from itertools import islice, product

import pytest

from cluehunt.contest import ContestError, LimitError, TupleLine, best_line, tupleline
from cluehunt.contest.cells import read_cells
from helpers import DATA, EXTRA, needs_extra


def every_line(size, dimension):
    """The rule itself: each start and step whose cells all lie in the grid."""
    for start in product(range(size), repeat=dimension):
        for step in product((-1, 0, 1), repeat=dimension):
            cells = [
                tuple(p + t * d for p, d in zip(start, step, strict=True)) for t in range(size)
            ]
            if any(step) and all(0 <= value < size for value in cells[-1]):
                yield frozenset(cells)


def check_cases(path):
    cases = json.loads(path.read_text())
    for case in cases:
        assert TupleLine().quickLine(case["size"], case["chosen"]) == case["answer"], case
    return len(cases)


@needs_extra
def test_published_examples():
    assert check_cases(EXTRA / "contest" / "tupleline-published.json") == 61


def test_larger_cases():
    assert check_cases(DATA / "contest" / "tupleline-larger.json") == 10


@pytest.mark.parametrize(
    ("size", "cells", "answer"),
    [(5, "01 12 23 34", 4), (7, "00 12 24 36", 6), (3, "11 11 11", 2), (3, "11 02", 1), (6, "", 6)],
)
def test_traps(size, cells, answer):
    assert TupleLine().quickLine(size, cells.split()) == answer


@pytest.mark.parametrize(
    ("size", "dimension"), [(2, 1), (2, 5), (3, 2), (3, 5), (4, 4), (5, 3), (6, 3), (7, 3), (13, 2)]
)
def test_against_every_line(rng, size, dimension):
    lines = set(every_line(size, dimension))
    assert len(lines) == ((size + 2) ** dimension - size**dimension) // 2
    grid = list(product(range(size), repeat=dimension))
    for _ in range(150):
        chosen = rng.choices(grid, k=rng.choice([1, 2, 3, 6, 12, 30, 60]))
        line, owned = best_line(size, chosen), set(chosen)
        assert line.needed == min(len(cells - owned) for cells in lines)
        assert frozenset(line.cells()) in lines
        assert set(line.missing()) == set(line.cells()) - owned


def test_a_grid_of_any_size():
    size = 10**30
    line = best_line(size, [(t, 7, size - 1 - t) for t in (1, 10**20, size - 1)] + [(5, 5, 5)])
    assert (line.needed, line.start, line.step) == (size - 3, (0, 7, size - 1), (1, 0, -1))
    assert list(islice(line.missing(), 2)) == [(0, 7, size - 1), (2, 7, size - 3)]


def test_corners_that_all_pair_up_are_not_listed_pair_by_pair(rng, monkeypatch):
    monkeypatch.setattr(tupleline, "MOST_STEPS", 200_000)
    corners = [(0, *rng.choices((0, 2), k=29)) for _ in range(1000)]
    assert best_line(3, [*corners, (1,) * 30]).needed == 1


@pytest.mark.parametrize(
    ("size", "cells", "cause"),
    [
        (4, ["00", "000"], "length 3"),
        (4, ["00", ""], "'' is not a cell"),
        (4, ["04"], "from 0 to 3"),
        (4, ["0\u0662"], "not a cell"),
        (1, ["0"], "2 or more"),
    ],
)
def test_bad_cells(size, cells, cause):
    with pytest.raises(ContestError, match=cause):
        TupleLine().quickLine(size, cells)


def test_bad_tuples():
    with pytest.raises(ContestError, match=r"\(0,-1\).*outside"):
        best_line(4, [(0, -1)])
    with pytest.raises(ContestError, match="no coordinates"):
        best_line(4, [()])
    with pytest.raises(TypeError):
        best_line(4, [(0.5, 1)])
    with pytest.raises(TypeError):
        TupleLine().quickLine(4, "00")


@pytest.mark.parametrize(
    "limit", ["cells.MOST_CELLS", "tupleline.MOST_TABLE_BITS", "tupleline.MOST_STEPS"]
)
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(f"cluehunt.contest.{limit}", 3)
    with pytest.raises(LimitError, match="limit"):
        best_line(4, [(0, 0), (1, 1), (2, 2), (0, 3)])


def test_too_many_cells_are_refused_while_reading():
    with pytest.raises(LimitError, match=r"line 50001: .* limit of 50,000"):
        read_cells("\n".join(f"{n:05}," for n in range(60_000)), 10)


@pytest.mark.parametrize(
    "text",
    [
        "00 02 21",
        "00\r\n02\r\n\r\n21",
        '{"00","02","21"}',
        '{"00", "02",\n "21",}\n',
        "['00', '02', '21']",
        "{\u201c00\u201d, \u201c02\u201d, \u201c21\u201d}",
        "[(0, 0), (0,2), (2, 1)]",
    ],
)
def test_ways_to_write_cells(text):
    assert read_cells(text, 4) == [(0, 0), (0, 2), (2, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"00",\n"02"', "line 2: the list does not end"),
        ("00\n01,,02", "line 2: a cell is missing"),
        ('00\n"01', "line 2: .* not a cell"),
        ('00\n""', "line 2: '' is not a cell"),
        ("00\n(1,x)", "line 2: .* not a cell"),
        ("00\n\n07", "line 3: .* outside"),
        ("0,0\n0,2", "line 1: .* could be one cell or two"),
        ("0 0\n0 2", "line 1: .* could be one cell or two"),
        ("0,0 0,2 2,1", "line 1: .* could be one cell or two"),
        ("[[0,0],[0,2]]", "line 1: .* not a cell"),
    ],
)
def test_bad_text(text, message):
    with pytest.raises(ContestError, match=message):
        read_cells(text, 4)
