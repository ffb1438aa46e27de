"""Day 15, Chiton: the cheapest way across a map of digits.

Idea: Dial's algorithm. A move costs 1 to 9, so a ring of ten buckets replaces the heap. The cost
depends only on the cell entered, so the first way found into a cell is the cheapest: each cell is
queued once, and its byte is then free to record the move that led there. A wall around the flat
map replaces every test of bounds.

Cost: linear in the cells of the tiled map, at a few bytes each.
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
    """`moves` leads from the top left to the bottom right, in the letters U, D, L and R."""

    cost: int
    moves: str

    def cells(self) -> Iterator[tuple[int, int]]:
        """The row and column of each cell on the way, both ends included."""
        row = column = 0
        yield row, column
        for move in self.moves:
            down, right = _MOVES[move]
            row, column = row + down, column + right
            yield row, column


def parse(text: str) -> list[str]:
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
    """A cheapest route across `tiles` by `tiles` copies of the map."""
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
    """The tiled map with the route's digits left standing, and `.` everywhere else."""
    tiles = whole_number(tiles, "the number of tiles")
    cave, stride = _walled(rows, tiles)
    canvas = bytearray((b"." * (stride - 1) + b"\n") * (len(rows) * tiles))
    for row, column in route.cells():
        canvas[row * stride + column] = ord("0") + cave[(row + 1) * stride + column]
    return canvas.decode().split()


def _walled(rows: Sequence[str], tiles: int) -> tuple[bytearray, int]:
    """The tiled risks, with a wall above, below and after each row; and the length of a row."""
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
    """The cost of `goal`. Each cell reached is overwritten with the letter of the move into it."""
    up, down, left, right = b"UDLR"
    cave[start] = _WALL
    ring: list[list[int]] = [[start], *([] for _ in range(9))]
    cost = 0
    while True:
        # Unrolled, as this loop is all of the time. ring[n] holds the cells that cost `cost + n`.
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
