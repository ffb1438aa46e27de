"""TopCoder's TupleLine: the fewest cells to add to own a whole line of an n-dimensional grid.

Idea: there are too many lines to list, so look along each from its outermost chosen cell. There,
the coordinates that move are all equally far from the edge, and all move inward by the same gap.
With a bit set of cells for each (axis, value), a few ANDs find a cell's partners at each gap.
Partners that lie in the same direction share a line.

Cost: quadratic in the cells, mostly in word-wide ANDs. The size of the grid does not matter.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from cluehunt.contest.cells import Cell, check_cell, check_count, from_digits
from cluehunt.contest.errors import Budget, ContestError, LimitError, whole_number

MOST_TABLE_BITS = 1 << 31
MOST_STEPS = 30_000_000


@dataclass(frozen=True)
class Line:
    """The cells `start + t * step` for t from 0 to `size - 1`; those at `owned` are chosen."""

    size: int
    start: Cell
    step: Cell
    owned: frozenset[int]

    @property
    def needed(self) -> int:
        """The contest's answer: how many cells the line lacks."""
        return self.size - len(self.owned)

    def cells(self) -> Iterator[Cell]:
        return map(self._at, range(self.size))

    def missing(self) -> Iterator[Cell]:
        return (self._at(t) for t in range(self.size) if t not in self.owned)

    def _at(self, t: int) -> Cell:
        return tuple(value + t * move for value, move in zip(self.start, self.step, strict=True))


class TupleLine:
    """The contest's own interface."""

    def quickLine(self, size: int, chosen: Iterable[str]) -> int:
        if isinstance(chosen, str):
            raise TypeError("chosen is a list of cells, not one string")
        return best_line(size, map(from_digits, chosen)).needed


def best_line(size: int, chosen: Iterable[Sequence[int]]) -> Line:
    """A maximal line with the most chosen cells. With no cells, the grid has one dimension."""
    size = whole_number(size, "the size")
    if size < 2:
        raise ContestError("the size must be 2 or more")
    cells = list(dict.fromkeys(tuple(map(operator.index, cell)) for cell in chosen))
    if not cells:
        return Line(size, (0,), (1,), frozenset())
    check_count(len(cells))
    for cell in cells:
        check_cell(cell, size, len(cells[0]))
    return _line_through(_LineSearch(size, cells).fullest(), size)


def _line_through(cells: list[Cell], size: int) -> Line:
    """The line of cells that are known to share one. A lone cell's runs along the first axis."""
    first, last = min(cells), max(cells)
    step = [(b > a) - (b < a) for a, b in zip(first, last, strict=True)]
    if first == last:
        step[0] = 1
    start = ((value, 0, size - 1)[move] for value, move in zip(first, step, strict=True))
    rising = step.index(1)
    return Line(size, tuple(start), tuple(step), frozenset(cell[rising] for cell in cells))


class _LineSearch:
    """Finds the most chosen cells that lie on one line.

    A cell's *margin* on an axis is its distance from the nearer edge. Its *partners* are the cells
    further in that share a line with it, and a partner's *gap* is how many steps away it lies. A
    set of cells is an integer with one bit for each index of `cells`.
    """

    def __init__(self, size: int, cells: list[Cell]) -> None:
        self.top = size - 1
        # Innermost first, so that a cell's partners are the bits below its own.
        self.cells = sorted(cells, key=lambda cell: sum(abs(2 * v - self.top) for v in cell))
        self.holders = _cells_by_coordinate(self.cells)
        self.codes = [_code(cell, size) for cell in self.cells]
        self.index_of = {code: index for index, code in enumerate(self.codes)}
        cause = f"so many pairs of cells line up that the search passed {MOST_STEPS:,} steps"
        self.budget = Budget(MOST_STEPS, f"{cause}, its limit")

    def fullest(self) -> list[Cell]:
        """The chosen cells of a best line."""
        best = [0]
        for index in reversed(range(len(self.cells))):
            for margin, axes in self._axes_by_margin(self.cells[index]).items():
                if self.top - 2 * margin < len(best):
                    continue
                candidates = self._equal_elsewhere(index, axes)
                if candidates.bit_count() < len(best):
                    continue
                groups = self._partners_by_gap(self.cells[index], axes, candidates)
                if len(groups) >= len(best):
                    best = max(best, self._fullest_from(index, groups), key=len)
        return [self.cells[index] for index in best]

    def _axes_by_margin(self, cell: Cell) -> dict[int, set[int]]:
        """The axes that can move together: those in which the cell is equally far from an edge."""
        axes = defaultdict(set)
        for axis, value in enumerate(cell):
            axes[min(value, self.top - value)].add(axis)
        return axes

    def _equal_elsewhere(self, index: int, axes: set[int]) -> int:
        """The cells further in that differ from this one only along `axes`."""
        found = (1 << index) - 1
        for axis, value in enumerate(self.cells[index]):
            if axis not in axes and not (found := found & self.holders[axis][value]):
                break
        self.budget.spend(axis + 1)
        return found

    def _partners_by_gap(self, cell: Cell, axes: set[int], candidates: int) -> dict[int, int]:
        """The cell's partners among the candidates, as a set of cells for each gap."""
        groups: dict[int, int] = {}
        while candidates:
            other = self.cells[candidates.bit_length() - 1]
            axis = next(axis for axis in axes if other[axis] != cell[axis])
            gap = abs(other[axis] - cell[axis])
            if gap not in groups:
                groups[gap] = self._partners(cell, axes, gap, candidates)
            # Any cell with the same value on that axis has the same gap, so it needs no more tests.
            candidates &= ~(groups[gap] | self.holders[axis][other[axis]])
            self.budget.spend(4)
        return {gap: group for gap, group in groups.items() if group}

    def _partners(self, cell: Cell, axes: set[int], gap: int, found: int) -> int:
        """The cells of `found` that on each of `axes` equal this cell, or lie `gap` further in."""
        steps = 0
        for axis in axes:
            steps += 1
            value, holders = cell[axis], self.holders[axis]
            moved = value + gap if 2 * value < self.top else value - gap
            if not (found := found & (holders[value] | holders.get(moved, 0))):
                break
        self.budget.spend(steps)
        return found

    def _fullest_from(self, index: int, groups: dict[int, int]) -> list[int]:
        """The cell and its partners in the direction that has the most of them.

        A line has at most one cell at each gap. So the largest group, which can hold nearly every
        cell, need not be listed: only the directions that the other groups give are looked up in
        it.
        """
        code = self.codes[index]
        largest = max(groups, key=lambda gap: groups[gap].bit_count())
        directions = Counter(
            (self.codes[other] - code) // gap
            for gap, group in groups.items()
            if gap != largest
            for other in _members(group)
        )
        if not directions:
            return [index, groups[largest].bit_length() - 1]
        self.budget.spend(4 * directions.total())
        best = max(directions, key=lambda d: directions[d] + (code + largest * d in self.index_of))
        on_line = (self.index_of.get(code + gap * best) for gap in (0, *groups))
        return [other for other in on_line if other is not None]


def _cells_by_coordinate(cells: list[Cell]) -> list[dict[int, int]]:
    """For each axis and value, the bit set of the cells that have it."""
    table = [dict.fromkeys(column, 0) for column in zip(*cells, strict=True)]
    if sum(map(len, table)) * len(cells) > MOST_TABLE_BITS:
        raise LimitError(
            f"cells times different (axis, value) pairs are over the limit of {MOST_TABLE_BITS:,}"
        )
    for index, cell in enumerate(cells):
        bit = 1 << index
        for holders, value in zip(table, cell, strict=True):
            holders[value] |= bit
    return table


def _code(cell: Cell, size: int) -> int:
    """The cell as one integer, so that vectors add and scale in one operation."""
    width = size.bit_length() // 8 + 1
    return int.from_bytes(b"".join(value.to_bytes(width) for value in cell))


def _members(bits: int) -> Iterator[int]:
    """The indices of the bits that are set, highest first."""
    while bits:
        index = bits.bit_length() - 1
        yield index
        bits ^= 1 << index
