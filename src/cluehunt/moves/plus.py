"""Adding clues: the neighbourhood search with none deleted, and the rungs of the ladder."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles
from cluehunt.errors import InputError
from cluehunt.moves.near import ANY, Method, Near
from cluehunt.moves.search import Search
from cluehunt.sets.merging import gathered
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel


@dataclass(frozen=True)
class Plus:
    """Up to `most` clues more. With `multi`, also the irreducible results that are not unique."""

    most: int
    multi: bool = False

    limit = Near.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        if not self.multi:
            return Near(0, self.most)(batch, context)
        outcome = Near(0, self.most, method=Method.SOLVER_WITH_MULTI)(batch, context)
        return replace(outcome, unique=kernel().count(outcome.puzzles, context.cancel, 2) == 1)


class Irreducible(NamedTuple):
    """Irreducible puzzles: those with one solution, and those with several."""

    minimal: Batch
    multi: Batch


def plus(
    puzzles: Puzzles, m: int, *, threads: int | None = None, memory: int | None = None
) -> Batch:
    """Every minimal puzzle with up to `m` clues more, sorted, in subcanon form."""
    return plus_search(m, False, threads, SpillArea.of(memory)).collect(puzzles)


def plus_multi(
    puzzles: Puzzles, m: int, *, threads: int | None = None, memory: int | None = None
) -> Irreducible:
    """What `plus` gives, and the irreducible puzzles with several solutions and 1 to `m` more."""
    search = plus_search(m, True, threads, SpillArea.of(memory))
    return Irreducible(search.collect(puzzles), gathered(search.multi))


def plus_search(m: int, multi: bool, threads: int | None, area: SpillArea) -> Search:
    if m < 0:
        raise InputError(f"the clues to add must be 0 or more, not {m}")
    return Search(Plus(min(m, ANY), multi), threads, area, multi=multi)
