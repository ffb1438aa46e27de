"""One move over a whole list."""

from collections.abc import Generator

import numpy as np

from cluehunt.batch import Batch, Puzzles, as_batch
from cluehunt.dispatch import Dispatcher, Pace, Task
from cluehunt.errors import UnfinishedError
from cluehunt.executors import Move, ThreadExecutor
from cluehunt.sets import PuzzleSet
from cluehunt.solving import require_unique
from cluehunt.symmetry import canon

# After this many refusals the rest of the list is presumably no better, and the search stops.
MOST_REFUSALS = 5
_POLL_SECONDS = 0.25


class Search:
    """Keeps what it has found and how far it got, so that an interruption loses neither."""

    def __init__(
        self,
        move: Move,
        puzzles: Batch,
        threads: int | None,
        memory: int | None,
        leave_out: Batch | None = None,
    ) -> None:
        self.results = PuzzleSet()
        self.multi = PuzzleSet()  # The results that are not unique, if the move keeps any.
        self.finished = np.zeros(len(puzzles), np.bool_)
        self._move = move
        self._puzzles = puzzles
        self._executor = ThreadExecutor(threads, memory)
        self._left_out = PuzzleSet(leave_out)
        self._refused: list[int] = []
        self._pace = Pace()
        self._next = 0

    def run(self) -> Generator[Batch, None, None]:
        """Yield each result once, as found. Raises `UnfinishedError` if some input was refused."""
        with self._executor:
            dispatcher = Dispatcher(self._executor, self._next_task)
            while len(self._refused) < MOST_REFUSALS and dispatcher.fill():
                for report in dispatcher.reports(_POLL_SECONDS):
                    self._pace.learn(len(report.task.ids), report.outcome.cpu_seconds)
                    puzzles, unique = report.outcome.puzzles, report.outcome.unique
                    self.multi.add(puzzles[~unique])
                    fresh = self.results.add(self._left_out.lacks(puzzles[unique]))
                    self.finished[report.finished] = True
                    self._refused += report.refused.tolist()
                    yield fresh
        if self._refused:
            refused = sorted(self._refused)
            others = np.setdiff1d(np.flatnonzero(~self.finished), refused).tolist()
            raise UnfinishedError(self._move.limit, refused + others, self.results.sorted())

    def collect(self) -> Batch:
        for _ in self.run():
            pass
        return self.results.sorted()

    def _next_task(self) -> Task[None] | None:
        left = len(self._puzzles) - self._next
        if not left:
            return None
        # Smaller batches at the end keep every thread busy.
        size = min(self._pace.size, -(-left // self._executor.slots))
        ids = np.arange(self._next, self._next + size)
        self._next += size
        return Task(self._move, self._puzzles[ids], ids, None, alone=len(self._puzzles) == 1)


def search_for_others(
    move: Move, puzzles: Puzzles, purpose: str, threads: int | None, memory: int | None
) -> Search:
    """A move from unique puzzles, whose results leave those puzzles out."""
    batch = as_batch(puzzles)
    require_unique(batch, purpose, threads)
    return Search(move, batch, threads, memory, leave_out=canon(batch, threads=threads))
