"""The moves that a hunt can run. No other module knows one move's name from another's.

A campaign stores a move as its name here, with any arguments after a colon: `twins`, `near:2+1`.
Users write the size first, and then the arguments or else the name: `39:twins`, `18:2+1`.
Without the size it runs on every size, and with `/tridagon` after it, it keeps only such results.
"""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from cluehunt.arguments import whole_number
from cluehunt.errors import InputError
from cluehunt.moves.expansion import AddClue, Expand
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.near import Near
from cluehunt.moves.same_pattern import SamePattern
from cluehunt.moves.swaps import Swaps
from cluehunt.moves.tridagon import SUFFIX, WithTridagon
from cluehunt.moves.twins import Twins
from cluehunt.moves.walk import WalkStep

MOVES: dict[str, type[HuntMove]] = {
    "near": Near,
    "pattern": SamePattern,
    "twins": Twins,
    "swaps": Swaps,
    "expand": Expand,
    "add": AddClue,
    "walk": WalkStep,
}

_CLUES = whole_number(0, 81)
_FEWEST_CLUES = 17  # Of any unique puzzle.
_SIZE = re.compile(r"(\d\d?):", re.ASCII)


class Step(NamedTuple):
    """One move, by its stored name, on the puzzles of one size. It prints as users write it."""

    move: str
    clues: int

    def __str__(self) -> str:
        has_size = MOVES.get(self.move, HuntMove).has_size
        return f"{self.clues}:{self.on_every_size}" if has_size else self.move

    @property
    def on_every_size(self) -> str:
        """How users write the move without a size."""
        return self.move.rpartition(":")[2]


# The walk chooses its own sources, of any size, so all its work counts as this one step.
WALK = Step("walk", 0)


@cache
def move_named(stored_name: str) -> HuntMove:
    if stored_name.endswith(SUFFIX):
        return WithTridagon(move_named(stored_name.removesuffix(SUFFIX)))
    name, _, arguments = stored_name.partition(":")
    return MOVES[name].with_arguments(arguments)


def is_stored_move(name: str) -> bool:
    with suppress(KeyError, ValueError):
        return bool(move_named(name))
    return False


def within_pattern(stored_name: str) -> str:
    """The move itself if it keeps the pattern, or else the part of it that does."""
    move = move_named(plain := stored_name.removesuffix(SUFFIX))
    if name := plain if move.keeps_pattern else move.within_pattern():
        return name + stored_name.removeprefix(plain)
    spelling = Step(stored_name, 0).on_every_size
    raise InputError(f"`same_pattern` does not go with the move {spelling}; use 1x, 2x... or twins")


def parse_moves(text: str) -> list[tuple[str, int | None]]:
    """For each entry of a list such as "39:3,twins": the stored name, and the size if given."""
    return [_parse_entry(entry) for entry in text.split(",")]


def _parse_entry(entry: str) -> tuple[str, int | None]:
    if (plain := entry.strip().removesuffix(SUFFIX)) not in (entry.strip(), WALK.move):
        name, clues = _parse_entry(plain)
        return name.removesuffix(SUFFIX) + SUFFIX, clues
    size = _SIZE.match(spelling := entry.strip())
    clues, spelling = (int(size[1]), spelling[size.end() :]) if size else (None, spelling)
    for name, move in MOVES.items():
        if not move.has_size and entry.strip() == name:
            return name, WALK.clues
        if move.has_size and move.usage is None and spelling == name:
            return name, None if clues is None else _CLUES(clues, "a move's size")
        # A bare number is more likely a size whose move was forgotten.
        is_whole = clues is not None or not spelling.isdigit()
        size_at_least = _FEWEST_CLUES if clues is None else clues
        if is_whole and (arguments := move.read_arguments(spelling, size_at_least)):
            return f"{name}:{arguments}", clues
    *most, last = (move.usage or name for name, move in MOVES.items())
    raise InputError(f"`moves`: {entry!r} is not a move; write {', '.join(most)} or {last}")
