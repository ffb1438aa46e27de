"""Twins: the same pattern, with the clue cells of the solution filled in another way."""

from dataclasses import dataclass

from cluehunt.batch import Batch, Puzzles, as_batch
from cluehunt.executors import Outcome, Workshop
from cluehunt.machine import kernel
from cluehunt.moves.search import Search
from cluehunt.solving import require_unique
from cluehunt.symmetry import canon

# Minimal puzzles have up to a few thousand twins, but a full grid has 6.7e21.
MOST_TWINS = 1_000_000


@dataclass(frozen=True)
class Twins:
    limit = f"it has over {MOST_TWINS:,} twins, the most that are tried; use one with fewer clues"

    def __call__(self, batch: Batch, workshop: Workshop) -> Outcome:
        return workshop.outcome(*kernel().twins(batch, workshop.cancel, MOST_TWINS))


def twins(puzzles: Puzzles, *, threads: int | None = None, memory: int | None = None) -> Batch:
    """The minimal twins of unique puzzles, less those puzzles, sorted, in subcanon form."""
    return twins_search(puzzles, threads, memory).collect()


def twins_search(puzzles: Puzzles, threads: int | None, memory: int | None) -> Search:
    batch = as_batch(puzzles)
    require_unique(batch, "a puzzle with twins", threads)
    return Search(Twins(), batch, threads, memory, leave_out=canon(batch, threads=threads))
