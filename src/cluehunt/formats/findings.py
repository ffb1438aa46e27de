"""What every format reports to the reader: puzzles, damage, and lines passed over."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from cluehunt.core.batch import MARKED_CELL_OF_BYTE, NOT_A_PUZZLE, Batch, Indices, is_pattern, join
from cluehunt.core.cell_text import DIGITS_FROM_0, may_count_from_0, stars_as_marks
from cluehunt.formats.pattern_marks import ones_as_marks

_PATTERN_BLANKS_AS_DOTS = bytes.maketrans(b"0*_-X", b"....x")
_BLANKS_AS_DOTS = bytes.maketrans(b"xX0*_-", b"......")


class Tags(Enum):
    """What is kept of each puzzle's line."""

    NONE = auto()
    REST = auto()  # What stands beside the puzzle.
    LINES = auto()  # The whole line. A puzzle that has none to itself is given one.


class DamageError(Exception):
    """Text looks like a puzzle and is not a whole one. The message is the cause and the cure."""


@dataclass(frozen=True)
class Found:
    """Puzzles, with the number and the tag of each one's line, in the order of the lines."""

    puzzles: Batch
    lines: Indices
    tags: list[bytes] | None

    def select(self, indices: Indices) -> "Found":
        tags = self.tags and [self.tags[index] for index in indices.tolist()]
        return Found(self.puzzles[indices], self.lines[indices], tags)

    def line_and_cells(self, index: int) -> tuple[int, bytes]:
        return int(self.lines[index]), (self.puzzles[index] + ord("0")).tobytes()

    def merge(self, other: "Found") -> "Found":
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
    marks: bool = False  # Whether a pattern is as good as a puzzle.
    links: bool = False  # Whether a line that `cluster` printed for a link gives both its ends.
    passed_over: int = 0
    first_passed_over: int = 0  # The number of that line, or 0.
    lines_with_several: int = 0  # Lines whose tag holds another puzzle.
    _faults: list[tuple[int, str]] = field(default_factory=list)
    _one_by_one: list[tuple[int, bytes, bytes]] = field(default_factory=list)
    _plain: Found | None = None
    _last_taken: Sequence[tuple[int, bytes]] = ((0, b""), (0, b""))

    def add(self, line: int, cells: bytes, tag: bytes = b"", whole: bytes = b"") -> None:
        """One puzzle, as 81 characters. `whole` is its line, if it has one to itself."""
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
        """All that the fast path found in a block. Call `take` before adding the next block's."""
        self._plain = found

    def puzzle_before(self, line: int, *, back: int = 1) -> bytes:
        """The cells of the last puzzle above that line, or with `back=2` of the last but one.

        There are no cells if there is no such puzzle.
        """
        return self._last_two(line)[-back][1]

    def _last_two(self, line: int) -> list[tuple[int, bytes]]:
        latest = [*self._last_taken, *(one[:2] for one in self._one_by_one[-2:])]
        if self._plain:
            count = int(self._plain.lines.searchsorted(line))
            latest += map(self._plain.line_and_cells, range(count)[-2:])
        return sorted(latest, key=lambda puzzle: puzzle[0])[-2:]

    def refuse(self, line: int, cause: object) -> None:
        self._faults.append((line, str(cause)))

    def pass_over(self, line: int, count: int = 1) -> None:
        self.passed_over += count
        self.first_passed_over = min(self.first_passed_over or line, line)

    def take(self) -> tuple[Found, list[tuple[int, str]]]:
        """The puzzles, and the line and cause of each fault, since the last call."""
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
