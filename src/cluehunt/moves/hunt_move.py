"""What a hunt needs to know of a move, beyond how to run it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint


class HuntMove(ABC):
    """A move that has a line in `moves.table`. A subclass is a frozen dataclass of its settings.

    The defaults suit a move such as `twins`, which takes no arguments and is spelt as its name.
    """

    limit: ClassVar[str]  # See `BatchFunction.limit`.
    # For a move that takes arguments: how to write them, as an error message shows it.
    usage: ClassVar[str | None] = None
    keeps_pattern: ClassVar[bool] = False
    # Whether all the puzzles that have one expansion give the same results.
    works_on_expansions: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, batch: Batch, context: MoveContext) -> Outcome: ...

    @abstractmethod
    def likely_seconds(self, clues: int) -> float:
        """Estimates the time for one puzzle, within a factor of ten, until a hunt measures it."""

    @classmethod
    def read_arguments(cls, text: str, clues: int) -> str | None:
        """Returns the arguments to store if `CLUES:text` spells this move, and otherwise None."""
        return None

    @classmethod
    def with_arguments(cls, arguments: str) -> Self:
        """Makes the move from the `arguments` that `read_arguments` gave."""
        return cls()

    @property
    def gain(self) -> int | None:
        """The most clues that a result has beyond its source, or None if there is no bound."""
        return 0

    def narrowed(self, clues: int, kept: range) -> HuntMove:
        """Returns this move for sources with `clues` clues, seeking only the `kept` sizes."""
        return self

    def under(self, constraint: Constraint) -> HuntMove:
        """Returns this move for a campaign with that constraint. It may refuse the campaign."""
        return self

    def within_pattern(self) -> str | None:
        """The stored name of the move that gives only its results with the source's pattern."""
        return None

    def covers(self, other: HuntMove) -> bool:
        """Whether this move finds all that `other` finds from a puzzle, as {-5} covers {-4}."""
        return self == other

    def waits_for(self, other: HuntMove) -> bool:
        """Whether a hunt should first run `other`, which finds much the same at a lower cost.

        Otherwise this move would be credited with what the cheaper one was about to find.
        """
        return self != other and self.covers(other) and self.gain == other.gain
