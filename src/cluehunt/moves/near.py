"""The neighbourhood search: delete n clues, add up to m, keep the minimal puzzles."""

from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles, checked_clues, clue_counts, join, require_clues
from cluehunt.errors import InputError
from cluehunt.moves.search import Search
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel

if TYPE_CHECKING:
    from cluehunt._kernel import Neighbourhood

ANY = 81  # No puzzle can gain more clues.

# A batch this short holds slow parents, or ends a list: idle threads are asked to help with it.
_SHARED_BATCH = 1


class Method(IntEnum):
    """How the kernel searches. Both methods give the same results."""

    QUICKEST = 0
    QUICKEST_THAT_FITS = 1  # The solver takes over if the table passes the memory.
    TABLE = 2
    SOLVER = 3
    SOLVER_WITH_MULTI = 4


@dataclass(frozen=True)
class Near:
    """{-minus,+plus}; with a floor, each parent loses as many clues as take it there."""

    minus: int = 0
    plus: int = ANY
    floor: int | None = None
    method: Method = Method.QUICKEST

    limit = "its results alone would pass the memory limit; add fewer clues, or raise `memory`"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        last_chance = context.alone and self.method is Method.QUICKEST
        method = Method.QUICKEST_THAT_FITS if last_chance else self.method
        neighbourhood = kernel().Neighbourhood(self.plus, method, context.memory)
        deleted = self._deleted(batch)
        if context.spare_threads and len(batch) <= _SHARED_BATCH:
            neighbourhood.reset(batch, int(deleted[0]))
            return _shared_search(neighbourhood, context)
        return context.outcome(*neighbourhood.search_each(batch, context.cancel, deleted))

    def _deleted(self, batch: Batch) -> NDArray[np.uint8]:
        if self.floor is None:
            return np.full(len(batch), self.minus, np.uint8)
        return clue_counts(batch) - np.uint8(self.floor)


def _shared_search(neighbourhood: "Neighbourhood", context: MoveContext) -> Outcome:
    context.share(neighbourhood.list)
    neighbourhood.file(context.cancel)
    context.share(neighbourhood.unite)
    puzzles, source = join(context.share(neighbourhood.search)), np.zeros(1, np.intp)
    if neighbourhood.gave_up():
        return context.outcome(puzzles[:0], source[:0], unfinished=source)
    return context.outcome(puzzles, source.repeat(len(puzzles)), unfinished=source[:0])


def near(
    puzzles: Puzzles,
    *,
    minus: int | None = None,
    plus: int | None = None,
    floor: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    scheduler: DaskScheduler | None = None,
) -> Batch:
    """Every minimal puzzle at {-minus,+plus} from any of `puzzles`, sorted, in subcanon form.

    Give `minus`, or the `floor` of clues to delete down to. `plus` is unlimited by default.
    Raises `UnfinishedError` if one puzzle's results need more than `memory` bytes.
    """
    move = near_move(minus, plus, floor)
    return near_search(move, threads, SpillArea.of(memory), scheduler).collect(puzzles)


def near_move(minus: int | None, plus: int | None, floor: int | None) -> Near:
    if (minus is None) == (floor is None):
        raise InputError("give either `minus` or `floor`")
    for name, value in (("minus", minus), ("floor", floor)):
        checked_clues(value or 0, f"`{name}`")
    if plus is not None and plus < 0:
        raise InputError(f"`plus` must be 0 or more, not {plus}")
    return Near(minus or 0, ANY if plus is None else min(plus, ANY), floor)


def near_search(
    move: Near, threads: int | None, space: SpillArea, scheduler: DaskScheduler | None = None
) -> Search:
    flag, least = ("`minus`", move.minus) if move.floor is None else ("`floor`", move.floor)
    require = partial(require_clues, least=least, need=f"{flag} {least}")
    return Search(move, threads, space, require=require, scheduler=scheduler)
