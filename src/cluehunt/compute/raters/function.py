"""A Python function as an outside rater: it takes a list of strings, and returns their scores."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from types import CodeType, FunctionType
from typing import Any, TypeAlias

from cluehunt._kernel import CancelToken
from cluehunt.compute.raters.programs import short_hash
from cluehunt.compute.raters.rater import FAILURE_CODE, Rater
from cluehunt.core.outside_score import OutsideScore
from cluehunt.formats.rater_output import Reading, bare_score

RatingFunction: TypeAlias = Callable[[list[str]], Iterable[Any]]


@dataclass(frozen=True)
class FunctionRater(Rater):
    """A rater that calls `function` with a list of puzzles, and expects a score for each.

    A score is a number, or Sudoku Explainer's three numbers as a tuple or as text such as
    "9.1/1.5/1.2". None means that the puzzle has no score. If `function` raises an exception, or
    returns too few or too many scores, no puzzle of that call gets a score.
    """

    function: RatingFunction

    @property
    def name(self) -> str:
        return f"function {_name_of(self.function)}"

    @property
    def seconds_per_run(self) -> float:
        """Returns a short time, because a stopping hunt cannot interrupt the function's call."""
        return 0.5

    def rate(self, puzzles: Sequence[str], cancel: CancelToken) -> Reading:
        try:
            scores = list(map(_as_score, self.function(list(puzzles))))
        except Exception as error:
            return Reading.failed(puzzles, f"the rater failed with {error!r}")
        if len(scores) != len(puzzles):
            counts = f"{len(scores):,} scores for {len(puzzles):,} puzzles"
            return Reading.failed(puzzles, f"the rater returned {counts}")
        scores = [None if not score or score.is_failure else score for score in scores]
        return Reading(scores, FAILURE_CODE if None in scores else None)


def _as_score(value: Any) -> OutsideScore | None:
    """Converts a value that the user's function returned. None, NaN and infinity give None."""
    if value is None:
        return None
    if isinstance(value, str):
        if score := bare_score(value):
            return score
        raise ValueError(f"{value!r} is not a score")
    if isinstance(value, Iterable):
        er, ep, ed = map(float, value)
        return OutsideScore(er, ep, ed, is_explainer=True) if math.isfinite(er + ep + ed) else None
    # SQLite cannot store an integer of more than 64 bits, so a larger one becomes a float.
    is_whole = isinstance(value, Integral) and abs(int(value)) < 2**63
    number = int(value) if is_whole else float(value)
    return OutsideScore(number) if math.isfinite(number) else None


def _name_of(function: Any) -> str:
    """Returns the name by which a campaign recognises `function` from one run to the next.

    All lambdas are called "<lambda>", so they are told apart by a hash of their code. The name of a
    `partial` includes a hash of its arguments.
    """
    if isinstance(function, partial):
        keywords = [f"{key}={_lasting_text(value)}" for key, value in function.keywords.items()]
        arguments = repr([*map(_lasting_text, function.args), *sorted(keywords)])
        return f"{_name_of(function.func)} {short_hash(arguments)}"
    name: str = getattr(function, "__qualname__", type(function).__qualname__)
    return f"lambda {_lasting_text(function.__code__)}" if name.endswith("<lambda>") else name


def _lasting_text(value: Any) -> str:
    """Returns text that identifies `value`, and if possible is the same in the next process.

    Most values are given by `repr`. Functions and sets are not, because `repr` shows a function's
    address, and a set in an order that varies. The text still varies for a closure, and for an
    object whose class defines no `__repr__`.
    """
    if isinstance(value, CodeType):
        constants = list(map(_lasting_text, value.co_consts))
        return short_hash(repr((value.co_code, value.co_names, constants)))
    if isinstance(value, set | frozenset):
        return repr(sorted(map(_lasting_text, value)))
    # Two closures may share a name and yet score differently, so a closure keeps its address.
    is_plain_function = isinstance(value, FunctionType) and not value.__closure__
    return _name_of(value) if is_plain_function or isinstance(value, partial) else repr(value)
