"""Day 17, Trick Shot: finds the launch velocities that put a probe inside a target.

A probe starts at (0, 0) with a velocity (vx, vy). After each step, vx moves 1 towards 0, and vy
falls by 1. A shot hits if the probe is inside the target after some step. Part 1 is the greatest
height of a shot that hits, and part 2 the number of velocities that hit.

Method: the two axes are independent. Each vx keeps the probe within the target's columns for one
range of steps, and each vy keeps it within the target's rows for at most two. Integer square roots
give the ends of those ranges. A faster vx both enters and leaves the columns no later than a slower
one. So the vx whose range overlaps a range of a given vy are a slice of a sorted list.

Cost: a few binary searches for each vy, so nearly linear in the largest coordinate.

Limit: coordinates from minus a million to a million.

Where the contest is silent: the target may lie anywhere, and a range may run either way. The height
of a shot is that of its whole flight, even after it has hit. If the target includes y=0 and an x at
which a probe comes to rest (0, ±1, ±3, ±6 and so on), infinitely many shots hit, which raises
`InfiniteHitsError`.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from math import isqrt
from typing import NamedTuple

from cluehunt.contest.errors import ContestError, LimitError, whole_number
from cluehunt.contest.text import INTEGER, integer, numbered_lines, quoted

__all__ = ["InfiniteHitsError", "Shots", "Target", "parse", "shots"]

FARTHEST = 1_000_000

_FOREVER = 10 * FARTHEST  # A step later than any at which a probe can be within the target's rows.
_RANGE = rf"\s*=\s*{INTEGER}\s*\.\.\s*{INTEGER}"
_TARGET = re.compile(rf"target\s+area\s*:\s*x{_RANGE}\s*,\s*y{_RANGE}")

_StepRange = tuple[int, int]  # The first step and the last.


class InfiniteHitsError(ContestError):
    """Infinitely many velocities hit, and their heights have no bound.

    That happens if the target includes y=0 and an x at which a probe stops moving sideways, because
    every upward shot comes back to exactly y=0.
    """


@dataclass(frozen=True)
class Target:
    """The rectangle to hit. `x` and `y` each hold the two ends of a range, in either order.

    Both ends are included. `line` is the target's line number in the input, if any, and is used
    only in messages.
    """

    x: tuple[int, int]
    y: tuple[int, int]
    line: int | None = field(default=None, compare=False)


class Shots(NamedTuple):
    """The answers to both parts.

    `peak` is the greatest height in the whole flight of any shot that hits, or 0 if no such shot
    rises. `hits` is the number of different launch velocities that hit.
    """

    peak: int
    hits: int


def parse(text: str) -> Target:
    """Returns the `Target` in `text`, which is one line like `target area: x=20..30, y=-10..-5`.

    Raises `ContestError` for any other text or a second target, and `LimitError` for a number of
    more than 100,000 digits.
    """
    targets = []
    for number, line in numbered_lines(text):
        if not (match := _TARGET.fullmatch(line)):
            cause = f"{quoted(line)} is not like 'target area: x=20..30, y=-10..-5'"
            raise ContestError(cause, number)
        x1, x2, y1, y2 = (integer(group, number) for group in match.groups())
        targets.append(Target((x1, x2), (y1, y2), number))
        if len(targets) > 1:
            raise ContestError("this is a second target; give one", number)
    return targets[0]


def shots(target: Target) -> Shots:
    """Returns the greatest height of a shot that hits `target`, and how many velocities hit.

    The result is a `Shots`. Raises `InfiniteHitsError` if infinitely many velocities hit,
    `LimitError` if a coordinate is beyond a million either way, and `ContestError` if a coordinate
    is not a whole number.
    """
    (left, right), (bottom, top) = (
        sorted(whole_number(end, "a coordinate") for end in ends) for ends in (target.x, target.y)
    )
    level = bottom <= 0 <= top
    if level and (_can_rest(left, right) or _can_rest(-right, -left)):
        raise InfiniteHitsError(
            "infinitely many velocities hit, and the height is unbounded: "
            "the target includes y=0 and an x at which a probe comes to rest",
            target.line,
        )
    across, up = max(-left, right), max(-bottom, top)
    if max(across, up) > FARTHEST:
        raise LimitError(f"a coordinate is beyond the limit of {FARTHEST:,}", target.line)
    sides = [_HorizontalShots(left, right, slowest=0), _HorizontalShots(-right, -left, slowest=1)]
    sides = [side for side in sides if side.firsts]
    hits = fastest = 0
    # No greater vy can hit. It would step over the target's rows on the way up and down, or, if
    # they include y=0, come back there only after every vx has left the columns.
    for vy in range(min(bottom, 0), up + (across if level else 0) + 1):
        if ranges := _steps_within(vy, bottom, top):
            for side in sides:
                if found := side.count_within(ranges):
                    hits += found
                    fastest = max(vy, 0)
    return Shots(_triangle(fastest), hits)


def _triangle(n: int) -> int:
    return n * (n + 1) // 2


def _can_rest(low: int, high: int) -> bool:
    """Returns whether a rightward shot can come to rest at an x from `low` to `high`.

    The resting places are the triangular numbers 0, 1, 3, 6, 10 and so on.
    """
    return high >= 0 and _triangle((isqrt(8 * high + 1) - 1) // 2) >= low


def _steps_above(velocity: int, height: int) -> _StepRange | None:
    """Returns the first and last step t at which a probe is at `height` or above, or None.

    `velocity` is the probe's upward speed at launch, and the steps may be negative. After t steps
    the probe is at `t * velocity - triangle(t - 1)`. With `b = 2 * velocity + 1`, that is at least
    `height` when `(2t - b)**2 <= b**2 - 8 * height`.
    """
    b = 2 * velocity + 1
    if (square := b * b - 8 * height) < 0:
        return None
    root = isqrt(square)
    return (b - root + 1) // 2, (b + root) // 2


def _steps_within(vy: int, bottom: int, top: int) -> list[_StepRange]:
    """Returns the ranges of steps after which y is from `bottom` to `top`, earliest first."""
    if (reach := _steps_above(vy, bottom)) is None:
        return []
    over = _steps_above(vy, top + 1)
    ranges = [(reach[0], over[0] - 1), (over[1] + 1, reach[1])] if over else [reach]
    return [(max(first, 1), last) for first, last in ranges if first <= last >= 1]


class _HorizontalShots:
    """The first and last step at which each rightward vx has the probe in the target's columns.

    `firsts` and `lasts` have an entry for each vx that is ever there, fastest first, so both lists
    are sorted. Leftward shots use the mirrored target, with `slowest` set to 1 so that vx = 0 is
    not counted twice.
    """

    def __init__(self, left: int, right: int, slowest: int) -> None:
        self.firsts: list[int] = []
        self.lasts: list[int] = []
        # Until it comes to rest, x follows the same parabola as y does up to its peak.
        for vx in range(right, slowest - 1, -1):
            if (reach := _steps_above(vx, left)) is None:
                break
            past = _steps_above(vx, right + 1)
            first, last = max(reach[0], 1), past[0] - 1 if past else _FOREVER
            if first <= last:
                self.firsts.append(first)
                self.lasts.append(last)

    def count_within(self, ranges: list[_StepRange]) -> int:
        """Returns how many different vx are within the columns at some step of `ranges`."""
        count = counted = 0
        for first, last in ranges:
            start = bisect_left(self.lasts, first, counted)
            counted = bisect_right(self.firsts, last, start)
            count += counted - start
        return count
