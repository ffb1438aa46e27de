"""How far a campaign is with each size: what all its puzzles have had, and what is left."""

from dataclasses import dataclass

from cluehunt.campaign.frontier import TRUSTED, covers
from cluehunt.hunt.queues import Queues
from cluehunt.moves.table import WALK, Step


@dataclass(frozen=True)
class Coverage:
    """The work on one size, for the scores that the latest hunt keeps."""

    complete: list[str]  # The moves that every puzzle has had, less those that a wider one covers.
    on_trust: bool  # Whether some of that rests on a list that others have searched.
    waiting: int  # In all its queues. What they find will add more.
    cpu_seconds: float  # For those, at the measured pace.
    untimed: list[str]  # The moves that this leaves out, as they have never run on the size.


def coverage_of(queues: Queues) -> dict[int, Coverage]:
    """By number of clues."""
    lengths, store = queues.lengths(), queues.book.store
    paces = {step: seconds / runs for step, runs, seconds in store.efforts() if runs}
    coverage = {}
    for clues in queues.plan.objective.best_first(queues.by_size):
        marked = queues.frontier.marked_moves(clues)
        moves = sorted({move.removeprefix(TRUSTED) for move in marked} - {WALK.move})
        steps = [Step(move, clues) for move in moves]
        queues.frontier.update(steps, queues.by_size, queues.least_score)
        whole = [step for step in steps if not queues.frontier.waiting(step)]
        widest = [a for a in whole if not any(a != b and covers(b.move, a.move) for b in whole)]
        left = {step: length for step, length in lengths.items() if step.clues == clues and length}
        coverage[clues] = Coverage(
            complete=list(map(str, widest)),
            on_trust=any(TRUSTED + step.move in marked for step in widest),
            waiting=sum(left.values()),
            cpu_seconds=sum(length * paces.get(step, 0) for step, length in left.items()),
            untimed=[str(step) for step in left if step not in paces],
        )
    return coverage
