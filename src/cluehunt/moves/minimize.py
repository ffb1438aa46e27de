"""The minimal puzzles inside a unique one."""

from dataclasses import dataclass

from cluehunt.batch import Batch, Puzzles, as_batch, checked_clues
from cluehunt.executors import Outcome, Workshop
from cluehunt.machine import kernel
from cluehunt.moves.search import Search
from cluehunt.solving import require_unique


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
    return minimize_search(puzzles, min_clues, threads, memory).collect()


def minimize_search(
    puzzles: Puzzles, min_clues: int, threads: int | None, memory: int | None
) -> Search:
    batch = as_batch(puzzles)
    require_unique(batch, "a puzzle to minimize", threads)
    return Search(Minimize(checked_clues(min_clues, "--min-clues")), batch, threads, memory)
