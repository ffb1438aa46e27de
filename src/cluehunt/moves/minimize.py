"""The minimal puzzles inside a unique one."""

from dataclasses import dataclass
from functools import partial

from cluehunt.compute.move import Outcome, Workshop
from cluehunt.core.batch import Batch, Puzzles, checked_clues
from cluehunt.core.solving import require_unique
from cluehunt.moves.search import Search
from cluehunt.sets.spill import Space
from cluehunt.system.resources import kernel


@dataclass(frozen=True)
class Minimize:
    min_clues: int = 0

    limit = "it holds more minimal puzzles than fit the memory; raise --memory, or use fewer clues"

    def __call__(self, batch: Batch, workshop: Workshop) -> Outcome:
        finds = kernel().minimize(batch, workshop.cancel, self.min_clues, workshop.memory)
        return workshop.canonical_outcome(*finds)


def minimize(
    puzzles: Puzzles, *, min_clues: int = 0, threads: int | None = None, memory: int | None = None
) -> Batch:
    """Every minimal puzzle inside any of the unique `puzzles`, sorted, in subcanon form."""
    return minimize_search(min_clues, threads, Space.of(memory)).collect(puzzles)


def minimize_search(min_clues: int, threads: int | None, space: Space) -> Search:
    require = partial(require_unique, purpose="a puzzle to minimize", threads=threads)
    move = Minimize(checked_clues(min_clues, "--min-clues"))
    return Search(move, threads, space, require=require)
