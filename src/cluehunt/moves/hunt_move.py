"""What a hunt needs to know of a move, beyond how to run it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint


class HuntMove(ABC):
    """The base class of the moves in `moves.table`. A subclass is a frozen dataclass of settings.

    The defaults suit a move such as `twins`, which takes no arguments and is written as its name.
    """

    # What to tell the user about a source puzzle that was left unfinished: the cause and the cure.
    limit: ClassVar[str]
    # How to write the move's arguments, for error messages. It is None if the move takes none.
    usage: ClassVar[str | None] = None
    keeps_pattern: ClassVar[bool] = False
    # Whether all the puzzles that have one expansion give the same results.
    works_on_expansions: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, batch: Batch, context: MoveContext) -> Outcome: ...

    @abstractmethod
    def likely_seconds(self, clues: int) -> float:
        """Estimates the time for one puzzle with `clues` clues, to within a factor of ten.

        A hunt uses the estimate until it has measured the time.
        """

    @classmethod
    def read_arguments(cls, text: str, clues: int) -> str | None:
        """Parses `text`, the part after the colon of a user's move such as `18:2+1`.

        `clues` is the size before the colon. Returns the arguments in the form that a campaign
        stores, or None if `text` is not this kind of move.
        """
        return None

    @classmethod
    def with_arguments(cls, arguments: str) -> Self:
        """Makes the move from the `arguments` that `read_arguments` gave."""
        return cls()

    @property
    def gain(self) -> int | None:
        """Returns how many more clues than its source a result can have, or None for no bound."""
        return 0

    def narrowed(self, clues: int, kept: range) -> HuntMove:
        """Returns a version of this move that may skip results whose size is not in `kept`.

        It is only for source puzzles that have `clues` clues.
        """
        return self

    def under(self, constraint: Constraint) -> HuntMove:
        """Returns this move as a campaign with `constraint` runs it.

        Raises `InputError` if the move cannot run in such a campaign.
        """
        return self

    def within_pattern(self) -> str | None:
        """Returns the stored name of the move that finds only this move's same-pattern results.

        For example, `near:3` gives `pattern:3x`. Returns None if there is no such move.
        """
        return None

    def covers(self, other: HuntMove) -> bool:
        """Returns whether this move finds all that `other` finds, as {-5} does for {-4}."""
        return self == other

    def waits_for(self, other: HuntMove) -> bool:
        """Returns whether a hunt should first run `other`, which finds much the same more cheaply.

        Otherwise this move would be credited with what the cheaper one was about to find.
        """
        return self != other and self.covers(other) and self.gain == other.gain
