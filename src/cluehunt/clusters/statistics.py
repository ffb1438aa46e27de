"""Counts the puzzles, solution grids and patterns of a list, and the values of their properties.

The distinct puzzles, grids and patterns are each held in a set that can spill to disk.
"""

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
    """What `stats` returns. Every field but `puzzles` counts all the morphs of a puzzle as one.

    - `puzzles` is the length of the list, and `distinct` is the number of distinct puzzles.
    - `counts` maps each number of clues to the number of distinct puzzles with that many.
    - `unique` is the number of distinct puzzles with exactly one solution, and `grids` is the
      number of distinct solutions that those have.
    - `patterns` is the number of distinct patterns.
    - `puzzles_per_pattern` maps each n to the number of patterns that exactly n puzzles have.
    """

    puzzles: int
    distinct: int
    counts: dict[int, int]  # The distinct puzzles, by their number of clues.
    unique: int
    grids: int  # The distinct solutions of the unique puzzles.
    patterns: int
    puzzles_per_pattern: dict[int, int]  # For each n, how many patterns have n puzzles.

    def columns(self) -> dict[str, list[int]]:
        """Returns `counts` as the columns "clues" and "puzzles", for `pandas.DataFrame`."""
        return {"clues": list(self.counts), "puzzles": list(self.counts.values())}


@checked
def stats(
    puzzles: Puzzles,
    *,
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> Stats:
    """Counts the distinct puzzles, patterns and solution grids of a list, and returns a `Stats`.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    `memory` is in bytes, or text such as "500M", and defaults to half of what the process may use.
    Sets that outgrow it spill to files in the directory `tmp`, which defaults to the system's
    temporary directory.

    Raises `InputError` if `tmp` is not a writable directory, or if a puzzle is malformed or has
    clues that clash.
    """
    return stats_of(in_portions(as_batch(puzzles)), threads, SpillArea.of(memory, tmp))


def stats_of(batches: Iterable[Batch], threads: int | None, area: SpillArea) -> Stats:
    """Does the work of `stats`, for a stream of checked batches."""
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
    """Counts how many puzzles have each value, or combination of values, of some properties.

    `by` names properties that `describe` lists, as a list or as one string with commas. Returns a
    dict of columns for `pandas.DataFrame`: one for each property, and then "count". There is a row
    for each combination that occurs. A puzzle counts as often as it is given, so pass the list
    through `union` first to count its morphs as one.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    If no property looks at the digits, a puzzle may be a bare pattern, with `x` for each clue.
    Raises `InputError` if a property is unknown, or if a puzzle is malformed or has clues that
    clash.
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
    """Counts the puzzles with each combination of the properties' codes, in order of the codes."""
    counts: Counter[tuple[Any, ...]] = Counter()
    for batch in batches:
        columns = (codes_of(name, Request(batch, threads)).tolist() for name in names)
        counts.update(zip(*columns, strict=True))
    return dict(sorted(counts.items()))


def _numbered(patterns: Batch, first: int) -> Keys:
    """Returns keys that each hold a pattern and a serial number, counted from `first`.

    The serial numbers make equal patterns distinct, so that a set keeps every repeat.
    """
    keys = np.zeros((len(patterns), KEY_BYTES), np.uint8)
    keys[:, :_PATTERN_BYTES] = np.packbits(patterns, axis=1)
    keys[:, -8:] = np.arange(first, first + len(patterns), dtype=np.uint64)[:, None].view(np.uint8)
    return as_keys(keys)


def _puzzles_per_pattern(numbered: Iterable[Keys]) -> Counter[int]:
    """Counts the runs of equal patterns in the sorted keys `numbered`, by the length of the run."""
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
