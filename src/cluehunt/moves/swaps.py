"""Swaps: puzzles with the same pattern, after one unavoidable set of the solution is refilled."""

from dataclasses import dataclass, replace
from functools import partial

from cluehunt.arguments import checked
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles
from cluehunt.core.solving import require_unique
from cluehunt.core.unavoidable import USUAL_SIZE
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.search import Search
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel


@dataclass(frozen=True)
class Swaps(HuntMove):
    """The move that lists the minimal puzzles inside each swap, with at least `min_clues` clues."""

    max_size: int = USUAL_SIZE
    min_clues: int = 0

    limit = "its swaps hold more minimal puzzles than fit the memory; raise `min_clues` or `memory`"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        bounds = self.max_size, self.min_clues, context.memory
        return context.canonical_outcome(*kernel().swaps(batch, context.cancel, *bounds))

    def likely_seconds(self, clues: int) -> float:
        return 0.03

    def narrowed(self, clues: int, kept: range) -> "Swaps":
        return replace(self, min_clues=kept.start)


@checked
def swaps(
    puzzles: Puzzles,
    *,
    max_size: int = USUAL_SIZE,
    min_clues: int = 0,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """Returns the minimal puzzles that come from refilling one unavoidable set of a solution.

    `puzzles` is one puzzle or many, as `as_batch` takes them. An unavoidable set is a set of cells
    of the solution that can be filled in another way. A swap is the puzzle with the same pattern
    whose digits are read from the refilled grid. The search tries every minimal unavoidable set of
    up to `max_size` cells (4 to 30), and every one within two rows, two columns or two digits.

    Swaps with several solutions are dropped, and a swap with spare clues gives the minimal puzzles
    inside it. For a puzzle with 39 clues there are tens of thousands of those, so use `min_clues`
    to leave out the ones with fewer clues. The inputs are left out too.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised. `threads` and `memory` are as in `near`.

    Raises `PuzzleError` if a puzzle is malformed or not unique, and `UnfinishedError` if one
    puzzle's results do not fit `memory`.
    """
    return (
        swaps_search(max_size, min_clues, threads, SpillArea.of(memory))
        .placed(in_place)
        .collect(puzzles)
    )


def swaps_search(max_size: int, min_clues: int, threads: int | None, area: SpillArea) -> Search:
    require = partial(require_unique, purpose="a puzzle with swaps", threads=threads)
    return Search(Swaps(max_size, min_clues), threads, area, require=require, without_inputs=True)
