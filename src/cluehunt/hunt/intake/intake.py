"""What a running hunt asks of each kind of intake."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

from cluehunt.campaign.store import Added
from cluehunt.compute.driver import Report, Task
from cluehunt.compute.move import Move
from cluehunt.core.hardness import Score
from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import Step


class Taken(NamedTuple):
    """What a step has cost and given since the last report."""

    step: Step
    seconds: float
    added: list[Added]


class News(NamedTuple):
    """A find to tell the user of."""

    find: Added
    score: Score | None
    is_record: bool


class Intake(ABC):
    """A batch's finds and its marks of work done are always stored in one transaction."""

    def __init__(self, directory: Path, queues: Queues) -> None:
        self._directory = directory
        self._queues = queues
        self._store = queues.book.store
        self._objective = queues.plan.objective
        self.refused: dict[str, str] = {}  # What could not be finished, with the cause.

    @abstractmethod
    def for_workers(self, move: Move) -> Move:
        """The move, with as much of the scoring as belongs on the same worker."""

    def next_task(self) -> Task[Any] | None:
        """Rating that is to be done before any more moves. Its label is None."""
        return None

    @abstractmethod
    def take(self, report: Report[Any]) -> list[Taken]:
        """Store all that this report completes."""

    @abstractmethod
    def news(self, added: list[Added]) -> list[News]:
        """Those worth announcing, of finds that the queues have just counted."""
