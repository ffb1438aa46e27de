"""Hands the finds of a stretch to the recorder, which commits them at once with their ancestors."""

from dataclasses import replace

import numpy as np

from cluehunt.campaign.store import Row
from cluehunt.compute.driver import Report
from cluehunt.core.batch import unpack
from cluehunt.hunt.strategies.walk.ancestors import Ancestors
from cluehunt.hunt.strategy import HuntContext
from cluehunt.moves.table import Job
from cluehunt.moves.walk import StretchResult, Tree
from cluehunt.moves.wanted import Wanted, wanted_from
from cluehunt.objectives.objective import RECORD_CLUES
from cluehunt.objectives.scoring import Candidates


def to_report(min_clues: int, most_solutions: int) -> Wanted:
    """Returns the table that tells a stretch which of its results are finds.

    Those are the minimal puzzles with `min_clues` or more, and the multis with 40 clues or more and
    at most `most_solutions` solutions.
    """
    return np.maximum(wanted_from(min_clues, 1), wanted_from(RECORD_CLUES, most_solutions))


def record_finds(
    context: HuntContext, job: Job, report: Report[StretchResult]
) -> tuple[list[Row], Tree]:
    """Stores a stretch's finds. Returns their rows, and the tree from which the walk goes on.

    The walk runs only in hunts by size, where no rating is ever missing. So the recorder has
    committed the finds by the time that `record` returns.
    """
    result, rows = report.outcome, list[Row]()
    ancestors = Ancestors(context.queues.store, job.move, result)

    def save_progress(new: list[Row]) -> None:
        rows.extend(new)
        # A walk steps on its own finds, so no other walk is to start from them.
        context.picker.pass_over(job.move, new)
        ancestors.store_multis(result.finds[result.finds["solutions"] > 1])

    context.recorder.record(job, _as_a_move(report), save_progress, ancestors.ids_of)
    return rows, ancestors.shortened_tree()


def _as_a_move(report: Report[StretchResult]) -> Report[Candidates]:
    """Converts a stretch's report into the report of an ordinary move, which the recorder takes.

    The new report's batch holds the parent of each minimal find, and its ids are those parents'
    indices in the tree. It counts one finished puzzle for each step.
    """
    result = report.outcome
    minimal = result.finds[result.finds["solutions"] == 1]
    puzzles, parents = unpack(minimal["key"].tobytes()), minimal["parent"].astype(np.intp)
    candidates = Candidates(
        result.unfinished,
        result.cpu_seconds,
        puzzles=puzzles,
        sources=np.arange(len(puzzles)),
        families=puzzles,
        passed_over=np.empty(0, np.intp),
    )
    batch = unpack(result.tree.nodes["key"][parents].tobytes())
    task, steps = replace(report.task, batch=batch, ids=parents), len(result.fingerprints)
    return replace(report, task=task, finished=np.arange(steps)).with_outcome(candidates)
