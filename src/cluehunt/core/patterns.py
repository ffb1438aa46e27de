"""Patterns: the cells that hold clues. Their symmetries, and the morphs that show them."""

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, as_batch, as_marked, as_puzzle_array
from cluehunt.core.symmetry import canon_codes
from cluehunt.core.transforms import Codes, apply_codes, inverse_codes
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_slices
from cluehunt.system.variant import kernel

KINDS = "half-turn", "quarter-turn", "mirror", "diagonal", "both-mirrors", "both-diagonals", "full"

_CELLS = np.arange(81, dtype=np.uint8)
_SOME_GRID = (_CELLS // 9 * 3 + _CELLS // 27 + _CELLS) % 9 + 1
_SAME_DIGITS = np.arange(1, 10, dtype=np.uint8)


@checked
def symmetries(puzzles: Puzzles, *, threads: int | None = None) -> dict[str, NDArray[np.bool_]]:
    """For each kind of symmetry, whether some morph of each pattern has it.

    The kinds are "half-turn", "quarter-turn", "mirror", "diagonal", "both-mirrors",
    "both-diagonals" and "full". A pattern is a puzzle, or has `x` for its clues.
    """
    bits = symmetry_bits(as_marked(puzzles), threads)
    return {kind: (bits >> number & 1).astype(np.bool_) for number, kind in enumerate(KINDS)}


@checked
def morph_symmetric(puzzles: Puzzles, symmetry: str, *, threads: int | None = None) -> Batch:
    """For each puzzle, a morph whose pattern shows that symmetry, or all blanks if none does.

    Digits keep their names, and a puzzle that shows the symmetry already is left as it lies.
    """
    batch, kind = as_batch(puzzles), number_of_kind(symmetry)
    search = kernel().symmetric_transforms
    return apply_codes(
        batch, map_slices(lambda part, stop: search(part, stop, kind), batch, threads)
    )


@checked
def morph_onto(puzzles: Puzzles, pattern: Puzzles, *, threads: int | None = None) -> Batch:
    """For each puzzle, a morph that has that pattern, or all blanks if none does.

    Digits keep their names, and a puzzle that has the pattern already is left as it lies.
    """
    batch, target = as_batch(puzzles), one_pattern(pattern)
    morphs = onto(batch, target, threads)
    morphs[((morphs != 0) != (target != 0)).any(axis=1)] = 0
    return as_puzzle_array(morphs)


# The functions below take batches that have been checked.


def symmetry_bits(batch: Batch, threads: int | None) -> NDArray[np.uint8]:
    """A bit for each of `KINDS`."""
    return map_slices(kernel().symmetries, batch, threads)


def number_of_kind(symmetry: str) -> int:
    if symmetry not in KINDS:
        raise InputError(f"there is no symmetry {symmetry!r}; choose from: {', '.join(KINDS)}")
    return KINDS.index(symmetry)


def one_pattern(pattern: Puzzles) -> Batch:
    if len(batch := as_marked(pattern)) != 1:
        raise InputError(f"give one pattern, not {len(batch):,}")
    return batch


def canonical_patterns(batch: Batch, threads: int | None) -> Batch:
    """The form `pattern` of each puzzle or pattern."""
    return apply_codes((batch != 0).view(np.uint8), _to_canonical_pattern(batch, threads))


def onto(batch: Batch, targets: Batch, threads: int | None) -> Batch:
    """Each puzzle on its target, or on the only one. If no morph fits, the result is some other."""
    canonical = apply_codes(batch, _to_canonical_pattern(batch, threads))
    morphs = apply_codes(canonical, inverse_codes(_to_canonical_pattern(targets, threads)))
    return np.where(((batch != 0) == (targets != 0)).all(axis=1)[:, None], batch, morphs)


def _to_canonical_pattern(batch: Batch, threads: int | None) -> Codes:
    """The kernel wants a puzzle, so the clues are read off a grid."""
    codes = canon_codes((batch != 0) * _SOME_GRID, "pattern", threads)
    codes[:, 19:] = _SAME_DIGITS
    return codes
