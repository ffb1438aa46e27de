"""Adds clues to puzzles, as a neighbourhood search that deletes none. `climb` uses it too."""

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
    """The move that adds up to `most` clues, and keeps the minimal puzzles.

    With `multi`, it also keeps the larger puzzles that have several solutions and no spare clue.
    """

    most: int
    multi: bool = False

    limit = Near.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        if not self.multi:
            return Near(0, self.most)(batch, context)
        outcome = Near(0, self.most, max_solutions=ANY_NUMBER)(batch, context)
        # `Near` also returns an unchanged input that has several solutions. That is dropped here.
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
    """Returns every minimal puzzle that can be made by adding up to `m` clues to one of `puzzles`.

    `puzzles` is one puzzle or many, as `as_batch` takes them. A puzzle that is already minimal
    gives itself. This is `near` with `minus=0`, and it chooses its method in the same way, so `m=1`
    always uses the solver method.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised. `threads` and `memory` are as in `near`.

    Raises `UnfinishedError` if one puzzle's results do not fit `memory`, and `InputError` if a
    puzzle is malformed or has clues that clash.
    """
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
    """Adds clues as `plus` does, and also keeps puzzles with several solutions and no spare clue.

    Returns an `Irreducible` pair of batches. Its `minimal` is what `plus` returns. Its `multi` has
    the puzzles with 1 to `m` added clues and any number of solutions above one. It always uses the
    solver method (see `near`). The arguments, the order and form of the results, and the errors are
    those of `plus`.
    """
    search = plus_search(m, True, threads, SpillArea.of(memory)).placed(in_place)
    return Irreducible(search.collect(puzzles), gathered(search.multi))


def plus_search(m: int, multi: bool, threads: int | None, area: SpillArea) -> Search:
    return Search(Plus(min(m, ANY), multi), threads, area, multi=multi)
