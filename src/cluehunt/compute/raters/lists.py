"""Rates lists of puzzles with an outside rater, which runs once on each thread at a time."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import compress
from typing import Any, TypeAlias, cast, overload

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.compute.raters.command import CommandRater
from cluehunt.compute.raters.function import FunctionRater, RatingFunction
from cluehunt.compute.raters.rater import MOST_PER_RUN, ONE_NUMBER, Rater, is_breakdown
from cluehunt.core.batch import Batch, Puzzles, as_batch, to_strings
from cluehunt.core.outside_score import OUTSIDE_FIELDS, OutsideScore
from cluehunt.core.rating import fields_in
from cluehunt.core.solving import count_solutions
from cluehunt.errors import InputError
from cluehunt.formats.rater_output import Reading
from cluehunt.system.parallel import map_parts
from cluehunt.system.resources import thread_count

# What callers give: a command as one string or as its words, a program's path, or a function.
GivenRater: TypeAlias = str | Sequence[str] | os.PathLike[str] | RatingFunction
Numbers: TypeAlias = list[float | None]

_MOST_BREAKDOWNS = 3  # A rater that has never answered is given up after this many runs.
_GIVEN_UP = f"the rater was given up after {_MOST_BREAKDOWNS} runs without a score"
_NOT_UNIQUE = "only a puzzle with exactly one solution can be rated"

_log = logging.getLogger("cluehunt")


def rater_of(rater: Any, timeout: float | None) -> Rater:
    """Takes the arguments `rater` and `rater_timeout`, once they have been checked."""
    if not callable(rater):
        return CommandRater(rater, timeout)
    if timeout is not None:
        raise InputError("a function cannot be stopped; leave out `rater_timeout`")
    return FunctionRater(rater)


@overload
def rate_with(
    puzzles: Puzzles,
    rater: GivenRater,
    *,
    by: None = None,
    rater_timeout: float | None = None,
    threads: int | None = None,
) -> Numbers: ...
@overload
def rate_with(
    puzzles: Puzzles,
    rater: GivenRater,
    *,
    by: str | Iterable[str],
    rater_timeout: float | None = None,
    threads: int | None = None,
) -> dict[str, Numbers]: ...
@checked
def rate_with(
    puzzles: Puzzles,
    rater: GivenRater,
    *,
    by: str | Iterable[str] | None = None,
    rater_timeout: float | None = None,
    threads: int | None = None,
) -> Numbers | dict[str, Numbers]:
    """Each puzzle's score from an outside `rater`: a command, or a function on a list of strings.

    With `by`, it gives a column for each of Sudoku Explainer's numbers that is named: "er", "ep" or
    "ed". A puzzle that is not rated has None, and the logger "cluehunt" says why.
    """
    fields = fields_in(by or "er", OUTSIDE_FIELDS)
    columns = ListRater(rater_of(rater, rater_timeout), fields, threads).rate(as_batch(puzzles))
    return columns if by else columns["er"]


class ListRater:
    """Rates one list, which may come in several batches."""

    def __init__(self, rater: Rater, fields: Sequence[str], threads: int | None) -> None:
        rater.require_program()
        self._rater, self._fields, self._threads = rater, fields, thread_count(threads)
        self._has_answered, self._breakdowns = False, 0

    def rate(self, batch: Batch) -> dict[str, Numbers]:
        """Returns a column for each field. The log says why any puzzle has None."""
        puzzles = to_strings(batch)
        # One puzzle with several solutions can keep serate busy for many minutes.
        is_unique = count_solutions(batch, limit=2, threads=self._threads) == 1
        scores, faults = self._scores(list(dict.fromkeys(compress(puzzles, is_unique))))
        faults[_NOT_UNIQUE] = len(batch) - int(is_unique.sum())
        if set(self._fields) != {"er"}:
            faults[ONE_NUMBER] = sum(not one.three_numbers for one in scores.values() if one)
        for fault, count in (+faults).items():
            _log.warning("%s left unrated: %s", f"{count:,}", fault)
        rows = list(map(scores.get, puzzles))
        return {name: [one.field(name) if one else None for one in rows] for name in self._fields}

    def _scores(self, puzzles: list[str]) -> tuple[dict[str, OutsideScore | None], Counter[str]]:
        # Lists are often sorted by hardness, so each part takes puzzles from all over the list.
        count = min(len(puzzles), max(self._threads, -(-len(puzzles) // MOST_PER_RUN)))
        parts = [puzzles[start::count] for start in range(count)]
        scores, faults = dict[str, OutsideScore | None](), Counter[str]()
        with closing(map_parts(self._run, parts, self._threads)) as readings:
            for part, reading in zip(parts, readings, strict=True):
                scores.update(zip(part, reading.scores, strict=True))
                faults[cast("str", reading.fault)] += reading.scores.count(None)
        return scores, faults

    def _run(self, puzzles: list[str], cancel: CancelToken) -> Reading:
        if self._breakdowns >= _MOST_BREAKDOWNS and not self._has_answered:
            return Reading.failed(puzzles, _GIVEN_UP)
        if is_breakdown(reading := self._rater.rate(puzzles, cancel)):
            self._breakdowns += 1
        else:
            self._has_answered = True
        return reading
