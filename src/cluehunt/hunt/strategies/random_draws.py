"""The strategy that draws random puzzles for a hunt with a pattern or a symmetry.

It draws them as `generate` does, for the other moves to start from. They count as finds, and so
they can be new. A stored find must have a parent, so each puzzle is also stored a second time, as
the random start of its own lineage.
"""

from dataclasses import dataclass, replace

import numpy as np

from cluehunt.campaign.multis import add_random_starts
from cluehunt.compute.driver import BatchSizer, Report, Task
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch
from cluehunt.core.constraints import Constraint
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.strategy import HuntContext, Strategy, Urgency
from cluehunt.moves.table import Job
from cluehunt.objectives.scoring import Candidates


@dataclass(frozen=True)
class Draw:
    """Makes one attempt at a random puzzle for each row of its batch. The cells are ignored."""

    constraint: Constraint
    seed: int

    limit = "a random draw is never left unfinished"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        puzzles = self.constraint.attempts(self.seed, range(len(batch)), context.cancel)
        sources = np.zeros(len(puzzles), np.intp)
        return context.canonical_outcome(puzzles, sources, unfinished=sources[:0])


class RandomDraws(Strategy):
    """Draws puzzles throughout a hunt that is automatic, or whose `moves` name "random".

    Under any other `moves`, it only gives an empty campaign its first puzzles.
    """

    name = "random"
    is_automatic = True
    needs_seeds = False

    def __init__(self, context: HuntContext, settings: None) -> None:
        super().__init__(context, settings)
        self._queues, self._sizer = context.queues, BatchSizer()
        self.is_exhaustive = not self._goes_on(context.queues.plan)

    @classmethod
    def takes_part(cls, plan: Plan) -> bool:
        return cls._goes_on(plan) or (plan.from_scratch and cls.objection(plan) is None)

    @classmethod
    def objection(cls, plan: Plan) -> str | None:
        if not plan.constraint or plan.climbs_by_walking:
            return (
                "the move random is for a hunt with `pattern`, or a low or hard one with `symmetry`"
            )
        return None if plan.constraint.pattern else super().objection(plan)

    @classmethod
    def waiting(cls, queues: Queues) -> dict[Job, int]:
        return super().waiting(queues) if cls._goes_on(queues.plan) else {}

    @classmethod
    def _goes_on(cls, plan: Plan) -> bool:
        """Returns whether the draws continue after the campaign has its first puzzles."""
        return super().takes_part(plan)

    def urgency(self) -> Urgency:
        """Limits the draws to idle cores in a hard hunt.

        Random puzzles are easy, but a hard hunt counts every stored find alike, so their yield
        would look better than it is.
        """
        return Urgency.IDLE if self._queues.objective.stores_scores else Urgency.USUAL

    def next_job(self) -> Job | None:
        return None if self.is_exhaustive and self._queues.by_size else self.job

    def next_task(self) -> Task[Candidates] | None:
        if not self.next_job():
            return None
        draw = Draw(self._queues.plan.constraint, self.context.random.getrandbits(63))
        blanks = np.zeros((self._sizer.size, 81), np.uint8)
        move = self.context.recorder.screened(draw)
        return Task(move, blanks, np.arange(len(blanks)), self._take_result)

    def _take_result(self, report: Report[Candidates]) -> None:
        self._sizer.learn(report)
        puzzles, store = report.outcome.puzzles, self._queues.store
        each = np.arange(len(puzzles))
        from_themselves = replace(report, task=replace(report.task, batch=puzzles, ids=each))
        self.context.recorder.record(
            self.job,
            from_themselves.with_outcome(replace(report.outcome, sources=each)),
            save_progress=lambda rows: None,
            parents_of=lambda chosen, _: add_random_starts(store, puzzles[chosen]),
        )
