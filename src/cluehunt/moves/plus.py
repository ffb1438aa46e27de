"""Adding clues: the neighbourhood search with none deleted, and the rungs of the ladder."""

from dataclasses import dataclass

from cluehunt.arguments import checked
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles, clue_counts
from cluehunt.moves.near import ANY, Irreducible, Near
from cluehunt.moves.search import Search
from cluehunt.moves.wanted import ANY_NUMBER
from cluehunt.sets.merging import gathered
from cluehunt.sets.spill import SpillArea


@dataclass(frozen=True)
class Plus:
    """Up to `most` clues more. With `multi`, also the irreducible results that are not unique."""

    most: int
    multi: bool = False

    limit = Near.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        if not self.multi:
            return Near(0, self.most)(batch, context)
        outcome = Near(0, self.most, max_solutions=ANY_NUMBER)(batch, context)
        # An input with several solutions is no result here, though `near` counts it as one.
        has_grown = clue_counts(outcome.puzzles) > clue_counts(batch)[outcome.sources]
        return outcome.only(outcome.unique | has_grown)


@checked
def plus(
    puzzles: Puzzles,
    m: int,
    *,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """Every minimal puzzle with up to `m` clues more, sorted, in subcanon form."""
    return plus_search(m, False, threads, SpillArea.of(memory)).placed(in_place).collect(puzzles)


@checked
def plus_multi(
    puzzles: Puzzles,
    m: int,
    *,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Irreducible:
    """What `plus` gives, and the irreducible puzzles with several solutions and 1 to `m` more."""
    search = plus_search(m, True, threads, SpillArea.of(memory)).placed(in_place)
    return Irreducible(search.collect(puzzles), gathered(search.multi))


def plus_search(m: int, multi: bool, threads: int | None, area: SpillArea) -> Search:
    return Search(Plus(min(m, ANY), multi), threads, area, multi=multi)
