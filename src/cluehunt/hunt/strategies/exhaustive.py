"""The strategy that runs each move of the plan once on each stored puzzle.

The frontier records which puzzles have had which move. When no work is left, the campaign is closed
under those moves, unless a move had to skip some puzzles as too large to search. A log of the
skipped puzzles is the only state that this strategy stores for itself.
"""

import math
from collections import Counter, defaultdict
from functools import partial

from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.source_picker import FOCUSED
from cluehunt.hunt.strategy import HuntContext, Strategy, Urgency
from cluehunt.hunt.yields import likely_seconds
from cluehunt.moves.table import Job, move_named
from cluehunt.objectives.scoring import Candidates

# The name in the strategy's state of the log of skipped puzzles. Each entry is a move, a space, and
# the key of the skipped family in hexadecimal.
_PASSED_OVER = "passed over"


class ExhaustiveMoves(Strategy):
    """Runs the user's `moves` in their order, or else chooses among the automatic moves.

    In a high or low hunt, each batch goes to the job with the best yield (see yields.py). A deep
    search waits until twins and the shallower searches have run on every puzzle of its size,
    because it would find the same puzzles at a higher cost. In a hunt with stored scores, the moves
    get the fixed shares of the time in the objective's `move_shares`. The user's focus always goes
    first.
    """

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

    @classmethod
    def passed_over(cls, queues: Queues) -> dict[str, int]:
        log = {str(one) for _, one in StrategyState(queues.store, cls.name).items(_PASSED_OVER)}
        return dict(Counter(entry.partition(" ")[0] for entry in sorted(log)))

    @classmethod
    def merge_state(cls, ours: StrategyState, theirs: StrategyState) -> None:
        logs = [{entry for _, entry in state.items(_PASSED_OVER)} for state in (ours, theirs)]
        for entry in sorted(logs[1] - logs[0]):
            ours.append(_PASSED_OVER, entry)

    def urgency(self) -> Urgency:
        return Urgency.FOCUSED if self._picker.has_focus(self._queues.jobs) else Urgency.USUAL

    def next_task(self) -> Task[Candidates] | None:
        # This loops because a job's queue may turn out to hold only puzzles that must be skipped.
        while job := self.next_job():
            if len(ids := self._picker.take(job, self._sizers[job].size)):
                move = move_named(job.move).narrowed(job.clues, self._queues.kept_sizes)
                move = move.under(self._queues.plan.constraint)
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
        # The chosen move runs on another size instead if better-ranked puzzles wait there.
        return min([job, *(one for one in waiting if one.move == job.move)], key=ranks.__getitem__)

    def _choose(self, waiting: list[Job]) -> Job:
        """Returns the job with the best yield, or the job that is furthest behind its share."""
        if (shares := self._queues.objective.move_shares) is None:
            ready = [job for job in reversed(waiting) if not must_wait(job, waiting)]
            return self.context.yields.ranked(ready)[0]
        spent: dict[str, float] = defaultdict(float)
        for job, seconds in self.context.yields.seconds.items():
            spent[job.move] += seconds

        def time_for_its_share(job: Job) -> float:
            # The cost of the move's next puzzle is counted in advance, so that a slow move waits
            # until its share of the time covers that cost.
            share = shares.get(job.move, 1)
            return (spent[job.move] + likely_seconds(job)) / share if share else math.inf

        return min({job.move: job for job in reversed(waiting)}.values(), key=time_for_its_share)

    def _take_result(self, job: Job, report: Report[Candidates]) -> None:
        def mark_as_done(_: object) -> None:
            self._queues.frontier.finish(job, report.finished, self._queues.least_score)
            for id_ in report.task.ids[report.outcome.passed_over].tolist():
                _, family = self._queues.store.families.family_of(id_)
                self.state.append(_PASSED_OVER, f"{job.move} {family.hex().upper()}")

        self._sizers[job].learn(report)
        self.context.recorder.record(job, report, mark_as_done)


def must_wait(job: Job, waiting: list[Job]) -> bool:
    """Returns whether `waiting` has a cheaper job on the same size that finds much the same."""
    rivals = (move_named(other.move) for other in waiting if other.clues == job.clues)
    return any(map(move_named(job.move).waits_for, rivals))
