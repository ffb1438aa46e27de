"""The move of a symmetric hunt that deletes and adds whole orbits of cells.

An orbit is a cell with all its images under the symmetry, such as r1c2 and r9c8 under a half turn.
The move's numbers count clues, so `20:4+2o` deletes up to two such pairs from a puzzle with 20
clues, and adds up to one. It finds a part of what {-4,+2} finds, in a thousandth of the time.
"""

import re
from dataclasses import dataclass, replace
from math import comb
from typing import Self

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint, Symmetric
from cluehunt.errors import InputError
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.same_pattern import shared_outcome
from cluehunt.system.variant import kernel

_DEPTHS = re.compile(r"(\d\d?)\+(\d\d?)o", re.ASCII)


@dataclass(frozen=True)
class Orbits(HuntMove):
    """Deletes up to `minus` clues, and adds up to `plus` with any digits, all in whole orbits.

    A result has at most `plus - minus` clues more than its source.
    """

    minus: int = 0
    plus: int = 0
    kind: int = -1  # The index of the symmetry in `ALL_KINDS`. The method `under` sets it.

    limit = "its results alone would pass the memory limit; add fewer clues, or raise `memory`"
    usage = "CLUES:DELETED+ADDEDo (20:4+2o)"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        assert self.kind >= 0
        search, settings = kernel().replace_orbits, (self.kind, self.minus, self.plus)
        return shared_outcome(
            lambda stop, *rest: search(batch, stop, *settings, *rest), batch, context
        )

    @classmethod
    def read_arguments(cls, text: str, clues: int) -> str | None:
        if not (depths := _DEPTHS.fullmatch(text)):
            return None
        if not 1 <= int(depths[1]) <= clues <= 81:
            entry = f"{clues}:{text}"
            raise InputError(f"`moves`: {entry!r} must delete from 1 to all of at most 81 clues")
        return f"{int(depths[1])}+{int(depths[2])}o"

    @classmethod
    def with_arguments(cls, arguments: str) -> Self:
        return cls(*map(int, arguments.removesuffix("o").split("+")))

    @property
    def gain(self) -> int:
        return self.plus - self.minus

    def likely_seconds(self, clues: int) -> float:
        return comb(clues // 2, (self.minus + 1) // 2) * 1e-5 * 8.0**self.plus

    def narrowed(self, clues: int, kept: range) -> "Orbits":
        return replace(self, plus=max(0, min(self.plus, kept[-1] - clues + self.minus)))

    def under(self, constraint: Constraint) -> "Orbits":
        if not isinstance(constraint, Symmetric):
            spelling = f"{self.minus}+{self.plus}o"
            raise InputError(f"the move {spelling} needs orbits; start a campaign with `symmetry`")
        return replace(self, kind=constraint.number)

    def covers(self, other: HuntMove) -> bool:
        return isinstance(other, Orbits) and other.minus <= self.minus and other.gain <= self.gain
