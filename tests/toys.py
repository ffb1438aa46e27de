"""A toy strategy, a second walk and a renamed objective. Each is one class and one table line.

Run as a script, this adds them to their tables and then runs the command line.
"""

from dataclasses import dataclass

import numpy as np

from cluehunt import cli
from cluehunt.campaign.schema import ids_of_size
from cluehunt.compute.driver import Task
from cluehunt.core.batch import pack
from cluehunt.hunt.strategies.table import STRATEGIES
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.hunt.strategies.walk.walks import Walks
from cluehunt.hunt.strategy import Strategy
from cluehunt.moves.table import move_named
from cluehunt.objectives.size import High
from cluehunt.objectives.table import OBJECTIVES


class Tour(Strategy):
    """Runs {-2} or twins once on each stored puzzle, and keeps a log of those it has visited."""

    name = "tour"

    def __init__(self, context, settings):
        super().__init__(context, settings)
        self._begun = set(self.log(self.state))

    @staticmethod
    def log(state):
        return [key for _, key in state.items("visited")]

    def next_task(self):
        queues = self.context.queues
        move = move_named("twins" if queues.objective.stores_scores else "near:2")
        for clues, counts in queues.by_size.items():
            for id_ in ids_of_size(clues, counts.stored):
                batch = queues.store.puzzles(ids := np.array([id_]))
                if (key := pack(batch).tobytes()) not in self._begun:
                    self._begun.add(key)
                    return Task(self.context.recorder.screened(move), batch, ids, self._take)
        return None

    def _take(self, report):
        key = pack(report.task.batch).tobytes()
        self.context.recorder.record(self.job, report, lambda _: self.state.append("visited", key))

    @classmethod
    def merge_state(cls, ours, theirs):
        for key in sorted(set(cls.log(theirs)) - set(cls.log(ours))):
            ours.append("visited", key)

    @classmethod
    def audit_state(cls, state):
        if len(set(log := cls.log(state))) < len(log):
            yield "the tour has visited a puzzle twice"


@dataclass(frozen=True)
class Stroll(WalkRule):
    """A walk with heights of its own, which takes no twins."""

    name, is_automatic = "stroll", False
    twins_from: float = 82

    def penalties(self):
        return np.linspace(0, 1, self.most_solutions)


class Dense(High):
    name = "dense"


TABLE_LINES = [(STRATEGIES, Tour), (STRATEGIES, Walks.by(Stroll)), (OBJECTIVES, Dense())]

if __name__ == "__main__":
    for table, line in TABLE_LINES:
        table.append(line)
    cli.main()
