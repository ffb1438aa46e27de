from itertools import product

import pytest

from cluehunt.contest import ContestError, LimitError
from cluehunt.contest.chiton import Route, cheapest_route, draw, parse


def tiled(rows, tiles):
    return {
        (i * len(rows) + y, j * len(row) + x): (int(digit) + i + j - 1) % 9 + 1
        for i, j in product(range(tiles), repeat=2)
        for y, row in enumerate(rows)
        for x, digit in enumerate(row)
    }


def slow_cost(risks):
    """Relax every move until nothing improves."""
    costs, before = {(0, 0): 0}, None
    while costs != before:
        before = dict(costs)
        for (y, x), risk in risks.items():
            for near in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
                if near in costs and costs[near] + risk < costs.get((y, x), 10**9):
                    costs[y, x] = costs[near] + risk
    return costs[max(risks)]


def test_against_relaxing_every_move(rng):
    moves = set()
    for _ in range(300):
        tiles = rng.choice([1, 1, 1, 2, 3, 11])
        height, width = (rng.randint(1, max(14 // tiles, 2)) for _ in range(2))
        alphabet = rng.choice(["123456789", "119"])
        rows = ["".join(rng.choices(alphabet, k=width)) for _ in range(height)]
        risks, route = tiled(rows, tiles), cheapest_route(rows, tiles)
        cells = list(route.cells())
        assert route.cost == slow_cost(risks) == sum(risks[cell] for cell in cells[1:])
        assert cells[-1] == max(risks)
        picture = draw(rows, route, tiles)
        drawn = {(y, x): int(picture[y][x]) for y, x in risks if picture[y][x] != "."}
        assert drawn == {cell: risks[cell] for cell in cells}
        moves |= set(route.moves)
    assert moves == set("UDLR")


def test_totals_beyond_16_bits():
    assert cheapest_route(["9" * 10_001]) == Route(90_000, "R" * 10_000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("12\n\n123", "line 3: rows differ in length"),
        ("12\n10", "line 2: '0' in column 2"),
        ("1 2", "line 1: ' ' in column 2"),
        ("1\u0662", "line 1: .* not a digit"),
    ],
)
def test_bad_input(text, message):
    with pytest.raises(ContestError, match=message):
        parse(text)


@pytest.mark.parametrize(("rows", "tiles"), [([], 1), (["1"], 0), (["10"], 1), (["1", "11"], 1)])
def test_bad_arguments(rows, tiles):
    with pytest.raises(ContestError):
        cheapest_route(rows, tiles)


def test_limit():
    with pytest.raises(LimitError, match="25,000,000 cells"):
        cheapest_route(["1"], 5001)
