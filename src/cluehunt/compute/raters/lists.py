"""Rates lists of puzzles with an outside rater. Each thread has one run of the rater at a time."""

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
    """Returns the `Rater` for the checked public arguments `rater` and `rater_timeout`."""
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
    """Rates `puzzles` with an outside `rater`, and returns their scores in the same order.

    `rater` is a command (one string, a list of words, or a program's path) or a Python function. It
    is given up to 256 puzzles at a time, and up to `threads` runs of it go on at once, by default
    one for each core.

    A command is run without a shell. skfr, sukaku-forge-rate, serate, SukakuExplainer.jar and
    SHC.jar are recognised by their file names, and get the options that they need. Any other
    command reads one puzzle a line, from standard input or from the file whose path replaces
    `{input}`. It writes to standard output, or to the file whose path replaces `{output}`. It
    should print each puzzle followed by its score, or else only the scores, one a line and in
    order. `rater_timeout` limits each run of a command, in seconds or as text such as "10m". By
    default there is no limit.

    A function takes a list of 81-character strings, and returns a score for each: a number, Sudoku
    Explainer's three numbers as a tuple or as text such as "9.1/1.5/1.2", or None.

    Without `by`, the result is a list with one number for each puzzle, which on Sudoku Explainer's
    scale is the rating of the hardest step (ER). `by` names one or more of "er", "ep" (the hardest
    step up to the first placement) and "ed" (the first step). The result is then a dictionary with
    such a list for each name.

    A puzzle gets None if it does not have exactly one solution, or if the rater fails on it, and
    the logger "cluehunt" says why. If the rater's first three runs give no answer at all, it is not
    started again.

    Raises `InputError` if the program cannot be found, if `by` names an unknown field, or if
    `rater_timeout` is given with a function. Raises `PuzzleError` if a puzzle is malformed or its
    clues clash.
    """
    fields = fields_in(by or "er", OUTSIDE_FIELDS)
    columns = ListRater(rater_of(rater, rater_timeout), fields, threads).rate(as_batch(puzzles))
    return columns if by else columns["er"]


class ListRater:
    """Rates one list, which may come in several batches. `fields` names the numbers to return."""

    def __init__(self, rater: Rater, fields: Sequence[str], threads: int | None) -> None:
        rater.require_program()
        self._rater, self._fields, self._threads = rater, fields, thread_count(threads)
        self._has_answered, self._breakdowns = False, 0

    def rate(self, batch: Batch) -> dict[str, Numbers]:
        """Returns a list for each field, with a number or None for each puzzle of `batch`.

        It logs a warning for each reason why puzzles were left without a score.
        """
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
        """Returns each puzzle's score, and how many puzzles each fault has left without one."""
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
