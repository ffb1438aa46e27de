"""Where a hunt with stored scores spends its time: each move has a fixed share.

Yields would mislead here. The moves that find the most puzzles find the nearest copies, and a move
that is there to find something unheard of has no yield at all.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from cluehunt.campaign.scores import ScoreBook
from cluehunt.campaign.store import Counts
from cluehunt.moves.table import Step, move_named


class SharePolicy:
    """Chooses the move that is furthest behind its share, over all of the campaign's hunts."""

    def __init__(self, book: ScoreBook) -> None:
        self._shares = book.objective.shares
        self._seconds: dict[str, float] = defaultdict(float)
        for step, _, seconds in book.store.efforts():
            self._seconds[step.move] += seconds

    def learn(self, step: Step, seconds: float, found: Iterable[int]) -> None:
        self._seconds[step.move] += seconds

    def choose(self, waiting: Sequence[Step], by_score: Mapping[int, Counts], top: int) -> Step:
        return min({step.move: step for step in reversed(waiting)}.values(), key=self._lead)

    def _lead(self, step: Step) -> float:
        """It counts one run more, so that a costly move waits until it is affordable."""
        seconds = self._seconds[step.move] + move_named(step.move).likely_seconds(step.clues)
        return seconds / share if (share := self._shares.get(step.move, 1)) else math.inf
