"""Picks one puzzle for each expansion, for the set operations that compare by expansions.

The first puzzle in the list's own order stands for its expansion. The list is taken in portions
that fit the memory, and each portion costs one pass over the keys of the other lists.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from cluehunt.core.batch import Batch, Keys, join, pack
from cluehunt.core.hardness import canonical_expansions
from cluehunt.core.symmetry import forms_of
from cluehunt.sets.merging import SortedKeys, SortedSpill, are_among, in_groups
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.system.parallel import map_slices

_BYTES_PER_PUZZLE = 1000  # With its expansion, its keys and their copies.


def expansion_keys(batch: Batch, threads: int | None) -> Keys:
    return pack(map_slices(canonical_expansions, batch, threads))


def representatives(
    batches: Iterable[Batch],
    listed: SortedKeys,
    area: SpillArea,
    threads: int | None,
    *,
    if_listed: bool,
) -> Iterator[Keys]:
    """Yields the sorted keys of the puzzles whose expansions are `listed`, or else of the rest."""
    listed = SortedSpill(listed, area)
    seen, chosen = PuzzleSet(area.share(4)), PuzzleSet(area.share(4))
    for batch in map(join, in_groups(batches, len, area.memory // 2 // _BYTES_PER_PUZZLE)):
        keys, first = np.unique(expansion_keys(batch, threads), return_index=True)
        is_wanted = (are_among(keys, listed, area) == if_listed) & ~are_among(keys, seen, area)
        seen.add(keys[is_wanted])
        chosen.add(pack(forms_of(batch[first[is_wanted]], "subcanon", threads)))
    yield from chosen
