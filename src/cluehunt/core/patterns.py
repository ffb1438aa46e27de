"""Finds the symmetries of patterns, and morphs puzzles to show a symmetry or to fit a pattern.

A puzzle's pattern is the set of cells that hold its clues.
"""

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
# Hunts and `generate` also take "sticks", in which the outer bands swap, and so do the outer
# columns of each stack. That is not a symmetry of the square, so `symmetries` leaves it out.
ALL_KINDS = *KINDS, "sticks"

_SAME_DIGITS = np.arange(1, 10, dtype=np.uint8)


@checked
def symmetries(puzzles: Puzzles, *, threads: int | None = None) -> dict[str, NDArray[np.bool_]]:
    """Returns, for each kind of symmetry, which of the puzzles' patterns have it in some morph.

    The result maps each kind to a Boolean array with one entry for each puzzle. The kinds are
    "half-turn" and "quarter-turn" (rotations), "mirror" (left and right swap), "diagonal"
    (reflection in the diagonal through r1c1), "both-mirrors", "both-diagonals", and "full" (all of
    these). Only the cells of the clues matter, and not their digits.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    A puzzle may also be a bare pattern, with `x` for each clue. Raises `InputError` if a puzzle is
    malformed or has clues that clash.
    """
    bits = symmetry_bits(as_marked(puzzles), threads)
    return {kind: (bits >> number & 1).astype(np.bool_) for number, kind in enumerate(KINDS)}


@checked
def morph_symmetric(puzzles: Puzzles, symmetry: str, *, threads: int | None = None) -> Batch:
    """Returns a batch with a morph of each puzzle whose pattern has the `symmetry` as it stands.

    `symmetry` is one of the kinds that `symmetries` lists, such as "half-turn". A row of the result
    is all blanks if the puzzle has no such morph. The digits are not relabelled, and a puzzle that
    already shows the symmetry is returned unchanged.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Raises `InputError` if the symmetry is unknown, or if a puzzle is malformed or has clues that
    clash.
    """
    return symmetric_morphs(as_batch(puzzles), number_of_kind(symmetry), threads)


@checked
def morph_onto(puzzles: Puzzles, pattern: Puzzles, *, threads: int | None = None) -> Batch:
    """Returns a batch with a morph of each puzzle whose clues are in the cells of `pattern`.

    `pattern` is one puzzle, or 81 characters with `x` for each clue. A row of the result is all
    blanks if the puzzle has no such morph. The digits are not relabelled, and a puzzle that already
    has the pattern is returned unchanged.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Raises `InputError` if `pattern` is not exactly one pattern, or if a puzzle is malformed or has
    clues that clash.
    """
    batch, target = as_batch(puzzles), one_pattern(pattern)
    morphs = onto(batch, target, threads)
    morphs[((morphs != 0) != (target != 0)).any(axis=1)] = 0
    return as_puzzle_array(morphs)


# The functions below take batches that have been checked.


def symmetry_bits(batch: Batch, threads: int | None) -> NDArray[np.uint8]:
    """Returns a bit mask for each pattern, with bit i set if a morph has the symmetry KINDS[i]."""
    return map_slices(kernel().symmetries, batch, threads)


def symmetric_codes(batch: Batch, kind: int, threads: int | None) -> Codes:
    """Returns, for each pattern, the code of a transform that makes `ALL_KINDS[kind]` visible.

    The code is a row of zeros if no morph of the pattern has that symmetry.
    """
    search = kernel().symmetric_transforms
    return map_slices(lambda part, stop: search(part, stop, kind), batch, threads)


def symmetric_morphs(batch: Batch, kind: int, threads: int | None) -> Batch:
    """Does the work of `morph_symmetric`, for the symmetry `ALL_KINDS[kind]`."""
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
    """Returns the canonical pattern of each puzzle or pattern, with 1 for a clue."""
    return apply_codes((batch != 0).view(np.uint8), _to_canonical_pattern(batch, threads))


def have_pattern(batch: Batch, pattern: Batch, threads: int | None) -> NDArray[np.bool_]:
    """Returns, for each puzzle, whether some morph of it has `pattern`, which is a batch of one."""
    passes: NDArray[np.bool_] = clue_counts(batch) == clue_counts(pattern)
    form = canonical_patterns(pattern, threads)
    passes[passes] = np.all(canonical_patterns(batch[passes], threads) == form, axis=1)
    return passes


def onto(batch: Batch, targets: Batch, threads: int | None) -> Batch:
    """Morphs each puzzle onto the pattern in the same row of `targets`, without relabelling it.

    If `targets` has one row, that pattern serves for all puzzles. A puzzle that cannot fit its
    target comes back as some other morph, so a caller that is not sure must check the result.
    """
    canonical = apply_codes(batch, _to_canonical_pattern(batch, threads))
    morphs = apply_codes(canonical, inverse_codes(_to_canonical_pattern(targets, threads)))
    return np.where(((batch != 0) == (targets != 0)).all(axis=1)[:, None], batch, morphs)


def _to_canonical_pattern(batch: Batch, threads: int | None) -> Codes:
    """Returns the codes of transforms that make each pattern canonical and leave the digits alone.

    The kernel needs clues that do not clash, so each pattern is first filled from a fixed grid.
    """
    codes = canon_codes((batch != 0) * SOME_GRID, "pattern", threads)
    codes[:, 19:] = _SAME_DIGITS
    return codes
