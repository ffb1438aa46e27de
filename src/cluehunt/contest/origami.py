"""Day 13, Transparent Origami: fold a sheet of dots, and read the letters that appear.

Idea: a fold along x never changes a y, so the axes are folded apart; with many folds, only their
distinct values are. There is no array of the sheet, since coordinates can be far too large.

Cost: dots + distinct coordinates * folds.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cluehunt.contest.errors import ContestError, LimitError
from cluehunt.contest.text import INTEGER, brief, integer, numbered_lines, quoted

__all__ = ["Fold", "Sheet", "fold", "letters", "parse", "picture"]

Dot = tuple[int, int]

MOST_PICTURE_CELLS = 10_000_000
MOST_MOVES = 100_000_000

_FEW_FOLDS = 16  # Up to here, finding the distinct coordinates costs more than it saves.

_DOT = re.compile(rf"{INTEGER}\s*,\s*{INTEGER}")
_FOLD = re.compile(rf"fold\s+along\s+([xy])\s*=\s*{INTEGER}")

_PITCH, _HEIGHT = 5, 6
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
    """A fold along `axis = at`. `line` is where it stood in the input, for messages."""

    axis: Literal["x", "y"]
    at: int
    line: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.axis not in ("x", "y"):
            raise ContestError(f"a fold is along 'x' or 'y', not {self.axis!r}")


class Sheet(NamedTuple):
    """The dots and the folds, as listed."""

    dots: tuple[Dot, ...]
    folds: tuple[Fold, ...]


def parse(text: str) -> Sheet:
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
    """The distinct dots after these folds. An overhanging flap gives negative coordinates."""
    folds = list(folds)
    columns = {"x": [x for x, _ in dots], "y": [y for _, y in dots]}
    if len(folds) <= _FEW_FOLDS:
        xs, ys = _folded(columns, folds, dots)
    else:
        distinct = {axis: list(dict.fromkeys(column)) for axis, column in columns.items()}
        xs, ys = _folded(distinct, folds, dots)
        new_x = dict(zip(distinct["x"], xs, strict=True))
        new_y = dict(zip(distinct["y"], ys, strict=True))
        xs, ys = [new_x[x] for x, _ in dots], [new_y[y] for _, y in dots]
    # In their order, and not in a set's, which would scatter each later pass all over memory.
    return tuple(dict.fromkeys(zip(xs, ys, strict=True)))


def _folded(
    before: dict[str, list[int]], folds: list[Fold], dots: Collection[Dot]
) -> tuple[list[int], list[int]]:
    _check_moves(before, folds)
    after = dict(before)
    for crease in folds:
        values, at, twice = after[crease.axis], crease.at, 2 * crease.at
        if at in values:
            raise _dot_on_fold(dots, crease, before[crease.axis][values.index(at)])
        after[crease.axis] = [twice - value if value > at else value for value in values]
    return after["x"], after["y"]


def _check_moves(values: dict[str, list[int]], folds: list[Fold]) -> None:
    moves = sum(len(values[crease.axis]) for crease in folds)
    numbers = [*values["x"], *values["y"], *(crease.at for crease in folds)]
    # One long number can make every coordinate long.
    weight = 1 + max(map(abs, numbers), default=0).bit_length() // 256
    if moves * weight > MOST_MOVES or len(numbers) * (weight - 1) > MOST_MOVES // 10:
        raise LimitError(
            f"distinct coordinates times folds are over the limit of {MOST_MOVES:,} "
            "(long numbers count for more)"
        )


def _dot_on_fold(dots: Collection[Dot], crease: Fold, origin: int) -> ContestError:
    x, y = min(dot for dot in dots if dot["xy".index(crease.axis)] == origin)
    lies = "lies" if origin == crease.at else "has been folded to lie"
    cause = f"the dot {brief(x)},{brief(y)} {lies} on the fold line {crease.axis}="
    return ContestError(cause + brief(crease.at), crease.line)


def picture(dots: Collection[Dot]) -> list[str]:
    """The rows of the smallest rectangle around the dots, in `#` and `.`."""
    left, top, width, height = _frame(dots)
    if width * height > MOST_PICTURE_CELLS:
        raise LimitError(
            f"the picture, {brief(width)} by {brief(height)}, "
            f"is over the limit of {MOST_PICTURE_CELLS:,} cells"
        )
    return _drawn(dots, left, top, width, height)


def letters(dots: Collection[Dot]) -> str | None:
    """What the dots spell, or None unless all of them form known letters."""
    left, top, width, height = _frame(dots)
    # Every letter has more dots than columns, so this also bounds what is drawn.
    if height != _HEIGHT or width > len(dots):
        return None
    known = dict(zip(_glyphs(_FONT), _ALPHABET, strict=True))
    for margin in (0, 1):  # The first column of an I is empty.
        padded = -(-(width + margin) // _PITCH) * _PITCH
        glyphs = _glyphs(_drawn(dots, left - margin, top, padded, height))
        if all(glyph in known for glyph in glyphs):
            return "".join(known[glyph] for glyph in glyphs)
    return None


def _frame(dots: Collection[Dot]) -> tuple[int, int, int, int]:
    """Left, top, width and height."""
    if not dots:
        return 0, 0, 0, 0
    xs, ys = [x for x, _ in dots], [y for _, y in dots]
    return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def _drawn(dots: Collection[Dot], left: int, top: int, width: int, height: int) -> list[str]:
    canvas = bytearray((b"." * width + b"\n") * height)
    for x, y in dots:
        canvas[(y - top) * (width + 1) + x - left] = ord("#")
    return canvas.decode().split()


def _glyphs(rows: Collection[str]) -> list[tuple[str, ...]]:
    cut = ([row[x : x + _PITCH] for x in range(0, len(row), _PITCH)] for row in rows)
    return list(zip(*cut, strict=True))
