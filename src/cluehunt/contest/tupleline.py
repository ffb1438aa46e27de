"""TopCoder's TupleLine: the fewest cells to add to own a whole line of an n-dimensional grid.

The grid has any number of dimensions, each `size` cells long. A line is `size` cells in a row,
along an axis or a diagonal. The cells that are owned already are called chosen. A cell that is
listed twice counts once, and with no chosen cells the answer is `size`.

Method: there are too many lines to list, so each line is examined from its outermost chosen cell.
At that cell, the coordinates that change along the line are all equally far from an edge. Any other
chosen cell on the line, a partner, has those coordinates moved inward by one common distance, its
gap. With a bit set of cells for each (axis, value), a few ANDs find a cell's partners at each gap.
Partners that lie in the same direction share a line.

Cost: quadratic in the number of cells, mostly in word-wide ANDs. The size of the grid does not
matter.

Limits: 50,000 different cells; 2**31 for the number of cells times the number of different (axis,
value) pairs; and 30 million search steps.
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
    """A line of the grid, which is the cells `start + t * step` for t from 0 to `size - 1`.

    `start` and `step` are tuples with an entry for each axis, and each entry of `step` is -1, 0 or
    1. `owned` has the values of t whose cells are chosen.
    """

    size: int
    start: Cell
    step: Cell
    owned: frozenset[int]

    @property
    def needed(self) -> int:
        """The number of cells on the line that are not chosen, which is the contest's answer."""
        return self.size - len(self.owned)

    def cells(self) -> Iterator[Cell]:
        """Returns an iterator over all the cells of the line, in order, as coordinate tuples."""
        return map(self._at, range(self.size))

    def missing(self) -> Iterator[Cell]:
        """Returns an iterator over the cells of the line that are not chosen, in order."""
        return (self._at(t) for t in range(self.size) if t not in self.owned)

    def _at(self, t: int) -> Cell:
        return tuple(value + t * move for value, move in zip(self.start, self.step, strict=True))


class TupleLine:
    """The class that the TopCoder problem asks for. `best_line` also gives the line itself."""

    def quickLine(self, size: int, chosen: Iterable[str]) -> int:
        """Returns the fewest cells to add to `chosen` so that they include a whole line.

        `size` is the length of the grid on each axis. Each of `chosen` is a string with one digit
        for each coordinate, such as "021". Raises `TypeError` if `chosen` is a single string,
        `ContestError` for a cell that is not digits, and otherwise the errors of `best_line`.
        """
        if isinstance(chosen, str):
            raise TypeError("chosen is a list of cells, not one string")
        return best_line(size, map(from_digits, chosen)).needed


def best_line(size: int, chosen: Iterable[Sequence[int]]) -> Line:
    """Returns a `Line` of `size` cells that has as many of the `chosen` cells as any line has.

    `size` is the length of the grid on each axis. Each of `chosen` is a sequence of integer
    coordinates from 0 to `size - 1`, and a repeated cell counts once. With no cells, the grid is
    taken to have one dimension.

    Raises `ContestError` if `size` is not a whole number of 2 or more, if a cell is empty or
    outside the grid, or if the cells differ in their number of coordinates. Raises `LimitError` for
    more than 50,000 different cells, or if the search passes its limits on memory or steps.
    """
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
    """Returns the line through `cells`, which must all lie on one line.

    For a single cell, it returns the line along the first axis.
    """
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
    nearer the centre that share a line with it, and a partner's *gap* is how many steps away it
    lies. A set of cells is a bit mask with one bit for each index of `cells`.
    `holders[axis][value]` is the set of cells that have that value on that axis.
    """

    def __init__(self, size: int, cells: list[Cell]) -> None:
        self.top = size - 1
        # The cells nearest the centre come first, so that a cell's partners have lower indices than
        # the cell.
        self.cells = sorted(cells, key=lambda cell: sum(abs(2 * v - self.top) for v in cell))
        self.holders = _cells_by_coordinate(self.cells)
        self.codes = [_code(cell, size) for cell in self.cells]
        self.index_of = {code: index for index, code in enumerate(self.codes)}
        cause = f"so many pairs of cells line up that the search passed {MOST_STEPS:,} steps"
        self.budget = Budget(MOST_STEPS, f"{cause}, its limit")

    def fullest(self) -> list[Cell]:
        """Returns the chosen cells of a line that has the most of them."""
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
        """Groups the axes by the distance from `cell` to the nearer edge of the grid on each.

        The coordinates that change along any line through `cell` all belong to one group.
        """
        axes = defaultdict(set)
        for axis, value in enumerate(cell):
            axes[min(value, self.top - value)].add(axis)
        return axes

    def _equal_elsewhere(self, index: int, axes: set[int]) -> int:
        """Returns the set of cells before `index` that differ from that cell only on `axes`."""
        found = (1 << index) - 1
        for axis, value in enumerate(self.cells[index]):
            if axis not in axes and not (found := found & self.holders[axis][value]):
                break
        self.budget.spend(axis + 1)
        return found

    def _partners_by_gap(self, cell: Cell, axes: set[int], candidates: int) -> dict[int, int]:
        """Returns a map from each gap to the set of `candidates` that are partners at that gap."""
        groups: dict[int, int] = {}
        while candidates:
            other = self.cells[candidates.bit_length() - 1]
            axis = next(axis for axis in axes if other[axis] != cell[axis])
            gap = abs(other[axis] - cell[axis])
            if gap not in groups:
                groups[gap] = self._partners(cell, axes, gap, candidates)
            # A candidate with the same value as `other` on this axis could only be a partner at the
            # same gap, which has now been tested.
            candidates &= ~(groups[gap] | self.holders[axis][other[axis]])
            self.budget.spend(4)
        return {gap: group for gap, group in groups.items() if group}

    def _partners(self, cell: Cell, axes: set[int], gap: int, found: int) -> int:
        """Returns the cells of the set `found` that are partners of `cell` at `gap`.

        On each of `axes`, a partner has the same value as `cell`, or that value moved inward by
        `gap`.
        """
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
        """Returns the indices of cell `index` and its partners on the line that has the most.

        `groups` maps each gap to a set of partners. A line has at most one cell at each gap. So the
        largest group, which can hold nearly every cell, need not be listed: the other groups give
        the directions, and for each direction one lookup tests for a cell at the largest group's
        gap.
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
    """Returns a dict for each axis, which maps each value to the bit set of cells that have it."""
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
    """Packs `cell` into one integer, so that vectors can be added and scaled in one operation."""
    width = size.bit_length() // 8 + 1
    return int.from_bytes(b"".join(value.to_bytes(width) for value in cell))


def _members(bits: int) -> Iterator[int]:
    """Yields the indices of the bits that are set, highest first."""
    while bits:
        index = bits.bit_length() - 1
        yield index
        bits ^= 1 << index
