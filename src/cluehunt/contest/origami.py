"""Day 13, Transparent Origami: folds a sheet of dots, and reads the letters that appear.

Part 1 is the number of dots after the first fold, and part 2 the letters shown after all folds.

Method: a fold along x never changes a y, so each coordinate of each dot is folded on its own. With
many folds, each distinct coordinate is folded only once, and the result is cached. There is no
array of the sheet, since coordinates can be far too large.

Cost: proportional to the dots, plus the distinct coordinates times the folds.

Limits: 100 million for coordinates times folds, or less if the numbers are very long; and 10
million cells in a picture.

Where the contest is silent: a flap that overhangs the sheet gives negative coordinates, and later
folds keep the original numbering. A dot on a fold's line is an error. The picture is the smallest
rectangle round the dots. Part 2 has no answer unless the whole picture is made of the letters
ABCEFGHIJKLOPRSUYZ.
"""

import functools
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import chain
from operator import index
from typing import Literal, NamedTuple

from cluehunt.contest.errors import ContestError, LimitError, whole_number
from cluehunt.contest.text import INTEGER, brief, integer, numbered_lines, quoted

__all__ = ["Fold", "Sheet", "fold", "letters", "parse", "picture"]

Dot = tuple[int, int]

MOST_PICTURE_CELLS = 10_000_000
MOST_MOVES = 100_000_000

_FEW_FOLDS = 16  # With no more folds than this, caching coordinates costs more than it saves.

_DOT = re.compile(rf"{INTEGER}\s*,\s*{INTEGER}")
_FOLD = re.compile(rf"fold\s+along\s+([xy])\s*=\s*{INTEGER}")

_PITCH, _HEIGHT = 5, 6  # The columns of a letter, with the gap after it, and its rows.
_ALPHABET = "ABCEFGHIJKLOPRSUYZ"
_FONT = (
    ".##..###...##..####.####..##..#..#..###...##.#..#.#.....##..###..###...###.#..#.#...#####.",
    "#..#.#..#.#..#.#....#....#..#.#..#...#.....#.#.#..#....#..#.#..#.#..#.#....#..#.#...#...#.",
    "#..#.###..#....###..###..#....####...#.....#.##...#....#..#.#..#.#..#.#....#..#..#.#...#..",
    "####.#..#.#....#....#....#.##.#..#...#.....#.#.#..#....#..#.###..###...##..#..#...#...#...",
    "#..#.#..#.#..#.#....#....#..#.#..#...#..#..#.#.#..#....#..#.#....#.#.....#.#..#...#..#....",
    "#..#.###...##..####.#.....###.#..#..###..##..#..#.####..##..#....#..#.###...##....#..####.",
)


@dataclass(frozen=True)
class Fold:
    """A fold along the line on which the coordinate `axis`, "x" or "y", equals `at`.

    The dots with a greater coordinate are mirrored in that line. `line` is the fold's line number
    in the input, if any, and is used only in messages. Raises `ContestError` for any other `axis`,
    or if `at` is not a whole number.
    """

    axis: Literal["x", "y"]
    at: int
    line: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.axis not in ("x", "y"):
            raise ContestError(f"a fold is along 'x' or 'y', not {self.axis!r}")
        object.__setattr__(self, "at", whole_number(self.at, "a fold's place"))


class Sheet(NamedTuple):
    """The `dots`, as (x, y) pairs, and the `folds`, both in the order of the input."""

    dots: tuple[Dot, ...]
    folds: tuple[Fold, ...]


def parse(text: str) -> Sheet:
    """Returns the `Sheet` in `text`, whose lines are like `6,10` or like `fold along y=7`.

    Raises `ContestError` for any other line, or if there is no dot or no fold. Raises `LimitError`
    for a number of more than 100,000 digits.
    """
    dots, folds = [], []
    for number, line in numbered_lines(text):
        if match := _DOT.fullmatch(line):
            dots.append((integer(match[1], number), integer(match[2], number)))
        elif match := _FOLD.fullmatch(line):
            folds.append(Fold("x" if match[1] == "x" else "y", integer(match[2], number), number))
        else:
            cause = f"{quoted(line)} is neither a dot like 6,10 nor a fold like 'fold along y=7'"
            raise ContestError(cause, number)
    if not dots:
        raise ContestError("there are folds but no dots; write a dot like 6,10", folds[0].line)
    if not folds:
        raise ContestError("the input ends without a fold like 'fold along y=7'", number)
    return Sheet(tuple(dots), tuple(folds))


def fold(dots: Collection[Dot], folds: Iterable[Fold]) -> tuple[Dot, ...]:
    """Returns the distinct (x, y) dots that are left when `folds` are applied to `dots` in order.

    A flap that overhangs the sheet gives negative coordinates. Raises `ContestError` if a dot lies
    on the line of a fold when that fold is made. Raises `LimitError` if coordinates times folds are
    over 100 million, where very long numbers count for more.
    """
    folds = list(folds)
    if set(map(type, chain.from_iterable(dots))) - {int}:
        dots = [(index(x), index(y)) for x, y in dots]  # NumPy's integers could overflow.
    _check_moves(dots, folds)
    new_x, new_y = _coordinate_map("x", folds), _coordinate_map("y", folds)
    # Each dot goes through all the folds at once, into a dict that keeps the dots in order. A pass
    # for each fold, or a set, would miss the CPU's cache far more often on a large sheet.
    folded: dict[Dot, None] = {}
    try:
        for x, y in dots:
            folded[new_x(x), new_y(y)] = None
    except _OnFoldLine as stop:
        crease = stop.args[0]
        lies = "lies" if crease.at == (x if crease.axis == "x" else y) else "has been folded to lie"
        cause = f"the dot {brief(x)},{brief(y)} {lies} on the fold line {crease.axis}="
        raise ContestError(cause + brief(crease.at), crease.line) from None
    return tuple(folded)


class _OnFoldLine(Exception):
    """A coordinate lies exactly on the line of the fold `args[0]`."""


def _coordinate_map(axis: str, folds: list[Fold]) -> Callable[[int], int]:
    """Returns a function that takes a coordinate on `axis` through all the folds on that axis."""
    creases = [(crease.at, 2 * crease.at, crease) for crease in folds if crease.axis == axis]

    def moved(value: int) -> int:
        for at, twice, crease in creases:
            if value >= at:
                if value == at:
                    raise _OnFoldLine(crease)
                value = twice - value
        return value

    return moved if len(creases) <= _FEW_FOLDS else functools.cache(moved)


def _check_moves(dots: Collection[Dot], folds: list[Fold]) -> None:
    """Raises `LimitError` if folding would take too long. A move is one coordinate at one fold."""
    # A fold at a very long number can make every coordinate as long, so the longest number of all
    # sets what a move costs.
    numbers = chain(chain.from_iterable(dots), (crease.at for crease in folds))
    weight = 1 + max(map(abs, numbers), default=0).bit_length() // 256
    moves = 0
    for place, axis in enumerate("xy"):
        count = sum(crease.axis == axis for crease in folds)
        moves += count * len(dots if count <= _FEW_FOLDS else {dot[place] for dot in dots})
    if moves * weight > MOST_MOVES or 2 * len(dots) * (weight - 1) > MOST_MOVES // 10:
        raise LimitError(
            f"coordinates times folds are over the limit of {MOST_MOVES:,} "
            "(long numbers count for more)"
        )


def picture(dots: Collection[Dot]) -> list[str]:
    """Returns the rows of the smallest rectangle round `dots`, with `#` for a dot, else `.`.

    `dots` are (x, y) pairs, and y grows downward. Raises `LimitError` if the rectangle has more
    than 10 million cells.
    """
    left, top, width, height = _bounding_box(dots)
    if width * height > MOST_PICTURE_CELLS:
        raise LimitError(
            f"the picture, {brief(width)} by {brief(height)}, "
            f"is over the limit of {MOST_PICTURE_CELLS:,} cells"
        )
    return _drawn(dots, left, top, width, height)


def letters(dots: Collection[Dot]) -> str | None:
    """Returns the capital letters that the (x, y) pairs in `dots` spell in the contest's font.

    Returns None unless every dot is part of one row of known letters, which are ABCEFGHIJKLOPRSUYZ.
    """
    left, top, width, height = _bounding_box(dots)
    # Every letter has more dots than columns, so a wider picture spells nothing. This also keeps a
    # few dots that lie far apart from needing a huge canvas.
    if height != _HEIGHT or width > len(dots):
        return None
    known = dict(zip(_glyphs(_FONT), _ALPHABET, strict=True))
    for margin in (0, 1):  # The first column of an I is empty.
        padded = -(-(width + margin) // _PITCH) * _PITCH
        glyphs = _glyphs(_drawn(dots, left - margin, top, padded, height))
        if all(glyph in known for glyph in glyphs):
            return "".join(known[glyph] for glyph in glyphs)
    return None


def _bounding_box(dots: Collection[Dot]) -> tuple[int, int, int, int]:
    """Returns the left, top, width and height of the smallest rectangle round `dots`."""
    if not dots:
        return 0, 0, 0, 0
    xs, ys = [x for x, _ in dots], [y for _, y in dots]
    left, top = min(xs), min(ys)
    return left, top, max(xs) - left + 1, max(ys) - top + 1


def _drawn(dots: Collection[Dot], left: int, top: int, width: int, height: int) -> list[str]:
    canvas = bytearray((b"." * width + b"\n") * height)
    for x, y in dots:
        canvas[(y - top) * (width + 1) + x - left] = ord("#")
    return canvas.decode().split()


def _glyphs(rows: Collection[str]) -> list[tuple[str, ...]]:
    """Cuts the rows of a picture into letters, each a tuple of rows that are `_PITCH` wide."""
    cut = ([row[x : x + _PITCH] for x in range(0, len(row), _PITCH)] for row in rows)
    return list(zip(*cut, strict=True))
