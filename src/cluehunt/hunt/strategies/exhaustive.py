"""The strategy that runs each move of the plan once on each stored puzzle.

It keeps no state of its own, because the frontier's marks say what has been done. When it runs out
of work, the campaign is closed under those moves.
"""

import math
from collections import defaultdict
from functools import partial

from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.source_picker import FOCUSED
from cluehunt.hunt.strategy import HuntContext, Strategy, Urgency
from cluehunt.hunt.yields import likely_seconds
from cluehunt.moves.table import Job, move_named
from cluehunt.objectives.scoring import Candidates


class ExhaustiveMoves(Strategy):
    """Takes the user's moves in their order, and automatic ones by yield or by fixed shares."""

    name = "moves"
    is_optional = False
    is_exhaustive = True

    def __init__(self, context: HuntContext, settings: None) -> None:
        super().__init__(context, settings)
        self._queues, self._picker = context.queues, context.picker
        self._sizers: dict[Job, BatchSizer] = defaultdict(BatchSizer)

    @classmethod
    def takes_part(cls, plan: Plan) -> bool:
        return True

    @classmethod
    def waiting(cls, queues: Queues) -> dict[Job, int]:
        return {job: queues.frontier.waiting(job) for job in queues.jobs}

    def urgency(self) -> Urgency:
        return Urgency.FOCUSED if self._picker.has_focus(self._queues.jobs) else Urgency.USUAL

    def next_task(self) -> Task[Candidates] | None:
        # A queue may turn out to hold only puzzles that are to be passed over.
        while job := self.next_job():
            if len(ids := self._picker.take(job, self._sizers[job].size)):
                move = move_named(job.move).narrowed(job.clues, self._queues.kept_sizes)
                screened, batch = (
                    self.context.recorder.screened(move),
                    self._queues.store.puzzles(ids),
                )
                return Task(screened, batch, ids, partial(self._take_result, job))
        return None

    def next_job(self) -> Job | None:
        ranks = {job: rank for job in self._queues.jobs if (rank := self._picker.best(job))}
        if not (waiting := [job for job in ranks if ranks[job] == FOCUSED] or list(ranks)):
            return None
        job = self._choose(waiting) if self._queues.plan.moves is None else waiting[0]
        # The move goes to another size only if better puzzles wait there.
        return min([job, *(one for one in waiting if one.move == job.move)], key=ranks.__getitem__)

    def _choose(self, waiting: list[Job]) -> Job:
        if (shares := self._queues.objective.move_shares) is None:
            ready = [job for job in reversed(waiting) if not must_wait(job, waiting)]
            return self.context.yields.ranked(ready)[0]
        spent: dict[str, float] = defaultdict(float)
        for job, seconds in self.context.yields.seconds.items():
            spent[job.move] += seconds

        def time_for_its_share(job: Job) -> float:
            # One more run is counted in advance, so that a costly move waits until it is
            # affordable.
            share = shares.get(job.move, 1)
            return (spent[job.move] + likely_seconds(job)) / share if share else math.inf

        return min({job.move: job for job in reversed(waiting)}.values(), key=time_for_its_share)

    def _take_result(self, job: Job, report: Report[Candidates]) -> None:
        def mark_as_done(_: object) -> None:
            self._queues.frontier.finish(job, report.finished, self._queues.least_score)

        self._sizers[job].learn(report)
        self.context.recorder.record(job, report, mark_as_done)


def must_wait(job: Job, waiting: list[Job]) -> bool:
    """Returns whether a cheaper job that finds much the same has puzzles of this size waiting."""
    rivals = (move_named(other.move) for other in waiting if other.clues == job.clues)
    return any(map(move_named(job.move).waits_for, rivals))
