"""What a list holds, in numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Puzzles, as_batch, clue_counts, first_of_each, pack
from cluehunt.core.solving import solve
from cluehunt.core.symmetry import canon


@dataclass(frozen=True)
class Stats:
    """What `stats` counts. `puzzles` is the length of the list; the rest count morphs as one."""

    puzzles: int
    distinct: int
    counts: dict[int, int]  # By number of clues.
    unique: int
    grids: int  # The solutions of the unique ones.
    patterns: int
    puzzles_per_pattern: dict[int, int]  # For each number of puzzles, the patterns that have it.


def stats(puzzles: Puzzles, *, threads: int | None = None) -> Stats:
    """Count a list's puzzles, patterns and solution grids."""
    forms = canon(as_batch(puzzles), threads=threads)
    distinct = forms[first_of_each(forms)]
    grids, solutions = solve(distinct, threads=threads)
    grids = canon(grids[solutions == 1], "minlex", threads=threads)
    _, sharing = np.unique(pack(canon(distinct, "pattern", threads=threads)), return_counts=True)
    return Stats(
        puzzles=len(forms),
        distinct=len(distinct),
        counts=_tally(clue_counts(distinct)),
        unique=len(grids),
        grids=len(first_of_each(grids)),
        patterns=len(sharing),
        puzzles_per_pattern=_tally(sharing),
    )


def _tally(numbers: NDArray[np.integer]) -> dict[int, int]:
    values, counts = np.unique(numbers, return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))
