"""A strategy answers one question for a hunt: where do we look next?

It hands out tasks, and each task carries the function that takes its result. That function passes
the finds to the `Recorder`, and saves the strategy's own state in the same transaction or a later
one. So a hunt can be killed at any moment, and neither the runner nor the store needs to know any
strategy by name.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from random import Random
from typing import Any, ClassVar

from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.compute.driver import Task
from cluehunt.compute.executor import Executor
from cluehunt.compute.raters.rater import Rater
from cluehunt.core.batch import Batch
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.recorder import Recorded, Recorder
from cluehunt.hunt.source_picker import SourcePicker
from cluehunt.hunt.yields import Yields
from cluehunt.moves.table import Job


class Urgency(IntEnum):
    """A strategy's next task goes before those of all the strategies with less urgency."""

    IDLE = -2  # It is only for cores that have nothing else to do.
    DEFERRED = -1  # It has had its share of the time for now.
    USUAL = 0
    FOCUSED = 1  # It is for the puzzles of the user's `focus`.
    BLOCKING = 2  # Other work waits for its result.


@dataclass(frozen=True)
class HuntContext:
    """The parts of a running hunt that its strategies share."""

    queues: Queues
    picker: SourcePicker
    recorder: Recorder
    yields: Yields
    executor: Executor
    random: Random
    memory: int  # In bytes, for the whole hunt.
    disk: int  # The bytes that a strategy's state may take.
    rater: Rater | None


class Strategy(ABC):
    """A subclass gives `name` and `next_task`, and is listed in `strategies/table.py`."""

    name: ClassVar[str]  # As `moves` spells it, and as the campaign stores it with each find.
    is_optional: ClassVar[bool] = True  # Whether users choose it by naming it in `moves`.
    is_automatic: ClassVar[bool] = False  # Whether it takes part when no `moves` are given.
    is_exhaustive: bool = False  # Whether a hunt is closed when it runs out of work.
    has_given_up: bool = False  # It sets this to end the run as unfinished.
    needs_seeds: ClassVar[bool] = True
    starts_from_multis: ClassVar[bool] = False  # If so, it must override `add_multi_seeds`.
    memory_share: ClassVar[float] = 0  # The part of the hunt's memory that is set aside for it.
    replaced_moves: ClassVar[tuple[str, ...]] = ()  # The automatic moves that it makes needless.
    default_settings: ClassVar[Any] = None  # A dataclass, whose fields `tuning` may change.
    # Longer batches let the coordinator feed more cores, but finds are fed back later. If this
    # strategy takes part, all the batches of a hunt grow to this length as the run goes on.
    longest_batch_seconds: ClassVar[float] = 0
    least_share: float = 0  # The part of an automatic hunt's time that it gets whatever it yields.

    def __init__(self, context: HuntContext, settings: Any) -> None:
        self.context, self.settings, self.job = context, settings, Job(self.name)
        self.state = StrategyState(context.queues.store, self.name)

    @abstractmethod
    def next_task(self) -> Task[Any] | None:
        """Returns a task, or None if there is nothing to do until some other task has ended."""

    def next_job(self) -> Job | None:
        """Returns the job that the next task would belong to, or None if there is none."""
        return self.job

    def urgency(self) -> Urgency:
        return Urgency.USUAL

    def hear(self, recorded: Recorded) -> None:  # noqa: B027
        """Takes in a commit of any strategy, this one included."""

    def save(self) -> None:  # noqa: B027
        """Stores any state that it has held back from its commits. A run calls this as it ends."""

    # The methods below are also called when no hunt is running.

    @classmethod
    def takes_part(cls, plan: Plan) -> bool:
        if plan.moves is None:
            return cls.is_automatic and cls.objection(plan) is None
        return cls.name in map(str.strip, plan.moves.split(","))

    @classmethod
    def objection(cls, plan: Plan) -> str | None:
        """Says why the strategy cannot serve this plan, if it cannot."""
        if plan.same_pattern and cls.is_optional:
            return f"`same_pattern` does not go with the move {cls.name}; use 1x, 2x... or twins"
        return None

    @classmethod
    def settings_for(cls, plan: Plan) -> Any:
        """Returns its settings under this plan, before any `tuning`. It may refuse the plan."""
        return cls.default_settings

    @classmethod
    def waiting(cls, queues: Queues) -> dict[Job, int]:
        """Returns the length of each of its queues, for a status."""
        return {Job(cls.name): 0} if cls.is_optional else {}

    @classmethod
    def passed_over(cls, queues: Queues) -> dict[str, int]:
        """Returns how many sources each of its moves has left out for good, as too large."""
        return {}

    @classmethod  # noqa: B027
    def add_multi_seeds(cls, state: StrategyState, multis: Batch) -> None:
        """Takes in seeds with several solutions, in subcanon form. The store has them already."""

    @classmethod  # noqa: B027
    def merge_state(cls, ours: StrategyState, theirs: StrategyState) -> None:
        """Takes in what it can use of another campaign's state. A second call must add nothing."""

    @classmethod
    def audit_state(cls, state: StrategyState) -> Iterable[str]:
        """Returns a message for each fault in its stored state."""
        return ()
