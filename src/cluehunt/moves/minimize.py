"""Lists the minimal puzzles that can be made by deleting clues from a unique puzzle."""

from dataclasses import dataclass
from functools import partial

from cluehunt.arguments import checked
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles
from cluehunt.core.solving import require_unique
from cluehunt.moves.search import Search
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel


@dataclass(frozen=True)
class Minimize:
    """The move that lists a unique puzzle's minimal subsets with at least `min_clues` clues."""

    min_clues: int = 0

    limit = "it holds more minimal puzzles than fit the memory; raise `memory`, or use fewer clues"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        finds = kernel().minimize(batch, context.cancel, self.min_clues, context.memory)
        return context.canonical_outcome(*finds)


@checked
def minimize(
    puzzles: Puzzles,
    *,
    min_clues: int = 0,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """Returns every minimal puzzle that can be made by deleting clues from one of `puzzles`.

    `puzzles` is one puzzle or many, as `as_batch` takes them. A puzzle that is already minimal
    gives itself. Results with fewer than `min_clues` clues are left out.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised. `threads` and `memory` are as in `near`.

    Raises `PuzzleError` if a puzzle is malformed or not unique, and `UnfinishedError` if one
    puzzle's results do not fit `memory`.
    """
    return (
        minimize_search(min_clues, threads, SpillArea.of(memory)).placed(in_place).collect(puzzles)
    )


def minimize_search(min_clues: int, threads: int | None, area: SpillArea) -> Search:
    require = partial(require_unique, purpose="a puzzle to minimize", threads=threads)
    return Search(Minimize(min_clues), threads, area, require=require)
