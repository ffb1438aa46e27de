"""The table of puzzle properties that `describe`, `count_by` and `select` share.

Each property is the same for all the morphs of a puzzle. To add one, give it a row in `PROPERTIES`.
A property's values are computed as arrays of codes, which `property_values` explains.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core import rating
from cluehunt.core.batch import Batch, Puzzles, as_batch, as_marked, clue_counts, marked_strings
from cluehunt.core.patterns import symmetry_bits
from cluehunt.core.property_values import (
    Codes,
    Names,
    Numbers,
    Patterns,
    SortedCounts,
    Symmetries,
    Values,
    pattern_codes,
)
from cluehunt.core.solving import Verdict, check, count_solutions
from cluehunt.core.symmetry import automorphisms
from cluehunt.errors import InputError

# Solutions are counted up to this number, which takes a fraction of a second.
MOST_SOLUTIONS = 1_000_000
_NUMBERS = Numbers()


class Request(NamedTuple):
    """The puzzles for which a property's codes are to be computed.

    The caller treats all codes above `most` alike, so a costly count may stop at `most` + 1.
    """

    batch: Batch
    threads: int | None
    most: int = MOST_SOLUTIONS


class Property(NamedTuple):
    """One property: the function that computes its codes, and how to print and test those codes."""

    codes: Callable[[Request], Codes]
    values: Values = _NUMBERS
    needs_digits: bool = True  # If this is false, a bare pattern may be given for a puzzle.


def _of_pattern(codes: Callable[[Batch], Codes], values: Values = _NUMBERS) -> Property:
    return Property(lambda request: codes(request.batch), values, needs_digits=False)


def _rated(field: str, values: Values) -> Property:
    def codes(request: Request) -> Codes:
        return rating.rating_codes(request.batch, field, rating.USUAL_LIMIT, request.threads)[field]

    return Property(codes, values)


def _in_boxes(batch: Batch) -> NDArray[np.uint8]:
    """Returns the number of clues in each box of each puzzle, with the shape (n, 9).

    Adding slices is several times quicker than calling `sum` along an axis of length three.
    """
    rows = (batch != 0).view(np.uint8).reshape(-1, 3, 3, 9)
    columns = (rows[:, :, 0] + rows[:, :, 1] + rows[:, :, 2]).reshape(-1, 9, 3)
    return np.asarray(columns[:, :, 0] + columns[:, :, 1] + columns[:, :, 2])


def _in_lines(batch: Batch) -> NDArray[np.uint8]:
    """Returns the number of clues in each row and then each column, with the shape (n, 18)."""
    clues = (batch != 0).view(np.uint8).reshape(-1, 9, 9)
    return np.hstack([np.einsum("nrc->nr", clues), np.einsum("nrc->nc", clues)])


def _of_digits(batch: Batch) -> NDArray[np.uint8]:
    """Returns how often each digit is a clue in each puzzle, with the shape (n, 9)."""
    counts = [np.einsum("nc->n", (batch == digit).view(np.uint8)) for digit in range(1, 10)]
    return np.column_stack(counts)


def _empty(counts: NDArray[np.uint8]) -> Codes:
    return np.asarray(np.count_nonzero(counts == 0, axis=1))


def _sorted(counts: NDArray[np.uint8]) -> Codes:
    """Encodes each row of `counts` as one decimal number, with the largest count as first digit."""
    return np.sort(counts, axis=1) @ 10 ** np.arange(counts.shape[1], dtype=np.int64)


def _solutions(request: Request) -> Codes:
    limit = min(request.most + 1, MOST_SOLUTIONS)
    return count_solutions(request.batch, limit=limit, threads=request.threads).astype(np.int64)


_NINE, _EIGHTEEN = SortedCounts(length=9), SortedCounts(length=18)
_VERDICTS, _SOLUTIONS = Names(tuple(map(str, Verdict))), Numbers(limit=MOST_SOLUTIONS)
_DEPTHS, _RATINGS = Numbers(rating.NOT_UNIQUE), Numbers(rating.WORDS, rating.USUAL_LIMIT)

# The cheap properties come first, because `select` applies its tests in this order.
PROPERTIES = {
    "clues": _of_pattern(lambda batch: clue_counts(batch).astype(np.intp)),
    "digits": Property(lambda r: 9 - _empty(_of_digits(r.batch))),
    "empty-boxes": _of_pattern(lambda batch: _empty(_in_boxes(batch))),
    "empty-lines": _of_pattern(lambda batch: _empty(_in_lines(batch))),
    "box-counts": _of_pattern(lambda batch: _sorted(_in_boxes(batch)), _NINE),
    "line-counts": _of_pattern(lambda batch: _sorted(_in_lines(batch)), _EIGHTEEN),
    "digit-counts": Property(lambda r: _sorted(_of_digits(r.batch)), _NINE),
    "symmetry": Property(lambda r: symmetry_bits(r.batch, r.threads), Symmetries(), False),
    "pattern": Property(lambda r: pattern_codes(r.batch, r.threads), Patterns(), False),
    "automorphisms": Property(lambda r: automorphisms(r.batch, threads=r.threads).astype(np.intp)),
    "verdict": Property(lambda r: check(r.batch, threads=r.threads), _VERDICTS),
    "solutions": Property(_solutions, _SOLUTIONS),
    "tridagon": _rated("tridagon", Numbers(rating.WORDS)),
    "depth": _rated("depth", _DEPTHS),
    "rating": _rated("rating", _RATINGS),
}
# The properties that `describe` gives by default.
USUAL_PROPERTIES = (
    "clues,digits,verdict,solutions,empty-boxes,empty-lines,symmetry,automorphisms,depth,"
    "box-counts,line-counts,digit-counts"
)


@checked
def describe(
    puzzles: Puzzles, by: str | Iterable[str] | None = None, *, threads: int | None = None
) -> dict[str, Any]:
    """Returns properties of each puzzle, as a dict of columns that `pandas.DataFrame` takes.

    The column "puzzle" has the puzzles as strings, in the order given. It is followed by a column
    for each property in `by`, which is a list of names or one string with commas. The default is
    all of these but the last three:

    - "clues" and "digits": the number of clues, and of distinct digits among them.
    - "verdict": the name of the puzzle's `Verdict`, such as "minimal".
    - "solutions": the number of solutions, counted up to a million.
    - "empty-boxes" and "empty-lines": how many boxes, and how many rows and columns, have no clue.
    - "symmetry": the kinds that `symmetries` finds, joined by commas, or "none".
    - "automorphisms" and "depth": what the functions of those names return.
    - "box-counts", "line-counts" and "digit-counts": the number of clues in each box, in each of
      the 18 rows and columns, or of each digit. The largest comes first, as in "665554440".
    - "pattern": the canonical pattern, with `x` for a clue.
    - "tridagon" and "rating": what `rate` returns for them.

    A number that does not exist, such as the depth of a puzzle with several solutions, is NaN.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    If no property looks at the digits, a puzzle may be a bare pattern, with `x` for each clue.
    Raises `InputError` if a property is unknown, or if a puzzle is malformed or has clues that
    clash.
    """
    names = property_names(by or USUAL_PROPERTIES)
    request = Request(checked_batch(puzzles, names), threads)
    columns = {name: PROPERTIES[name].values.column(codes_of(name, request)) for name in names}
    return {"puzzle": marked_strings(request.batch)} | columns


def property_names(by: str | Iterable[str]) -> list[str]:
    """Returns the distinct property names in `by`. Raises `InputError` for an unknown name."""
    names = by.split(",") if isinstance(by, str) else by
    return list(dict.fromkeys(map(property_name, names)))


def property_name(text: str) -> str:
    if (name := text.strip().replace("_", "-")) not in PROPERTIES:
        raise InputError(f"there is no property {text!r}; choose from: {', '.join(PROPERTIES)}")
    return name


def need_digits(names: Iterable[str]) -> bool:
    return any(PROPERTIES[name].needs_digits for name in names)


def checked_batch(puzzles: Puzzles, names: Iterable[str]) -> Batch:
    """Converts `puzzles` to a batch. It accepts patterns if no property in `names` needs digits."""
    return as_batch(puzzles) if need_digits(names) else as_marked(puzzles)


def codes_of(name: str, request: Request) -> Codes:
    return PROPERTIES[name].codes(request)
