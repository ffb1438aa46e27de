"""Collects what the parsers report to the reader: puzzles, damage, and lines with no puzzle."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from cluehunt.core.batch import (
    MARKED_CELL_OF_BYTE,
    NOT_A_PUZZLE,
    Batch,
    Indices,
    is_pattern,
    join,
    ones_as_marks,
)
from cluehunt.core.cell_text import DIGITS_FROM_0, may_count_from_0, stars_as_marks

_PATTERN_BLANKS_AS_DOTS = bytes.maketrans(b"0*_-X", b"....x")
_BLANKS_AS_DOTS = bytes.maketrans(b"xX0*_-", b"......")


class Tags(Enum):
    """Chooses which text is kept with each puzzle, as its tag."""

    NONE = auto()
    REST = auto()  # The text before and after the puzzle on its line.
    # The whole line. For a puzzle with no line to itself, such as a drawn grid, a line is made of
    # its 81 cells, and a tab and its tag if it has one.
    LINES = auto()


class DamageError(Exception):
    """Some text looks like a damaged puzzle. The message says what is wrong, and what to do."""


@dataclass(frozen=True)
class Found:
    """Puzzles in the order of the text, with the line number and the tag of each."""

    puzzles: Batch
    lines: Indices
    tags: list[bytes] | None

    def select(self, indices: Indices) -> "Found":
        tags = self.tags and [self.tags[index] for index in indices.tolist()]
        return Found(self.puzzles[indices], self.lines[indices], tags)

    def line_and_cells(self, index: int) -> tuple[int, bytes]:
        """Returns the line number of puzzle `index`, and its cells in ASCII, with 0 for a blank."""
        return int(self.lines[index]), (self.puzzles[index] + ord("0")).tobytes()

    def merge(self, other: "Found") -> "Found":
        """Returns the puzzles of both `self` and `other`, ordered by line number."""
        tags = None
        if self.tags or other.tags:
            tags = [tag for part in (self, other) for tag in part.tags or [b""] * len(part.lines)]
        lines = np.concatenate([self.lines, other.lines])
        both = Found(join([self.puzzles, other.puzzles]), lines, tags)
        return both.select(np.argsort(lines, kind="stable"))


@dataclass
class Findings:
    """Collects what a parser finds in one text, until the reader takes it.

    A line is passed over if it holds nothing like a puzzle, as a title does. A line that holds a
    damaged puzzle is a fault.
    """

    tags: Tags = Tags.REST
    marks: bool = False  # Whether to accept patterns, in which `x` marks a clue without a digit.
    links: bool = False  # Whether a link, as `cluster` prints it, is read as both of its puzzles.
    passed_over: int = 0
    first_passed_over: int = 0  # The number of the first line that was passed over, or 0.
    lines_with_several: int = 0  # The number of lines whose tag holds another puzzle.
    _faults: list[tuple[int, str]] = field(default_factory=list)
    # The line number, cells and tag of each puzzle that came through `add`.
    _one_by_one: list[tuple[int, bytes, bytes]] = field(default_factory=list)
    _plain: Found | None = None  # The puzzles that the fast path found in the current block.
    # The line number and cells of the last two puzzles that `take` has returned.
    _last_taken: Sequence[tuple[int, bytes]] = ((0, b""), (0, b""))

    def add(self, line: int, cells: bytes, tag: bytes = b"", whole: bytes = b"") -> None:
        """Records the puzzle `cells`, of 81 characters, as found on line number `line`.

        `whole` is the text of the line, if the puzzle has a line to itself. Two cases become faults
        instead. One is a pattern, unless `marks` is set: cells with `x` beside another kind of
        blank, or with `*` beside another kind of blank and no digit. The other is a puzzle that may
        use the digits 0 to 8, which shows as `0` beside another kind of blank, and no 9.
        """
        if b"*" in cells and (self.marks or not cells.translate(None, b".0*_-")):
            cells = stars_as_marks(cells)
        if self.tags is Tags.LINES:
            as_dots = _PATTERN_BLANKS_AS_DOTS if is_pattern(cells) else _BLANKS_AS_DOTS
            tag = whole or cells.translate(as_dots) + (tag and b"\t" + tag)
        if is_pattern(cells) and self.marks:
            self._one_by_one.append((line, cells, tag))
        elif is_pattern(cells):
            self.refuse(line, NOT_A_PUZZLE)
        elif may_count_from_0(cells):
            self.refuse(line, DIGITS_FROM_0)
        else:
            self._one_by_one.append((line, cells.translate(_BLANKS_AS_DOTS), tag))

    def add_plain_lines(self, found: Found) -> None:
        """Records the puzzles that the fast path found in a block.

        They replace those of any earlier call, so call `take` before going on to the next block.
        """
        self._plain = found

    def puzzle_before(self, line: int, *, back: int = 1) -> bytes:
        """Returns the cells of the last puzzle above line number `line`, or b"" if there is none.

        With `back=2`, it returns the last puzzle but one.
        """
        return self._last_two(line)[-back][1]

    def _last_two(self, line: int) -> list[tuple[int, bytes]]:
        latest = [*self._last_taken, *(one[:2] for one in self._one_by_one[-2:])]
        if self._plain:
            count = int(self._plain.lines.searchsorted(line))
            latest += map(self._plain.line_and_cells, range(count)[-2:])
        return sorted(latest, key=lambda puzzle: puzzle[0])[-2:]

    def refuse(self, line: int, cause: object) -> None:
        """Records a fault on line number `line`. The reader decides whether to raise an error."""
        self._faults.append((line, str(cause)))

    def pass_over(self, line: int, count: int = 1) -> None:
        """Counts `count` lines, of which `line` is the first, as holding no new puzzle."""
        self.passed_over += count
        self.first_passed_over = min(self.first_passed_over or line, line)

    def take(self) -> tuple[Found, list[tuple[int, str]]]:
        """Returns the puzzles found since the last call, and the line and cause of each fault."""
        self._last_taken = self._last_two(sys.maxsize)
        others, plain, faults = self._one_by_one, self._plain, self._faults
        self._one_by_one, self._plain, self._faults = [], None, []
        found = plain if plain and not others else _joined(plain, others)
        return replace(found, puzzles=ones_as_marks(found.puzzles)) if self.marks else found, faults


def _joined(plain: Found | None, others: list[tuple[int, bytes, bytes]]) -> Found:
    cells = b"".join([cells for _, cells, _ in others]).translate(MARKED_CELL_OF_BYTE)
    found = Found(
        np.frombuffer(bytearray(cells), np.uint8).reshape(-1, 81),
        np.array([line for line, _, _ in others], np.intp),
        [tag for _, _, tag in others],
    )
    return plain.merge(found) if plain else found
