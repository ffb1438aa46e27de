"""Picks puzzles out of a list by their properties."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, clue_counts, marked_strings
from cluehunt.core.patterns import one_pattern
from cluehunt.core.properties import PROPERTIES, Request, checked_batch, codes_of, property_name
from cluehunt.core.property_values import Test
from cluehunt.errors import InputError

# Conditions such as "digits=8" or "clues=37:39", or a mapping from properties to such values.
Where: TypeAlias = str | Iterable[str] | Mapping[str, Any]


class Condition(NamedTuple):
    """A test of the property `name`."""

    name: str
    test: Test


@checked
def select(
    puzzles: Puzzles,
    *,
    clues: int | Iterable[int] | None = None,
    pattern: Puzzles | None = None,
    symmetry: str | None = None,
    digits: int | None = None,
    depth: int | None = None,
    minimal: bool = False,
    automorphic: bool = False,
    where: Where = (),
    threads: int | None = None,
) -> NDArray[np.bool_]:
    """Returns a Boolean array that says whether each puzzle passes every test that is given.

    - `clues` is the number of clues, or a list of the numbers that are allowed.
    - `pattern` is a pattern that some morph must have: a puzzle, or a string with `x` for a clue.
    - `symmetry` is a kind that `symmetries` lists, which the pattern of some morph must have.
    - `digits` is the number of distinct digits among the clues.
    - `depth` is the trial-and-error depth (see `rate`).
    - `minimal` requires exactly one solution and no spare clue.
    - `automorphic` requires that some morph other than the identity leaves the puzzle unchanged.
    - `where` tests any properties that `describe` gives. It is a mapping such as `{"empty-boxes":
      1, "solutions": "2:12"}`, or conditions such as `["digits=8"]`. A range includes both ends,
      and may be open, as in "38:". Commas separate alternatives, as in "17,39", except that a
      puzzle must have every symmetry that is listed.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    If no test looks at the digits, a puzzle may be a bare pattern, with `x` for each clue. Raises
    `InputError` if a test cannot be understood, or if a puzzle is malformed or has clues that
    clash.
    """
    sizes = cast("list[int] | None", clues)
    conditions = conditions_of(sizes, pattern, symmetry, digits, depth, minimal, automorphic, where)
    return passing(checked_batch(puzzles, (one.name for one in conditions)), conditions, threads)


def conditions_of(
    clues: list[int] | None,
    pattern: Puzzles | None,
    symmetry: str | None,
    digits: int | None,
    depth: int | None,
    minimal: bool,
    automorphic: bool,
    where: Where,
) -> list[Condition]:
    """Turns the arguments of `select` into tests of properties, the cheapest first."""
    marks = None if pattern is None else one_pattern(pattern)
    wanted = [
        ("clues", None if clues is None else ",".join(map(str, clues or [82]))),
        # Counting the clues rules out many puzzles, far more cheaply than comparing patterns.
        ("clues", None if marks is None else clue_counts(marks)[0]),
        ("pattern", None if marks is None else marked_strings(marks)[0]),
        ("symmetry", symmetry),
        ("digits", digits),
        ("depth", depth),
        ("verdict", "minimal" if minimal else None),
        ("automorphisms", "2:" if automorphic else None),
    ]
    pairs = [(name, value) for name, value in wanted if value is not None] + _pairs(where)
    conditions = [_condition(property_name(name), str(value).strip()) for name, value in pairs]
    return sorted(conditions, key=lambda one: list(PROPERTIES).index(one.name))


def passing(batch: Batch, conditions: list[Condition], threads: int | None) -> NDArray[np.bool_]:
    """Returns whether each puzzle meets all the `conditions`.

    Each property is computed only for the puzzles that have met the conditions before it.
    """
    passes = np.ones(len(batch), np.bool_)
    for name, test in conditions:
        request = Request(batch if passes.all() else batch[passes], threads, test.most)
        passes[passes] = test.passes(codes_of(name, request))
    return passes


def _pairs(where: Where) -> list[tuple[str, Any]]:
    """Converts the argument `where` to pairs of a property's name and the value that is wanted."""
    if isinstance(where, Mapping):
        return [(str(name), value) for name, value in where.items()]
    texts = [where] if isinstance(where, str) or not isinstance(where, Iterable) else where
    parts = [str(text).partition("=") for text in texts]
    for name in (name for name, sign, _ in parts if not sign):
        raise InputError(f"`where`: {name!r} is not a condition; write one like empty-boxes=1")
    return [(name, value) for name, _, value in parts]


def _condition(name: str, value: str) -> Condition:
    try:
        return Condition(name, PROPERTIES[name].values.test(value))
    except InputError as error:
        raise InputError(f"{name}: {getattr(error, 'cause', error)}") from None
