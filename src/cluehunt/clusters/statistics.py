"""What a list holds, in numbers. Puzzles, grids and patterns each go through a set that spills."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cluehunt.arguments import checked
from cluehunt.core.batch import (
    KEY_BYTES,
    Batch,
    Keys,
    Puzzles,
    as_batch,
    as_keys,
    clue_counts,
    pack,
    unpack,
)
from cluehunt.core.properties import PROPERTIES, Request, checked_batch, codes_of, property_names
from cluehunt.core.solving import solve
from cluehunt.core.symmetry import forms_of
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.sets.merging import count
from cluehunt.sets.operations import in_portions
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import Directory, SpillArea

_PATTERN_BYTES = 11  # A bit for each cell.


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

    def columns(self) -> dict[str, list[int]]:
        """A row for each size: its "clues", and how many distinct "puzzles" have so many."""
        return {"clues": list(self.counts), "puzzles": list(self.counts.values())}


@checked
def stats(
    puzzles: Puzzles,
    *,
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> Stats:
    """Count a list's puzzles, patterns and solution grids."""
    return stats_of(in_portions(as_batch(puzzles)), threads, SpillArea.of(memory, tmp))


def stats_of(batches: Iterable[Batch], threads: int | None, area: SpillArea) -> Stats:
    """As `stats`, for a stream of checked batches."""
    forms, grids, patterns = (PuzzleSet(area.share(3)) for _ in range(3))
    total = unique = 0
    for batch in batches:
        total += len(batch)
        forms.add(canonical_keys(batch, threads))
    sizes: Counter[int] = Counter()
    for batch in map(unpack, forms):
        patterns.add(_numbered(forms_of(batch, "pattern", threads), sizes.total()))
        sizes.update(clue_counts(batch).tolist())
        solutions, counts = solve(batch, threads=threads)
        unique += int(np.count_nonzero(counts == 1))
        grids.add(pack(forms_of(solutions[counts == 1], "minlex", threads)))
    sharing = _puzzles_per_pattern(patterns)
    return Stats(
        puzzles=total,
        distinct=sizes.total(),
        counts=dict(sorted(sizes.items())),
        unique=unique,
        grids=count(grids),
        patterns=sharing.total(),
        puzzles_per_pattern=dict(sorted(sharing.items())),
    )


@checked
def count_by(
    puzzles: Puzzles, by: str | Iterable[str], *, threads: int | None = None
) -> dict[str, Any]:
    """How many of the puzzles have each value of some properties, as columns for pandas.

    There is a column for each property of `by`, as in `describe`, and then "count". Each puzzle
    counts as often as it is given; `union` would first make its morphs one.
    """
    names = property_names(by)
    counts = counts_of(in_portions(checked_batch(puzzles, names)), names, threads)
    columns = {
        name: PROPERTIES[name].values.column(np.array([codes[at] for codes in counts]))
        for at, name in enumerate(names)
    }
    return columns | {"count": np.array(list(counts.values()), np.intp)}


def counts_of(
    batches: Iterable[Batch], names: list[str], threads: int | None
) -> dict[tuple[Any, ...], int]:
    """Counts each combination of the properties' codes. They are returned in ascending order."""
    counts: Counter[tuple[Any, ...]] = Counter()
    for batch in batches:
        columns = (codes_of(name, Request(batch, threads)).tolist() for name in names)
        counts.update(zip(*columns, strict=True))
    return dict(sorted(counts.items()))


def _numbered(patterns: Batch, first: int) -> Keys:
    """Keys that hold a pattern and then a serial number, so that a set keeps every repeat."""
    keys = np.zeros((len(patterns), KEY_BYTES), np.uint8)
    keys[:, :_PATTERN_BYTES] = np.packbits(patterns, axis=1)
    keys[:, -8:] = np.arange(first, first + len(patterns), dtype=np.uint64)[:, None].view(np.uint8)
    return as_keys(keys)


def _puzzles_per_pattern(numbered: Iterable[Keys]) -> Counter[int]:
    """How many runs of equal patterns the sorted keys have of each length."""
    lengths: Counter[int] = Counter()
    last, length = np.zeros((1, _PATTERN_BYTES), np.uint8), 0  # The run that is still open.
    for keys in numbered:
        patterns = keys.view(np.uint8).reshape(-1, KEY_BYTES)[:, :_PATTERN_BYTES]
        starts = np.flatnonzero(np.diff(patterns, axis=0, prepend=last).any(axis=1))
        *ended, length = np.diff([-length, *starts.tolist(), len(keys)]).tolist()
        lengths.update(ended)
        last = patterns[-1:]
    lengths[length] += 1
    del lengths[0]
    return lengths
