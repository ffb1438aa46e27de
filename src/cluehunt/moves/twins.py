"""Twins: the same pattern, with the clue cells of the solution filled in another way."""

from dataclasses import dataclass

from cluehunt.compute.move import Outcome, Workshop
from cluehunt.core.batch import Batch, Puzzles
from cluehunt.moves.search import Search, search_for_others
from cluehunt.sets.spill import Space
from cluehunt.system.resources import kernel

# Minimal puzzles have up to a few thousand twins, but a full grid has 6.7e21.
MOST_TWINS = 1_000_000


@dataclass(frozen=True)
class Twins:
    redundant_too: bool = False

    limit = f"it has over {MOST_TWINS:,} twins, the most that are tried; use one with fewer clues"

    def __call__(self, batch: Batch, workshop: Workshop) -> Outcome:
        finds = kernel().twins(batch, workshop.cancel, self.redundant_too, MOST_TWINS)
        return workshop.canonical_outcome(*finds)


def twins(
    puzzles: Puzzles,
    *,
    redundant_too: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """The minimal twins of unique puzzles, less those puzzles, sorted, in subcanon form."""
    return twins_search(redundant_too, threads, Space.of(memory)).collect(puzzles)


def twins_search(redundant_too: bool, threads: int | None, space: Space) -> Search:
    return search_for_others(Twins(redundant_too), "a puzzle with twins", threads, space)
