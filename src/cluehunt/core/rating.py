"""Rates how hard puzzles are, by trial-and-error depth, length of braid and tridagons.

docs/reference/vocabulary.md has the definitions.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, as_batch
from cluehunt.core.solving import NO_SOLUTION, SEVERAL_SOLUTIONS
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_slices
from cluehunt.system.variant import kernel

Values: TypeAlias = NDArray[np.int8]
Column: TypeAlias = NDArray[np.int8 | np.float64]

# The code for a value that does not exist, such as the `b` of a puzzle of depth 2.
NO_VALUE = -3
# How the negative codes are printed.
NOT_UNIQUE = {NO_SOLUTION: "none", SEVERAL_SOLUTIONS: "multiple"}
WORDS = NOT_UNIQUE | {NO_VALUE: "-"}
USUAL_LIMIT = 16
USUAL_FIELDS = "depth", "rating", "tridagon"
# Maps each rating to the depth at which it applies. It is 0 for a puzzle of a lesser depth, and
# does not exist for a deeper puzzle.
DEPTHS = {"b": 1, "bxb": 2, "bxbb": 3}
FIELDS = "depth", *DEPTHS, "rating", "tridagon"

# A bound that no depth or braid length reaches, as a puzzle has only 81 cells to place.
_UNBOUNDED = 127


@checked
def depth(puzzles: Puzzles, *, threads: int | None = None) -> Column:
    """Returns an array with each puzzle's trial-and-error depth, or NaN if it is not unique.

    The depth is 0 if singles solve the puzzle, and the hardest known puzzles have 3. `rate` gives
    the definition. The array holds floats if it has a NaN, and integers otherwise.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Raises `InputError` if a puzzle is malformed or has clues that clash.
    """
    return with_nan(depth_codes(as_batch(puzzles), threads))


@checked
def rate(
    puzzles: Puzzles,
    *,
    by: str | Iterable[str] = USUAL_FIELDS,
    limit: int = USUAL_LIMIT,
    threads: int | None = None,
) -> dict[str, Column]:
    """Rates puzzles by Denis Berthier's classification, and returns a dict of columns.

    There is an array for each field in `by`, with one value for each puzzle. `by` is a list of
    these names, or one string with commas:

    - "depth" is the trial-and-error depth. It is 0 if singles solve the puzzle. It is n if solving
      also takes deleting, again and again, each candidate whose assumption leads to a contradiction
      at depth n - 1.
    - "b" is the least length of braid that solves the puzzle. A braid of length n is a candidate
      and n - 1 singles that follow from it, which together lead to a contradiction. The value is 0
      at depth 0, and does not exist above depth 1.
    - "bxb" is the least length when braids are used only inside trials. It is 0 below depth 2, and
      does not exist above depth 2.
    - "bxbb" is the same with trials nested two deep. It is 0 below depth 3.
    - "rating" is whichever of "b", "bxb" and "bxbb" belongs to the puzzle's depth.
    - "tridagon" is the fewest guardians of any tridagon that is left after singles. A tridagon is
      twelve cells in four boxes that three digits alone cannot fill, and its guardians are the
      other candidates of those cells. The value does not exist if there is no tridagon.

    The time grows steeply with the length of braid, so a length of `limit` or more is given as
    `limit`. A value is NaN if it does not exist, or if the puzzle is not unique. As in pandas, a
    column that has a NaN holds floats, and any other holds integers.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Raises `InputError` if a field is unknown, or if a puzzle is malformed or has clues that clash.
    """
    codes = rating_codes(as_batch(puzzles), by, limit, threads)
    return {field: with_nan(values) for field, values in codes.items()}


def depth_codes(batch: Batch, threads: int | None) -> Values:
    """Returns each puzzle's depth, or `NO_SOLUTION` or `SEVERAL_SOLUTIONS` if it is not unique."""
    return _depths(batch, _UNBOUNDED, threads)


def rating_codes(
    batch: Batch, by: str | Iterable[str], limit: int, threads: int | None
) -> dict[str, Values]:
    """Returns the columns of `rate`, with a negative code in place of each NaN.

    The codes are `NO_SOLUTION`, `SEVERAL_SOLUTIONS` and `NO_VALUE`.
    """
    fields = fields_in(by, FIELDS)
    if fields == ["tridagon"]:
        counts = map_slices(kernel().count_by_guardians, batch, threads)
        depths = np.array([NO_SOLUTION, 0, SEVERAL_SOLUTIONS], np.int8)[counts]
    else:
        depths = _depths(batch, max(map(_depth_to_reach, fields)), threads)
    rated = DEPTHS.values() if "rating" in fields else [DEPTHS[f] for f in fields if f in DEPTHS]
    ratings = np.where(depths == 0, np.int8(0), np.int8(NO_VALUE))
    is_rated = np.isin(depths, list(rated))
    ratings[is_rated] = _lengths(batch[is_rated], limit, threads)

    def column(field: str) -> Values:
        if field == "tridagon":
            guardians = map_slices(kernel().guardians, batch, threads)
            return np.where(guardians < 0, np.int8(NO_VALUE), guardians)
        if own := DEPTHS.get(field):
            return np.select([depths < own, depths == own], [0, ratings], NO_VALUE).astype(np.int8)
        return depths if field == "depth" else ratings

    return {field: np.where(depths < 0, depths, column(field)) for field in fields}


def with_nan(codes: NDArray[Any]) -> Column:
    """Replaces negative codes with NaN, so that they cannot be mistaken for values in a mean."""
    is_missing = codes < 0
    return np.where(is_missing, np.nan, codes) if is_missing.any() else codes


def fields_in(by: str | Iterable[str], choices: Sequence[str]) -> list[str]:
    """Returns the distinct fields that the argument `by` names, which must be among `choices`."""
    fields = list(dict.fromkeys(map(str.strip, by.split(",") if isinstance(by, str) else by)))
    for field in fields:
        if field not in choices:
            cure = f"choose from: {', '.join(choices)}"
            raise InputError(f"`by`: there is no field {field!r}; {cure}")
    return fields


def _depth_to_reach(field: str) -> int:
    """Returns how far depths must be computed for `field`. A greater depth would not change it."""
    return DEPTHS[field] + 1 if field in DEPTHS else 1 if field == "tridagon" else _UNBOUNDED


def _depths(batch: Batch, most: int, threads: int | None) -> Values:
    rows = map_slices(lambda part, stop: kernel().rate(part, stop, most, 0), batch, threads, 4)
    return rows[:, 0].copy()


def _lengths(batch: Batch, limit: int, threads: int | None) -> Values:
    bounds = _UNBOUNDED, min(limit, _UNBOUNDED)
    rows = map_slices(lambda part, stop: kernel().rate(part, stop, *bounds), batch, threads, 1)
    return rows[:, 1]
