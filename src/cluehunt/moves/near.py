"""The neighbourhood search: delete n clues, add up to m, keep the minimal puzzles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluehunt.batch import Batch, Puzzles, as_batch, clue_counts, join
from cluehunt.errors import InputError, PuzzleError
from cluehunt.executors import Outcome, Workshop
from cluehunt.machine import kernel
from cluehunt.moves.search import Search

ANY = 81  # No puzzle can gain more clues.

# A batch this short holds slow parents, or ends a list: idle threads are asked to help with it.
_SHARED_BATCH = 1


@dataclass(frozen=True)
class Near:
    """{-minus,+plus}; with a floor, each parent loses as many clues as take it there."""

    minus: int = 0
    plus: int = ANY
    floor: int | None = None

    limit = "its table of grids would pass the memory limit; raise --memory, or delete fewer clues"

    def __call__(self, batch: Batch, workshop: Workshop) -> Outcome:
        deleted = self._deleted(batch)
        if workshop.spare_threads and len(batch) <= _SHARED_BATCH:
            return self._share(batch, int(deleted[0]), workshop)
        finds = kernel().near(batch, workshop.cancel, deleted, self.plus, workshop.memory)
        return workshop.outcome(*finds)

    def _deleted(self, batch: Batch) -> NDArray[np.uint8]:
        if self.floor is None:
            return np.full(len(batch), self.minus, np.uint8)
        return clue_counts(batch) - np.uint8(self.floor)

    def _share(self, parent: Batch, deleted: int, workshop: Workshop) -> Outcome:
        neighbourhood = kernel().Neighbourhood(self.plus, workshop.memory)
        neighbourhood.reset(parent, deleted)
        workshop.share(neighbourhood.list)
        source = np.zeros(1, np.intp)
        if neighbourhood.too_large():
            return workshop.outcome(parent[:0], source[:0], unfinished=source)
        neighbourhood.file(workshop.cancel)
        workshop.share(neighbourhood.unite)
        puzzles = join(workshop.share(neighbourhood.search))
        return workshop.outcome(puzzles, source.repeat(len(puzzles)), unfinished=source[:0])


def near(
    puzzles: Puzzles,
    *,
    minus: int | None = None,
    plus: int | None = None,
    floor: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """Every minimal puzzle at {-minus,+plus} from any of `puzzles`, sorted, in subcanon form.

    Give `minus`, or the `floor` of clues to delete down to. `plus` is unlimited by default.
    Raises `UnfinishedError` if a puzzle's table needs more than `memory` bytes.
    """
    return near_search(puzzles, near_move(minus, plus, floor), threads, memory).collect()


def near_move(minus: int | None, plus: int | None, floor: int | None) -> Near:
    if (minus is None) == (floor is None):
        raise InputError("give either --minus or --floor")
    for name, value in (("minus", minus), ("floor", floor)):
        if value is not None and not 0 <= value <= 81:
            raise InputError(f"--{name} must be from 0 to 81, not {value}")
    if plus is not None and plus < 0:
        raise InputError(f"--plus must be 0 or more, not {plus}")
    return Near(minus or 0, ANY if plus is None else min(plus, ANY), floor)


def near_search(puzzles: Puzzles, move: Near, threads: int | None, memory: int | None) -> Search:
    batch = as_batch(puzzles)
    flag, least = ("--minus", move.minus) if move.floor is None else ("--floor", move.floor)
    clues = clue_counts(batch)
    for index in np.flatnonzero(clues < least)[:1].tolist():
        cause = f"it has {clues[index]} clues, fewer than {flag} {least}; lower that or take it out"
        raise PuzzleError(index, cause)
    return Search(move, batch, threads, memory)
