"""How far a campaign is with each size: which moves all its puzzles have had, and what is left."""

from collections.abc import Collection
from dataclasses import dataclass

from cluehunt.campaign.marks import TRUSTED, marked_work
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.yields import likely_seconds
from cluehunt.moves.table import Job, covers, is_move


@dataclass(frozen=True)
class Coverage:
    """The work on one size, for the scores that the latest hunt keeps."""

    complete: list[str]  # The moves that every puzzle has had, less those that a wider one covers.
    on_trust: bool  # Whether some of that rests on a list that others have searched.
    waiting: int  # The length of all its queues together. Their finds will add to it.
    cpu_seconds: float  # The time that those queues will take.
    untimed: list[str]  # The moves that have yet to run. Their pace is estimated, not measured.


def coverage_of(queues: Queues, incomplete: Collection[str]) -> dict[int, Coverage]:
    """Returns the coverage of each size, the best first. No size has had an `incomplete` move."""
    paces = {job: seconds / runs for job, runs, seconds in queues.store.efforts() if runs}
    waiting, coverage = queues.frontier.waiting, {}
    for clues in queues.objective.best_first(queues.by_size):
        marked = {work.move for work in marked_work(queues.store, clues)}
        moves = sorted(
            filter(is_move, {move.removeprefix(TRUSTED) for move in marked} - {*incomplete})
        )
        queues.track(jobs := [Job(move, clues) for move in moves])
        whole = [job for job in jobs if not waiting(job)]
        widest = [a for a in whole if not any(a != b and covers(b.move, a.move) for b in whole)]
        left = {job: waiting(job) for job in queues.jobs if job.clues == clues and waiting(job)}
        coverage[clues] = Coverage(
            complete=list(map(str, widest)),
            on_trust=any(TRUSTED + job.move in marked for job in widest),
            waiting=sum(left.values()),
            cpu_seconds=sum(n * paces.get(job, likely_seconds(job)) for job, n in left.items()),
            untimed=[str(job) for job in left if job not in paces],
        )
    return coverage
