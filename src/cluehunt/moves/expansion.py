"""The moves that work on a puzzle's expansion: the puzzle with all that singles can place.

Puzzles with the same expansion give the same results. Deleting clues from a puzzle never makes it
easier, as long as it stays unique. So every minimal puzzle inside a hard expansion is hard too, and
some are harder.
"""

from dataclasses import dataclass, replace

import numpy as np

from cluehunt._kernel import BYTES_PER_RESULT
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, Indices, clue_counts, first_of_each, join
from cluehunt.core.hardness import NOTABLE, expansions, hardness_up_to, reaches
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.system.variant import kernel

# An expansion with up to `_ALWAYS_SEARCHED` clues is always searched. A larger one may be cheap
# too, but an easy puzzle expands to most of its grid, which holds billions of minimal puzzles. So
# the larger expansions of one source puzzle may give only `_BUDGET` results between them, and the
# rest of them are skipped once that budget is spent.
_ALWAYS_SEARCHED = 40
_BUDGET = 100_000


@dataclass(frozen=True)
class Expand(HuntMove):
    """The move that lists every minimal puzzle inside a puzzle's expansion."""

    limit = "its expansion holds more minimal puzzles than fit the memory; raise `memory`"
    works_on_expansions = True

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        return _minimized(expansions(batch, context.cancel), np.arange(len(batch)), context)

    def likely_seconds(self, clues: int) -> float:
        return 0.004

    @property
    def gain(self) -> int | None:
        return None


@dataclass(frozen=True)
class AddClue(Expand):
    """The move that adds one clue of the solution to the expansion, and then does as `Expand` does.

    It tries every blank cell. A larger puzzle is searched only if it is still as hard as the
    source, or if its hardness is at least `NOTABLE`.
    """

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        cancel = context.cancel
        expanded = expansions(batch, cancel)
        sources, cells = np.nonzero(expanded == 0)
        larger = expanded[sources]
        larger[np.arange(len(larger)), cells] = kernel().solve(batch, cancel)[sources, cells]
        larger = expansions(larger, cancel)
        chosen = first_of_each(larger)
        larger, sources = larger[chosen], sources[chosen]
        needed = hardness_up_to(batch, NOTABLE, cancel)[sources]
        is_hard = np.zeros(len(larger), np.bool_)
        for least in np.unique(needed).tolist():
            is_hard[needed == least] = reaches(larger[needed == least], least, cancel)
        return _minimized(larger[is_hard], sources[is_hard], context)

    def likely_seconds(self, clues: int) -> float:
        return 0.03


def _minimized(puzzles: Batch, sources: Indices, context: MoveContext) -> Outcome:
    """Returns the minimal puzzles inside the expansions `puzzles`.

    `sources` has, for each expansion, the index of the input puzzle that it came from.
    """
    is_small = clue_counts(puzzles) <= _ALWAYS_SEARCHED
    finds, at, too_large = kernel().minimize(puzzles[is_small], context.cancel, 0, context.memory)
    parts, origins, passed_over = [finds], [sources[is_small][at]], []
    for source in np.unique(sources[~is_small]).tolist():
        found, is_whole = _within_budget(puzzles[~is_small & (sources == source)], context)
        parts.append(found)
        origins.append(np.full(len(found), source))
        if not is_whole:
            passed_over.append(source)
    unfinished, origin = np.unique(sources[is_small][too_large]), np.concatenate(origins)
    is_kept = ~np.isin(origin, unfinished)
    outcome = context.canonical_outcome(join(parts)[is_kept], origin[is_kept], unfinished)
    return replace(outcome, passed_over=np.setdiff1d(passed_over, unfinished).astype(np.intp))


def _within_budget(puzzles: Batch, context: MoveContext) -> tuple[Batch, bool]:
    """Lists the minimal puzzles inside `puzzles`, smallest puzzle first, until `_BUDGET` runs out.

    Returns the results, and whether all of `puzzles` were searched.
    """
    parts, room = list[Batch](), _BUDGET
    for at in np.argsort(clue_counts(puzzles), kind="stable"):
        limit = room * BYTES_PER_RESULT
        finds, _, too_large = kernel().minimize(puzzles[[at]], context.cancel, 0, limit)
        if len(too_large):
            return join(parts), False
        parts.append(finds)
        room -= len(finds)
    return join(parts), True
