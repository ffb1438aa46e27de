"""Day 15, Chiton: finds the cheapest route from the top left to the bottom right of a map.

The map is a rectangle of digits from 1 to 9. Each digit, a risk, is the cost of entering its cell.
Part 1 is the least cost across the map, and part 2 the least cost across 5 by 5 copies of it.

Method: Dial's algorithm, which is Dijkstra's with buckets for a priority queue. A move costs 1 to
9, so a ring of ten buckets replaces the heap. The cost of a move depends only on the cell entered,
so the first route found into a cell is the cheapest. Each cell is thus queued once, and its byte is
then free to record the move that led there. The map is one flat array with a wall round it, so no
move needs a bounds check.

Cost: linear in the cells of the tiled map, at a few bytes each.

Limit: 25 million cells after tiling.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cluehunt.contest.errors import ContestError, LimitError, whole_number
from cluehunt.contest.text import numbered_lines

__all__ = ["Route", "cheapest_route", "draw", "parse"]

MOST_CELLS = 25_000_000

_NO_RISK = re.compile("[^1-9]")
_MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
_WALL = ord("#")


@dataclass(frozen=True)
class Route:
    """A route from the top left to the bottom right of a map.

    `cost` is the sum of the digits of the cells entered, so the first cell does not count. `moves`
    has a letter for each move: U, D, L or R, for up, down, left or right.
    """

    cost: int
    moves: str

    def cells(self) -> Iterator[tuple[int, int]]:
        """Yields the row and column of each cell on the route, from (0, 0) to the last cell."""
        row = column = 0
        yield row, column
        for move in self.moves:
            down, right = _MOVES[move]
            row, column = row + down, column + right
            yield row, column


def parse(text: str) -> list[str]:
    """Returns the rows of the map in `text`, each as a string of digits.

    Raises `ContestError` if `text` is empty, has a character that is not a digit from 1 to 9, or
    has rows of different lengths.
    """
    rows: list[str] = []
    for number, line in numbered_lines(text):
        rows.append(line)
        _check_row(line, len(rows[0]), number)
    return rows


def _check_row(row: str, width: int, number: int) -> None:
    if match := _NO_RISK.search(row):
        cause = f"{match[0]!r} in column {match.start() + 1:,} is not a digit from 1 to 9"
        raise ContestError(cause, number)
    if len(row) != width:
        cause = f"rows differ in length: this one has {len(row):,}, the first {width:,}"
        raise ContestError(cause, number)


def cheapest_route(rows: Sequence[str], tiles: int = 1) -> Route:
    """Returns a cheapest `Route` across `tiles` by `tiles` copies of the map `rows`.

    `rows` are strings of digits, as `parse` returns them. Each copy has digits that are 1 higher
    than those of the copy above it or to its left, and 9 wraps round to 1.

    Raises `ContestError` if the map is empty or malformed, or if `tiles` is not a whole number of 1
    or more. Raises `LimitError` if the tiled map has more than 25 million cells.
    """
    tiles = whole_number(tiles, "the number of tiles")
    cave, stride = _walled(rows, tiles)
    start, goal = stride, len(cave) - stride - 2
    cost = _flood(cave, stride, start, goal)
    offsets = {ord(move): down * stride + right for move, (down, right) in _MOVES.items()}
    moves = bytearray()
    while goal != start:
        moves.append(cave[goal])
        goal -= offsets[cave[goal]]
    return Route(cost, moves[::-1].decode())


def draw(rows: Sequence[str], route: Route, tiles: int = 1) -> list[str]:
    """Returns the rows of the tiled map, with the digits on `route` and `.` in every other cell.

    `rows` and `tiles` must be those for which `cheapest_route` returned `route`. Raises
    `ContestError` and `LimitError` as that function does.
    """
    tiles = whole_number(tiles, "the number of tiles")
    cave, stride = _walled(rows, tiles)
    canvas = bytearray((b"." * (stride - 1) + b"\n") * (len(rows) * tiles))
    for row, column in route.cells():
        canvas[row * stride + column] = ord("0") + cave[(row + 1) * stride + column]
    return canvas.decode().split()


def _walled(rows: Sequence[str], tiles: int) -> tuple[bytearray, int]:
    """Returns the risks of the tiled map as a flat array, and the length of a row in that array.

    There is a row of wall above the map, another below it, and one cell of wall after each row.
    """
    if not rows or not rows[0]:
        raise ContestError("the map is empty")
    if tiles < 1:
        raise ContestError("the number of tiles must be 1 or more")
    height, width = len(rows), len(rows[0])
    if height * width * tiles**2 > MOST_CELLS:
        raise LimitError(f"the tiled map is over the limit of {MOST_CELLS:,} cells")
    for number, row in enumerate(rows, 1):
        _check_row(row, width, number)
    tile = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, 1, width) - ord("1")
    shifts = (np.arange(tiles) % 9).astype(np.uint8)
    risks = (tile + shifts[:, None] + shifts[:, None, None, None]) % 9 + 1
    cave = np.pad(risks.reshape(height * tiles, -1), ((1, 1), (0, 1)), constant_values=_WALL)
    return bytearray(cave.data), cave.shape[1]


def _flood(cave: bytearray, stride: int, start: int, goal: int) -> int:
    """Returns the least cost of a route from the index `start` to the index `goal` of `cave`.

    Each cell that is reached is overwritten with the letter of the move into it. Letters and walls
    are bytes of 10 or more, so a byte below 10 is the risk of a cell that has not been reached.
    """
    up, down, left, right = b"UDLR"
    cave[start] = _WALL
    ring: list[list[int]] = [[start], *([] for _ in range(9))]
    cost = 0
    while True:
        # `ring[n]` holds the cells whose cheapest route costs `cost + n`. The four moves are
        # written out, because nearly all the time is spent in this loop.
        for cell in ring[0]:
            if (risk := cave[near := cell + 1]) < 10:
                cave[near] = right
                ring[risk].append(near)
            if (risk := cave[near := cell + stride]) < 10:
                cave[near] = down
                ring[risk].append(near)
            if (risk := cave[near := cell - 1]) < 10:
                cave[near] = left
                ring[risk].append(near)
            if (risk := cave[near := cell - stride]) < 10:
                cave[near] = up
                ring[risk].append(near)
        if cave[goal] >= 10:
            return cost + next(risk for risk, cells in enumerate(ring) if goal in cells)
        del ring[0]
        ring.append([])
        cost += 1
