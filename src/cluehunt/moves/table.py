"""The moves that a hunt can run. No other module knows one move's name from another's.

A campaign stores a move as its name here, with any arguments after a colon: `twins`, `near:2+1`.
Users write the size first, and then the arguments or else the name: `39:twins`, `18:2+1`.
"""

import re
from functools import cache
from typing import NamedTuple

from cluehunt.arguments import whole_number
from cluehunt.errors import InputError
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.near import Near
from cluehunt.moves.swaps import Swaps
from cluehunt.moves.twins import Twins
from cluehunt.moves.walk import WalkStep

MOVES: dict[str, type[HuntMove]] = {
    "near": Near,
    "twins": Twins,
    "swaps": Swaps,
    "walk": WalkStep,
}

_CLUES = whole_number(0, 81)
_SIZE = re.compile(r"(\d\d?):", re.ASCII)


class Step(NamedTuple):
    """One move, by its stored name, on the puzzles of one size. It prints as users write it."""

    move: str
    clues: int

    def __str__(self) -> str:
        name, _, arguments = self.move.partition(":")
        has_size = MOVES.get(name, HuntMove).has_size
        return f"{self.clues}:{arguments or name}" if has_size else name


# The walk chooses its own sources, of any size, so all its work counts as this one step.
WALK = Step("walk", 0)


@cache
def move_named(stored_name: str) -> HuntMove:
    name, _, arguments = stored_name.partition(":")
    return MOVES[name].with_arguments(arguments)


def parse_moves(text: str) -> list[tuple[str, int | None]]:
    """For each entry of a list such as "39:3,twins": the stored name, and the size if given."""
    return [_parse_entry(entry) for entry in text.split(",")]


def _parse_entry(entry: str) -> tuple[str, int | None]:
    size = _SIZE.match(spelling := entry.strip())
    clues, spelling = (int(size[1]), spelling[size.end() :]) if size else (None, spelling)
    for name, move in MOVES.items():
        if not move.has_size and entry.strip() == name:
            return name, WALK.clues
        if move.has_size and move.usage is None and spelling == name:
            return name, None if clues is None else _CLUES(clues, "a move's size")
        if clues is not None and (arguments := move.read_arguments(spelling, clues)):
            return f"{name}:{arguments}", clues
    *most, last = (move.usage or name for name, move in MOVES.items())
    raise InputError(f"`moves`: {entry!r} is not a move; write {', '.join(most)} or {last}")
