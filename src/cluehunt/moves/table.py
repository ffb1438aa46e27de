"""The table of the exhaustive moves that a hunt can run, and how they are spelt.

A campaign stores a move as its name in this table, with any arguments after a colon, such as
`twins` or `near:2+1`. Users write the size first, and then the arguments or else the name, such as
`18:2+1` or `39:twins`. A move without a size runs on every size. With `/tridagon` after it, a move
keeps only the results that have a tridagon.

A strategy such as the walk is not in this table. Its name stands where a move's name would, both in
`moves` and in a campaign, and it has no size because it chooses its own sources.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import NamedTuple, Self

from cluehunt.arguments import whole_number
from cluehunt.core.constraints import FEWEST_CLUES
from cluehunt.errors import InputError
from cluehunt.moves.expansion import AddClue, Expand
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.near import Near
from cluehunt.moves.orbits import Orbits
from cluehunt.moves.same_pattern import SamePattern
from cluehunt.moves.swaps import Swaps
from cluehunt.moves.tridagon import SUFFIX, WithTridagon
from cluehunt.moves.twins import Twins

MOVES: dict[str, type[HuntMove]] = {
    "near": Near,
    "pattern": SamePattern,
    "orbits": Orbits,
    "twins": Twins,
    "swaps": Swaps,
    "expand": Expand,
    "add": AddClue,
}

_CLUES = whole_number(0, 81)
_SIZE = re.compile(r"(\d\d?):", re.ASCII)


class Job(NamedTuple):
    """One move on the puzzles of one size, or one strategy on puzzles of any size.

    Queues, times and yields are all counted for each job. A job prints as users write it:
    `Job("near:3", 39)` is "39:3", and `Job("walk")` is "walk".
    """

    move: str  # The stored name of the move or of the strategy.
    clues: int = 0

    @classmethod
    def on_size(cls, move: str, clues: int) -> Self:
        """Returns the job that gets the credit when `move` runs on a puzzle with `clues` clues."""
        return cls(move, clues) if is_move(move) else cls(move)

    def __str__(self) -> str:
        return f"{self.clues}:{self.without_size}" if is_move(self.move) else self.move

    @property
    def without_size(self) -> str:
        """Returns the move as users write it without a size, such as "2+1" or "twins"."""
        return self.move.rpartition(":")[2]


@cache
def move_named(stored_name: str) -> HuntMove:
    """Returns the move for a name as a campaign stores it, such as "twins" or "near:2+1"."""
    if stored_name.endswith(SUFFIX):
        return WithTridagon(move_named(stored_name.removesuffix(SUFFIX)))
    name, _, arguments = stored_name.partition(":")
    return MOVES[name].with_arguments(arguments)


def is_move(stored_name: str) -> bool:
    """Returns whether `stored_name` names a move. The name of a strategy does not."""
    with suppress(KeyError, ValueError):
        return bool(move_named(stored_name))
    return False


def works_on_expansions(stored_name: str) -> bool:
    return is_move(stored_name) and move_named(stored_name).works_on_expansions


@cache
def covers(wider: str, move: str) -> bool:
    """Returns whether the move named `wider` finds all that the move named `move` finds."""
    if wider == move or not (is_move(wider) and is_move(move)):
        return wider == move
    return move_named(wider).covers(move_named(move.removesuffix(SUFFIX)))


def within_pattern(stored_name: str) -> str:
    """Returns the stored name of the move that finds only this move's same-pattern results.

    That is `stored_name` itself if the move always keeps the pattern. Raises `InputError` if there
    is no such move.
    """
    move = move_named(plain := stored_name.removesuffix(SUFFIX))
    if name := plain if move.keeps_pattern else move.within_pattern():
        return name + stored_name.removeprefix(plain)
    spelling = Job(stored_name).without_size
    raise InputError(f"`same_pattern` does not go with the move {spelling}; use 1x, 2x... or twins")


def parse_moves(text: str, strategies: Collection[str]) -> list[tuple[str, int | None]]:
    """Reads a list such as "39:3,twins", which may also name any of the `strategies`.

    Returns the stored name of each entry, with its size or None: `[("near:3", 39), ("twins",
    None)]`.
    """
    entries = []
    for entry in text.split(","):
        spelling = entry.strip()
        if not (parsed := (spelling, None) if spelling in strategies else _parse_move(spelling)):
            *most, last = *(move.usage or name for name, move in MOVES.items()), *strategies
            raise InputError(f"`moves`: {entry!r} is not a move; write {', '.join(most)} or {last}")
        entries.append(parsed)
    return entries


def _parse_move(spelling: str) -> tuple[str, int | None] | None:
    if spelling.endswith(SUFFIX):
        plain = _parse_move(spelling.removesuffix(SUFFIX).strip())
        return plain and (plain[0].removesuffix(SUFFIX) + SUFFIX, plain[1])
    size = _SIZE.match(spelling)
    clues, spelling = (int(size[1]), spelling[size.end() :]) if size else (None, spelling)
    for name, move in MOVES.items():
        if move.usage is None and spelling == name:
            return name, None if clues is None else _CLUES(clues, "a move's size")
        # A bare number such as "39" is refused, since it is probably a size without its move.
        is_whole = clues is not None or not spelling.isdigit()
        size_at_least = FEWEST_CLUES if clues is None else clues
        if is_whole and (arguments := move.read_arguments(spelling, size_at_least)):
            return f"{name}:{arguments}", clues
    return None
