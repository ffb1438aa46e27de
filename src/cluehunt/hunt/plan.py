"""Which moves a hunt may run on which sizes, and which sizes it keeps."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from cluehunt.compute.move import Move
from cluehunt.core.batch import checked_clues
from cluehunt.errors import InputError
from cluehunt.moves.near import ANY, Near
from cluehunt.moves.swaps import Swaps
from cluehunt.moves.twins import Twins
from cluehunt.objectives.size import HIGH, Goal

_SIZES_BELOW_TOP = 2
_FEWEST_DENSE = 33  # With fewer clues, a search has to bound those that it adds.

# The automatic moves, cheapest first, for the top size and each size below it, or else the last.
_DENSE_MOVES = (
    ("twins", "near:2", "swaps", "near:3", "near:4", "near:5"),
    ("twins", "near:1", "near:2", "swaps", "near:3", "near:4"),
    ("twins", "near:1", "near:2", "near:3"),
    ("twins", "near:1", "near:2"),
)
_SPARSE_MOVES = (
    ("near:1+1", "near:2+1", "near:1+2", "near:2+2"),
    ("near:1+1", "near:2+1", "near:1+2"),
    ("near:1+1", "near:2+1"),
)

_NAMED_MOVES = ("twins", "swaps")
_ENTRY = re.compile(
    rf"(?:(\d\d?):)?({'|'.join(_NAMED_MOVES)})|(\d\d?):(\d\d?)(?:\+(\d\d?))?", re.ASCII
)


class Step(NamedTuple):
    """One move, by its stored name, on the puzzles of one size."""

    move: str
    clues: int

    def __str__(self) -> str:
        return f"{self.clues}:{self.move.removeprefix('near:')}"

    def action(self, kept: range) -> Move:
        """The move, less the work for sizes that are not kept."""
        if self.move in _NAMED_MOVES:
            return Twins() if self.move == "twins" else Swaps(min_clues=kept.start)
        minus, plus = self._depths()
        return Near(minus, max(0, min(plus, kept[-1] - self.clues + minus)))

    def likely_seconds(self) -> float:
        """For one puzzle, to within a factor of ten; a hunt measures the real cost."""
        if self.move in _NAMED_MOVES:
            return 0.001 if self.move == "twins" else 0.03
        minus, plus = self._depths()
        each = 1e-4 * 60.0 ** (plus - 1) if plus <= 2 else 2e-5 * 1.6 ** max(0, 36 - self.clues)
        return comb(self.clues, minus) * each

    def lane(self) -> tuple[int, int | str | None]:
        """Steps of one lane find much the same puzzles: one size, and any bound on the gain."""
        if self.move == "swaps":  # They change more clues than any neighbourhood does.
            return self.clues, self.move
        minus, plus = (0, ANY) if self.move == "twins" else self._depths()
        return self.clues, None if plus == ANY else plus - minus

    def _depths(self) -> tuple[int, int]:
        minus, _, plus = self.move.removeprefix("near:").partition("+")
        return int(minus), int(plus or ANY)


@dataclass(frozen=True)
class Plan:
    """A hunt's options. What is None follows the sizes that are stored."""

    moves: str | None = None
    min_clues: int | None = None
    max_clues: int | None = None
    goal: Goal = HIGH

    def __post_init__(self) -> None:
        bounds = {"`min_clues`": self.min_clues, "`max_clues`": self.max_clues}
        own, other = bounds if self.goal == HIGH else reversed(bounds)
        if bounds[other] is not None:
            raise InputError(
                f"a {self.goal.name} hunt keeps its best sizes; use {own}, not {other}"
            )
        checked_clues(bounds[own] or 0, own)
        self._entries()

    def worst_kept(self, sizes: Collection[int]) -> int:
        goal, given = self.goal, self.min_clues if self.goal == HIGH else self.max_clues
        if given is not None:
            return given
        if self.moves is None:
            return goal.top(sizes) - goal.step * _SIZES_BELOW_TOP
        # This must not depend on what has been found, or the closure would depend on the order.
        named = [clues for _, clues in self._entries() if clues is not None]
        usual = goal.frontier - goal.step * _SIZES_BELOW_TOP
        return min([usual, *(named or sizes)], key=goal.merit)

    def steps(self, sizes: Collection[int]) -> list[Step]:
        """The user's in their order, or the automatic ones, the best size first."""
        ordered = self.goal.best_first(sizes)
        if self.moves is None:
            kept, top = self.goal.down_to(self.worst_kept(sizes)), self.goal.top(sizes)
            return [
                Step(move, size)
                for size in ordered
                if size in kept
                for move in self._automatic_moves(size, top, kept)
            ]
        steps = [
            Step(move, size)
            for move, clues in self._entries()
            for size in (ordered if clues is None else [clues])
        ]
        return list(dict.fromkeys(steps))

    def _automatic_moves(self, size: int, top: int, kept: range) -> list[str]:
        table = _DENSE_MOVES if size >= _FEWEST_DENSE else _SPARSE_MOVES
        moves = table[min(max(0, (top - size) * self.goal.step), len(table) - 1)]
        needs = {"near:2+1": size - 1, "near:1+2": size + 1}
        return [move for move in moves if needs.get(move, size) in kept]

    def _entries(self) -> list[tuple[str, int | None]]:
        return [] if self.moves is None else list(map(_parse_entry, self.moves.split(",")))


def _parse_entry(entry: str) -> tuple[str, int | None]:
    if not (match := _ENTRY.fullmatch(entry.strip())):
        cure = "write CLUES:DELETED (39:3), CLUES:DELETED+ADDED (18:2+1), twins or swaps"
        raise InputError(f"`moves`: {entry!r} is not a move; {cure}")
    if match[2]:
        return match[2], checked_clues(int(match[1]), "a move's size") if match[1] else None
    clues, deleted = int(match[3]), int(match[4])
    if not 1 <= deleted <= clues <= 81:
        raise InputError(f"`moves`: {entry!r} must delete from 1 to all of at most 81 clues")
    return f"near:{deleted}" + (f"+{int(match[5])}" if match[5] else ""), clues
