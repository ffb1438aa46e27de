"""Decides which strategy gets the next core.

Urgent work goes first. After that, the user's `moves` run in the order given. In an automatic hunt,
each strategy gets its least share of the time, and the rest goes to the one with the best yield.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cluehunt.hunt.plan import Plan
from cluehunt.hunt.recorder import Recorded
from cluehunt.hunt.strategy import Strategy
from cluehunt.hunt.yields import Yields


class TimePolicy:
    """Shares out the time of one run among its `strategies`."""

    def __init__(self, strategies: Sequence[Strategy], plan: Plan, yields: Yields) -> None:
        self._strategies, self._plan, self._yields = strategies, plan, yields
        self._seconds: dict[str, float] = defaultdict(float)  # By move or strategy, in this run.

    def hear(self, recorded: Recorded) -> None:
        self._seconds[recorded.job.move] += recorded.seconds

    def in_order(self) -> Iterator[Strategy]:
        """Yields the strategies in the order in which to ask them for a task.

        The first usually has one, so the others are ranked only if the caller goes on.
        """
        urgencies = {strategy: strategy.urgency() for strategy in self._strategies}
        for urgency in sorted(set(urgencies.values()), reverse=True):
            rivals = [strategy for strategy in urgencies if urgencies[strategy] == urgency]
            owed = [strategy for strategy in rivals if self._is_owed_time(strategy)]
            yield from owed
            yield from self._ranked([strategy for strategy in rivals if strategy not in owed])

    def _is_owed_time(self, strategy: Strategy) -> bool:
        if self._plan.moves is not None or not strategy.least_share:
            return False
        return self._seconds[strategy.name] <= strategy.least_share * sum(self._seconds.values())

    def _ranked(self, strategies: list[Strategy]) -> list[Strategy]:
        """Compares strategies by the job that each would run next."""
        if len(strategies) < 2:
            return strategies
        by_job = {job: strategy for strategy in strategies if (job := strategy.next_job())}
        if self._plan.moves is None:
            return [by_job[job] for job in self._yields.ranked(list(by_job))]
        return [by_job[job] for job in sorted(by_job, key=self._plan.position)]
