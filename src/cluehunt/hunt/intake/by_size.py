"""The intake of a hunt for many clues or few, whose moves come back with their scores."""

from collections import Counter
from typing import Any

from cluehunt.campaign.store import Added, Work
from cluehunt.compute.driver import Report
from cluehunt.compute.move import Move
from cluehunt.hunt.intake.intake import Intake, News, Taken
from cluehunt.hunt.records import RECORD_CLUES, keep_records
from cluehunt.objectives.scored_move import ScoredMove
from cluehunt.objectives.size import SizeObjective


class SizeIntake(Intake):
    """Stores each batch as it comes, and announces the finds of the top sizes."""

    _objective: SizeObjective

    def for_workers(self, move: Move) -> Move:
        return ScoredMove(move, self._objective, self._queues.least_score)

    def take(self, report: Report[Any]) -> list[Taken]:
        task, outcome, queues = report.task, report.outcome, self._queues
        # A better find may have raised the least score while this batch ran.
        kept = outcome.scores >= queues.least_score
        work = Work(
            step=task.label,
            sources=len(report.finished),
            cpu_seconds=outcome.cpu_seconds,
            puzzles=outcome.puzzles[kept],
            parents=task.ids[outcome.sources[kept]],
            scores=outcome.scores[kept],
        )
        keep_records(
            self._directory, self._store, work.step, work.puzzles, task.batch[outcome.sources[kept]]
        )
        with self._store.transaction():
            added = self._store.add_work(work)
            queues.frontier.finish(task.label, report.finished, queues.least_score)
        return [Taken(work.step, work.cpu_seconds, added)]

    def news(self, added: list[Added]) -> list[News]:
        by_score = self._queues.by_score
        top, chosen = self._objective.top_score(by_score), []
        best = [find for find in added if find.score >= top]
        # The counts already hold the whole batch, so they are wound back to each find's turn.
        to_come = Counter(find.score for find in best)
        for find in best:
            before = by_score[find.score].stored - by_score[find.score].seeds - to_come[find.score]
            to_come[find.score] -= 1
            if self._objective.worth_announcing(find.score, top, before):
                chosen.append(News(find, None, find.clues >= RECORD_CLUES))
        return chosen
