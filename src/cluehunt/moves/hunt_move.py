"""What a hunt needs to know of a move, beyond how to run it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch


class HuntMove(ABC):
    """A move that has a line in `moves.table`. A subclass is a frozen dataclass of its settings.

    The defaults suit a move such as `twins`, which takes no arguments and is spelt as its name.
    """

    limit: ClassVar[str]  # See `Move`.
    # For a move that takes arguments: how to write them, as an error message shows it.
    usage: ClassVar[str | None] = None
    has_size: ClassVar[bool] = True  # Whether a hunt runs it on one size at a time.
    keeps_pattern: ClassVar[bool] = False
    works_on_expansions: ClassVar[bool] = False  # Puzzles with one expansion then give the same.

    @abstractmethod
    def __call__(self, batch: Batch, context: MoveContext) -> Outcome: ...

    @abstractmethod
    def likely_seconds(self, clues: int) -> float:
        """Its time on one puzzle of that size, within a factor of ten. A hunt then measures it."""

    @classmethod
    def read_arguments(cls, text: str, clues: int) -> str | None:
        """The arguments as a campaign stores them, if `CLUES:text` spells this move; else None."""
        return None

    @classmethod
    def with_arguments(cls, arguments: str) -> Self:
        """The move that has those stored arguments."""
        return cls()

    @property
    def gain(self) -> int | None:
        """The most clues that a result has beyond its source, or None if there is no bound."""
        return 0

    def narrowed(self, clues: int, kept: range) -> HuntMove:
        """This move for sources of that size, less the work for results whose size is not kept."""
        return self

    def within_pattern(self) -> str | None:
        """The stored name of the move that gives only its results with the source's pattern."""
        return None

    def covers(self, other: HuntMove) -> bool:
        """Whether it finds all that the other finds from the same puzzle, as {-5} covers {-4}."""
        return self == other

    def waits_for(self, other: HuntMove) -> bool:
        """Whether a hunt should first run the other, which finds much the same at a lower cost.

        If it did not, this move would be credited with what the cheaper one was about to find.
        """
        return self != other and self.covers(other) and self.gain == other.gain
