"""The minimal puzzles inside a unique one."""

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
    """Every subset of a unique puzzle's clues that is minimal and has `min_clues` or more."""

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
    """Every minimal puzzle inside any of the unique `puzzles`, sorted, in subcanon form."""
    return (
        minimize_search(min_clues, threads, SpillArea.of(memory)).placed(in_place).collect(puzzles)
    )


def minimize_search(min_clues: int, threads: int | None, area: SpillArea) -> Search:
    require = partial(require_unique, purpose="a puzzle to minimize", threads=threads)
    return Search(Minimize(min_clues), threads, area, require=require)
