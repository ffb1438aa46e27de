"""Decides which strategy gets the next free core.

Strategies are first ordered by their `Urgency`. An outside rater goes first, for up to three
quarters of the time, and then comes work on the user's focus. Among equally urgent strategies:

- If the user gave `moves`, they run in the order given.
- Otherwise, a strategy goes first while it has had no more than its `least_share` of this run's CPU
  time. That gives the walk nine tenths or more of a high hunt.
- The rest of the time goes to the strategy whose next job has the best yield, which is the worth of
  its finds per CPU second (see yields.py).

`ExhaustiveMoves` is a single strategy here, and divides its own time among the moves.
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
        # The CPU seconds of each move or strategy in this run.
        self._seconds: dict[str, float] = defaultdict(float)

    def on_commit(self, recorded: Recorded) -> None:
        self._seconds[recorded.job.move] += recorded.seconds

    def in_order(self) -> Iterator[Strategy]:
        """Yields the strategies in the order in which to ask them for a task.

        The first strategy usually has a task, so the rest are ranked only if the caller asks for
        them.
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
        """Sorts `strategies` by their next jobs. Of several, any with no next job is dropped."""
        if len(strategies) < 2:
            return strategies
        by_job = {job: strategy for strategy in strategies if (job := strategy.next_job())}
        if self._plan.moves is None:
            return [by_job[job] for job in self._yields.ranked(list(by_job))]
        return [by_job[job] for job in sorted(by_job, key=self._plan.position)]
