"""Which moves a hunt runs on which sizes, and in what order."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from cluehunt.errors import InputError
from cluehunt.executors import Move
from cluehunt.moves.near import Near
from cluehunt.moves.swaps import Swaps
from cluehunt.moves.twins import Twins

# No larger size has enough puzzles to feed a hunt.
_HIGHEST_TOP = 39
_SIZES_BELOW_TOP = 2

# The automatic order, as (clues below the top size, move). Cheap moves on the smaller sizes come
# early, because they carry the search from one rich region to the next.
_ORDER = (
    (0, "twins"),
    (1, "twins"),
    (0, "near:2"),
    (1, "near:1"),
    (0, "swaps"),
    (0, "near:3"),
    (1, "near:2"),
    (1, "swaps"),
    (2, "twins"),
    (2, "near:1"),
    (1, "near:3"),
    (2, "near:2"),
    (0, "near:4"),
    (1, "near:4"),
    (2, "near:3"),
    (0, "near:5"),
)
_ABOVE_TOP = ("twins", "near:2", "near:3", "near:4")
_FAR_BELOW_TOP = ("twins", "near:1", "near:2")

_NAMED_MOVES = ("twins", "swaps")
_ENTRY = re.compile(rf"(?:(\d\d?):)?({'|'.join(_NAMED_MOVES)})|(\d\d?):(\d\d?)", re.ASCII)


class Step(NamedTuple):
    """One move, by its stored name, on the puzzles of one size."""

    move: str
    clues: int

    def __str__(self) -> str:
        return f"{self.clues}:{self.move.removeprefix('near:')}"

    def action(self, min_clues: int) -> Move:
        if self.move in _NAMED_MOVES:
            return Twins() if self.move == "twins" else Swaps(min_clues=min_clues)
        return Near(int(self.move.removeprefix("near:")))


@dataclass(frozen=True)
class Plan:
    """A hunt's `--moves` and `--min-clues`. What is None follows the sizes that are stored."""

    moves: str | None = None
    min_clues: int | None = None

    def __post_init__(self) -> None:
        if self.min_clues is not None and not 0 <= self.min_clues <= 81:
            raise InputError(f"--min-clues must be from 0 to 81, not {self.min_clues}")
        self._entries()

    def smallest_kept(self, sizes: Collection[int]) -> int:
        if self.min_clues is not None:
            return self.min_clues
        if self.moves is None:
            return top_size(sizes) - _SIZES_BELOW_TOP
        # This must not depend on what has been found, or the closure would depend on the order.
        named = [clues for _, clues in self._entries() if clues is not None]
        return min([_HIGHEST_TOP - _SIZES_BELOW_TOP, *(named or sizes)])

    def steps(self, sizes: Collection[int]) -> list[Step]:
        """The most urgent first."""
        descending = sorted(sizes, reverse=True)
        if self.moves is None:
            return _automatic_steps(descending, self.smallest_kept(sizes))
        steps = [
            Step(move, size)
            for move, clues in self._entries()
            for size in (descending if clues is None else [clues])
        ]
        return list(dict.fromkeys(steps))

    def _entries(self) -> list[tuple[str, int | None]]:
        return [] if self.moves is None else list(map(_parse_entry, self.moves.split(",")))


def top_size(sizes: Collection[int]) -> int:
    """The size that the hunt builds on. Finds of this size and above are announced."""
    return min(max(sizes, default=_HIGHEST_TOP), _HIGHEST_TOP)


def _automatic_steps(descending: list[int], smallest: int) -> list[Step]:
    top = top_size(descending)
    steps = [Step(move, size) for size in descending if size > top for move in _ABOVE_TOP]
    steps += [Step(move, top - below) for below, move in _ORDER]
    far_below = [size for size in descending if smallest <= size < top - _SIZES_BELOW_TOP]
    return steps + [Step(move, size) for size in far_below for move in _FAR_BELOW_TOP]


def _parse_entry(entry: str) -> tuple[str, int | None]:
    if not (match := _ENTRY.fullmatch(entry.strip())):
        names = ", ".join(_NAMED_MOVES)
        raise InputError(f"--moves: {entry!r} is not a move; write CLUES:DELETED (39:3) or {names}")
    if match[2]:
        return match[2], int(match[1]) if match[1] else None
    clues, deleted = int(match[3]), int(match[4])
    if not 1 <= deleted <= clues <= 81:
        raise InputError(f"--moves: {entry!r} must delete from 1 to all of at most 81 clues")
    return f"near:{deleted}", clues
