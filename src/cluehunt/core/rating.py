"""How hard a puzzle is: its depth, the length of braid that it needs there, and its tridagons.

docs/hardness.md has the definitions.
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

NO_VALUE = -3
# How the negative codes are printed.
NOT_UNIQUE = {NO_SOLUTION: "none", SEVERAL_SOLUTIONS: "multiple"}
WORDS = NOT_UNIQUE | {NO_VALUE: "-"}
USUAL_LIMIT = 16
USUAL_FIELDS = "depth", "rating", "tridagon"
# Each length of braid, and the depth at which it is a puzzle's rating. At a lesser depth it is 0.
DEPTHS = {"b": 1, "bxb": 2, "bxbb": 3}
FIELDS = "depth", *DEPTHS, "rating", "tridagon"

_UNBOUNDED = 127  # No depth or length comes near it: a puzzle has only 81 cells to place.


@checked
def depth(puzzles: Puzzles, *, threads: int | None = None) -> Column:
    """Each puzzle's trial-and-error depth, or NaN if it is not unique. See `rate`."""
    return with_nan(depth_codes(as_batch(puzzles), threads))


@checked
def rate(
    puzzles: Puzzles,
    *,
    by: str | Iterable[str] = USUAL_FIELDS,
    limit: int = USUAL_LIMIT,
    threads: int | None = None,
) -> dict[str, Column]:
    """A column for each field of `by`: "depth", "b", "bxb", "bxbb", "rating" or "tridagon".

    "rating" is `b`, `bxb` or `bxbb`, whichever belongs to the puzzle's depth. None of those is
    counted beyond `limit`. A value is NaN if it does not exist, or if the puzzle is not unique. As
    in pandas, a column that has a NaN holds floats, and any other holds integers.
    """
    codes = rating_codes(as_batch(puzzles), by, limit, threads)
    return {field: with_nan(values) for field, values in codes.items()}


def depth_codes(batch: Batch, threads: int | None) -> Values:
    """As `depth`, with `NO_SOLUTION` or `SEVERAL_SOLUTIONS` in place of NaN."""
    return _depths(batch, _UNBOUNDED, threads)


def rating_codes(
    batch: Batch, by: str | Iterable[str], limit: int, threads: int | None
) -> dict[str, Values]:
    """As `rate`, with `NO_SOLUTION`, `SEVERAL_SOLUTIONS` or `NO_VALUE` in place of NaN."""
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
    """A negative code would pass for a value, and enter a mean."""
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
    """The depth beyond which the field is the same for all puzzles."""
    return DEPTHS[field] + 1 if field in DEPTHS else 1 if field == "tridagon" else _UNBOUNDED


def _depths(batch: Batch, most: int, threads: int | None) -> Values:
    rows = map_slices(lambda part, stop: kernel().rate(part, stop, most, 0), batch, threads, 4)
    return rows[:, 0].copy()


def _lengths(batch: Batch, limit: int, threads: int | None) -> Values:
    bounds = _UNBOUNDED, min(limit, _UNBOUNDED)
    rows = map_slices(lambda part, stop: kernel().rate(part, stop, *bounds), batch, threads, 1)
    return rows[:, 1]
