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
    """How urgent a strategy's next task is. The time policy asks the most urgent strategy first."""

    IDLE = -2  # The task is only for cores that have nothing else to do.
    DEFERRED = -1  # The strategy has had its share of the time for now.
    USUAL = 0
    FOCUSED = 1  # The task works on the puzzles of the user's `focus`.
    BLOCKING = 2  # Other work waits for the task's result.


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
    """The base of all strategies. A subclass must define `name` and `next_task`.

    List the subclass in `STRATEGIES` in strategies/table.py, and `moves` then accepts its name. A
    task usually wraps its move with `context.recorder.screened`, and passes its report to
    `context.recorder.record`. Whatever the strategy must remember between runs goes in
    `self.state`.

    Everything else is optional. Override:

    - `is_automatic`, and perhaps `least_share`, `memory_share` and `replaced_moves`, to take part
      when the user gives no `moves`.
    - `longest_batch_seconds`, to let the hunt's batches grow longer, so that it can use more cores.
    - `objection`, to refuse a goal or an option.
    - `starts_from_multis` and `add_multi_seeds`, to accept seeds that have several solutions.
    - `on_commit`, to react to the finds of other strategies.
    - `save`, to store any state that is still only in memory when a run ends.
    - `waiting`, to show the strategy's queue in a status.
    - `merge_state`, to take in another campaign's state during a merge.
    - `audit_state`, to have `verify` check the strategy's state.
    - `default_settings`, to have constants that `run_hunt(tuning=...)` can change, or
      `settings_for` if those constants depend on the plan.

    For another kind of walk, subclass `WalkRule` instead.
    """

    name: ClassVar[str]  # As `moves` spells it, and as the campaign stores it with each find.
    is_optional: ClassVar[bool] = True  # Whether users choose it by naming it in `moves`.
    is_automatic: ClassVar[bool] = False  # Whether it takes part when no `moves` are given.
    is_exhaustive: bool = False  # Whether its running out of work proves that nothing was missed.
    has_given_up: bool = False  # A strategy sets this to end the run as "unfinished".
    needs_seeds: ClassVar[bool] = True  # If False, it can start a campaign that has no puzzles.
    # Whether it accepts seeds with several solutions. If so, it must override `add_multi_seeds`.
    starts_from_multis: ClassVar[bool] = False
    memory_share: ClassVar[float] = 0  # The fraction of the hunt's memory that is reserved for it.
    # The automatic moves to leave out when it takes part, because it does their work.
    replaced_moves: ClassVar[tuple[str, ...]] = ()
    default_settings: ClassVar[Any] = None  # A dataclass, whose fields `tuning` may change.
    # If this strategy takes part, all the batches of a hunt grow to this many CPU seconds as the
    # run goes on. Longer batches let the coordinator feed more cores, but finds are fed back later.
    longest_batch_seconds: ClassVar[float] = 0
    # The fraction of an automatic hunt's CPU time that it gets, however little it finds.
    least_share: float = 0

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

    def on_commit(self, recorded: Recorded) -> None:  # noqa: B027
        """Is called after each commit of finds, whichever strategy made them."""

    def save(self) -> None:  # noqa: B027
        """Stores any state that is still only in memory. The runner calls this as a run ends."""

    # The methods below are also called when no hunt is running.

    @classmethod
    def takes_part(cls, plan: Plan) -> bool:
        if plan.moves is None:
            return cls.is_automatic and cls.objection(plan) is None
        return cls.name in map(str.strip, plan.moves.split(","))

    @classmethod
    def objection(cls, plan: Plan) -> str | None:
        """Returns a message that says why the strategy cannot serve `plan`, or None if it can."""
        if plan.same_pattern and cls.is_optional:
            return f"`same_pattern` does not go with the move {cls.name}; use 1x, 2x... or twins"
        return None

    @classmethod
    def settings_for(cls, plan: Plan) -> Any:
        """Returns the settings for `plan`, before any `tuning`. It may raise `InputError`."""
        return cls.default_settings

    @classmethod
    def waiting(cls, queues: Queues) -> dict[Job, int]:
        """Returns the length of each of its queues, for a status."""
        return {Job(cls.name): 0} if cls.is_optional else {}

    @classmethod
    def passed_over(cls, queues: Queues) -> dict[str, int]:
        """Returns how many puzzles each of its moves has skipped for good, as too large."""
        return {}

    @classmethod  # noqa: B027
    def add_multi_seeds(cls, state: StrategyState, multis: Batch) -> None:
        """Notes new seeds with several solutions. They are in subcanon form, and already stored."""

    @classmethod  # noqa: B027
    def merge_state(cls, ours: StrategyState, theirs: StrategyState) -> None:
        """Merges another campaign's state, `theirs`, into `ours`. A repeat must add nothing."""

    @classmethod
    def audit_state(cls, state: StrategyState) -> Iterable[str]:
        """Returns a message for each fault in its stored state."""
        return ()
