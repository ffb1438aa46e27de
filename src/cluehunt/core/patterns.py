"""Patterns: the cells that hold clues. Their symmetries, and the morphs that show them."""

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, as_batch, as_marked, as_puzzle_array, clue_counts
from cluehunt.core.symmetry import SOME_GRID, canon_codes
from cluehunt.core.transforms import Codes, apply_codes, inverse_codes
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_slices
from cluehunt.system.variant import kernel

KINDS = "half-turn", "quarter-turn", "mirror", "diagonal", "both-mirrors", "both-diagonals", "full"
# Hunts also take sticks, where the outer bands swap, and so do the outer columns of each stack. It
# is no symmetry of the square, so `symmetries` leaves it out.
ALL_KINDS = *KINDS, "sticks"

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
    return symmetric_morphs(as_batch(puzzles), number_of_kind(symmetry), threads)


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


def symmetric_codes(batch: Batch, kind: int, threads: int | None) -> Codes:
    """For each pattern, the way to a morph with the symmetry of that number, or a row of zeros."""
    search = kernel().symmetric_transforms
    return map_slices(lambda part, stop: search(part, stop, kind), batch, threads)


def symmetric_morphs(batch: Batch, kind: int, threads: int | None) -> Batch:
    """As `morph_symmetric`."""
    return apply_codes(batch, symmetric_codes(batch, kind, threads))


def number_of_kind(symmetry: str, kinds: tuple[str, ...] = KINDS) -> int:
    if symmetry not in kinds:
        raise InputError(f"there is no symmetry {symmetry!r}; choose from: {', '.join(kinds)}")
    return kinds.index(symmetry)


def one_pattern(pattern: Puzzles) -> Batch:
    if len(batch := as_marked(pattern)) != 1:
        raise InputError(f"give one pattern, not {len(batch):,}")
    return batch


def canonical_patterns(batch: Batch, threads: int | None) -> Batch:
    """The form `pattern` of each puzzle or pattern."""
    return apply_codes((batch != 0).view(np.uint8), _to_canonical_pattern(batch, threads))


def have_pattern(batch: Batch, pattern: Batch, threads: int | None) -> NDArray[np.bool_]:
    """For each puzzle, whether some morph of it has that one pattern."""
    passes: NDArray[np.bool_] = clue_counts(batch) == clue_counts(pattern)
    form = canonical_patterns(pattern, threads)
    passes[passes] = np.all(canonical_patterns(batch[passes], threads) == form, axis=1)
    return passes


def onto(batch: Batch, targets: Batch, threads: int | None) -> Batch:
    """Each puzzle on its target, or on the only one. If no morph fits, the result is some other."""
    canonical = apply_codes(batch, _to_canonical_pattern(batch, threads))
    morphs = apply_codes(canonical, inverse_codes(_to_canonical_pattern(targets, threads)))
    return np.where(((batch != 0) == (targets != 0)).all(axis=1)[:, None], batch, morphs)


def _to_canonical_pattern(batch: Batch, threads: int | None) -> Codes:
    """The kernel wants a puzzle, so the clues are read off a grid."""
    codes = canon_codes((batch != 0) * SOME_GRID, "pattern", threads)
    codes[:, 19:] = _SAME_DIGITS
    return codes
