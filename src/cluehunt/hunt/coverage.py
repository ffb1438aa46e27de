"""Works out, for each size, which moves have run on all its puzzles and how much work is left."""

from collections.abc import Collection
from dataclasses import dataclass

from cluehunt.campaign.marks import TRUSTED, marked_work
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.yields import likely_seconds
from cluehunt.moves.table import Job, covers, is_move


@dataclass(frozen=True)
class Coverage:
    """How thoroughly the stored puzzles of one size have been searched, as in `Status.coverage`.

    Earlier work counts only if it kept all the finds that the latest hunt keeps.

    - `complete`: the moves that have run on every puzzle of this size, such as "39:3". A move is
      left out if a wider move in the list covers it.
    - `on_trust`: whether `complete` relies in part on a `searched` list, which is work that someone
      else claims to have done.
    - `waiting`: the total length of the latest hunt's queues for this size. Future finds will add
      to these queues.
    - `cpu_seconds`: the expected CPU time to work through the puzzles that wait now.
    - `untimed`: the waiting moves that have never run on this size. Their part of `cpu_seconds` is
      an estimate, where the rest comes from measured times.
    """

    complete: list[str]
    on_trust: bool
    waiting: int
    cpu_seconds: float
    untimed: list[str]


def coverage_of(queues: Queues, incomplete: Collection[str]) -> dict[int, Coverage]:
    """Returns the coverage of each stored size, the best size first.

    `incomplete` names the moves that have skipped some puzzles as too large to search. Those moves
    are never reported as complete.
    """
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
