"""`fill` lists the minimal puzzles that have a digit in place of each mark (`x`) of a pattern.

A pattern with many marks may take years, and its finds must be reported before it ends. So it is
split into *cases*, one for each digit that fits one mark. Cases are split again until the kernel
can finish each in a fraction of a second. They wait on a stack, which stays small. Each case
records what fraction of its pattern it stands for, and the time left is estimated from those
fractions.
"""

import time
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.compute.driver import BatchSizer, Driver, Report, Task
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.compute.sweep import MOST_REFUSALS
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import (
    MARK,
    Batch,
    Indices,
    Puzzles,
    as_marked,
    clue_counts,
    pack,
    without_marks,
)
from cluehunt.moves.in_place import in_place
from cluehunt.moves.same_pattern import shared_outcome
from cluehunt.moves.search import Collector, Tally, warn_if_long
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList
from cluehunt.system.resources import thread_count
from cluehunt.system.variant import kernel

# The kernel finishes a case quickly if it has at most `_MOST_MARKS` marks, or if it has at least
# `_ENOUGH_DIGITS` given digits, which leave few candidates for each mark.
_MOST_MARKS, _ENOUGH_DIGITS = 7, 24
_CASES_AT_A_TIME = 512
_SECONDS_TO_ESTIMATE = 1  # How long the search runs before its total time is estimated.

_DIGITS = np.arange(1, 10, dtype=np.uint8)
_ROW, _COLUMN = np.divmod(np.arange(81), 9)
_HOUSES = np.stack([_ROW, _COLUMN, _ROW // 3 * 3 + _COLUMN // 3])
# For each cell, the 21 cells of its row, its column and its box.
_SEEN = (_HOUSES[:, :, None] == _HOUSES[:, None, :]).any(axis=0).nonzero()[1].reshape(81, -1)


@dataclass(frozen=True)
class Fill:
    """The move that gives a batch of cases to the kernel, which fills all their remaining marks."""

    limit = "its results alone would pass the memory limit; give more digits, or raise `memory`"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        relabels = context.in_place
        return shared_outcome(
            lambda stop, *rest: kernel().fill(batch, stop, relabels, *rest), batch, context
        )


class Cases(NamedTuple):
    """Patterns in which some marks have been given digits."""

    patterns: Batch
    sources: Indices  # For each case, the index of the input pattern that it comes from.
    shares: NDArray[np.float64]  # The fraction of that input's search that each case stands for.

    def only(self, rows: slice | NDArray[np.bool_] | Indices) -> "Cases":
        return Cases(self.patterns[rows], self.sources[rows], self.shares[rows])


def _are_small(patterns: Batch) -> NDArray[np.bool_]:
    """Returns whether each case is quick enough for the kernel to finish without another split."""
    marks = (patterns == MARK).sum(axis=1)
    is_small: NDArray[np.bool_] = marks <= _MOST_MARKS
    return is_small | (clue_counts(without_marks(patterns)) >= _ENOUGH_DIGITS)


def split(cases: Cases, relabels: bool) -> tuple[Cases, NDArray[np.bool_]]:
    """Splits each case at its mark with the fewest candidates, into a new case for each candidate.

    Returns the new cases, and a mask of the old cases that are dead ends with no minimal puzzle.
    Unless `relabels` is true, only one of the digits that no clue has yet is tried, since the
    others would give morphs. The rarest digit comes first, because a unique puzzle needs eight
    distinct digits.
    """
    marks, clues = cases.patterns == MARK, without_marks(cases.patterns)
    expanded = kernel().expand(clues, CancelToken())
    placed, is_consistent = expanded[:, :81], expanded[:, 81] != 0
    taken = np.bitwise_or.reduce((np.uint16(1) << placed)[:, _SEEN], axis=2) >> 1
    cells = np.where(marks, np.bitwise_count(taken) + 1, 0).argmax(axis=1)
    fits = (taken[np.arange(len(cells)), cells, None] >> (_DIGITS - 1)) & 1 == 0
    # If singles fill a marked cell, a clue there would be spare, so the case is a dead end.
    fits &= (is_consistent & ~(marks & (placed != 0)).any(axis=1))[:, None]
    uses = (clues[:, :, None] == _DIGITS).sum(axis=1)
    if not relabels:
        fits &= (uses > 0) | ((uses == 0).cumsum(axis=1) == 1)
    order = uses.argsort(axis=1, kind="stable")
    parents, ranks = np.take_along_axis(fits, order, axis=1).nonzero()
    parts = cases.only(parents)
    parts.patterns[np.arange(len(parents)), cells[parents]] = _DIGITS[order[parents, ranks]]
    counts = fits.sum(axis=1)
    return parts._replace(shares=parts.shares / counts[parents]), counts == 0


class PatternFill(Collector):
    """The search that fills a list of patterns, by splitting them into cases for the threads."""

    keeps_results_on_interrupt = True

    def __init__(self, threads: int | None, area: SpillArea) -> None:
        super().__init__(area)
        self._threads = thread_count(threads)
        self._inputs = SpilledList(area.share(32))
        self._sizer = BatchSizer()
        self._started = 0  # How many inputs have been put on the stack.
        self._waiting: list[Cases] = []  # The stack of cases that have not been run yet.
        # For each unfinished input, the number of its cases that wait, are running or were refused.
        self._open: Counter[int] = Counter()
        self._refused: set[int] = set()
        self._done = 0.0  # The sum of the shares of the finished cases.

    @property
    def total(self) -> int:
        return len(self._inputs)

    def add(self, batch: Batch) -> None:
        self._inputs.add(batch)

    def tally(self) -> Tally:
        finished = self._started - len(self._open)
        begun = max(self._done - finished, 0) if self._open else 0
        return Tally(finished, min(self._open, default=self._started), begun)

    def refusal(self) -> tuple[str, list[int]] | None:
        if not self._refused:
            return None
        others = sorted(self._open.keys() - self._refused)
        return Fill.limit, [*sorted(self._refused), *others, *range(self._started, self.total)]

    def run(self) -> Generator[None, None, None]:
        """Runs the search, yielding often. It ends early if too many inputs pass a limit."""
        tasks, started, has_warned = self._tasks(), time.monotonic(), False
        with ThreadExecutor(self._threads, max(self.area.memory * 3 // 4, 1)) as executor:
            driver = Driver(executor, lambda: next(tasks, None))
            for report in driver.run(lambda: len(self._refused) >= MOST_REFUSALS):
                if report:
                    report.task.on_report(report)
                seconds = time.monotonic() - started
                if not has_warned and seconds >= _SECONDS_TO_ESTIMATE and self._done:
                    has_warned = warn_if_long("fill", seconds * self.total / self._done)
                yield

    def _tasks(self) -> Iterator[Task[Outcome]]:
        for batch in self._inputs:
            sources = np.arange(self._started, self._started + len(batch))
            self._push(Cases(batch, sources, np.ones(len(batch))))
            self._started += len(batch)
            while self._waiting:
                if _are_small(self._waiting[-1].patterns[:1])[0]:
                    yield self._task(self._pop(min(self._sizer.size, _CASES_AT_A_TIME)))
                else:
                    self._split(cases := self._pop(_CASES_AT_A_TIME))
                    # An empty task lets the caller show progress, even in a long run of dead ends.
                    yield self._task(cases.only(slice(0)))

    def _push(self, cases: Cases) -> None:
        """Puts the cases on the stack, with those that need no more splitting on top."""
        self._open.update(cases.sources.tolist())
        is_small = _are_small(cases.patterns)
        self._waiting += [cases.only(rows) for rows in (~is_small, is_small) if rows.any()]

    def _pop(self, size: int) -> Cases:
        """Takes up to `size` cases from the stack, and drops those of inputs that were refused."""
        top = self._waiting.pop()
        if len(top.sources) > size:
            self._waiting.append(top.only(slice(size, None)))
        cases = top.only(slice(size))
        return cases.only(~np.isin(cases.sources, list(self._refused)))

    def _split(self, cases: Cases) -> None:
        parts, is_dead_end = split(cases, self._in_place)
        self._push(parts)
        self._close(cases._replace(shares=np.where(is_dead_end, cases.shares, 0)))

    def _close(self, cases: Cases) -> None:
        """Counts `cases` as finished. An input leaves `_open` when its last case is finished."""
        self._done += cases.shares.sum()
        for source in cases.sources.tolist():
            self._open[source] -= 1
            if not self._open[source]:
                del self._open[source]

    def _task(self, cases: Cases) -> Task[Outcome]:
        def take(report: Report[Outcome]) -> None:
            if len(report.finished):
                self._sizer.learn(report)
            self._found.add(pack(report.outcome.puzzles))
            self._close(cases.only(report.finished))
            self._refused.update(cases.sources[report.refused].tolist())

        move = in_place(Fill()) if self._in_place else Fill()
        return Task(move, cases.patterns, np.arange(len(cases.sources)), take)


@checked
def fill(
    puzzles: Puzzles,
    *,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """Returns every minimal puzzle that has a digit in place of each `x` of one of `puzzles`.

    `puzzles` is one pattern or many. Each is written as a puzzle for `as_batch`, with `x` in a
    string, or 10 in an array, for each clue whose digit is free. The time grows about fourfold with
    each `x`, and a warning is logged if the search is likely to take a day or more.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised. `threads` and `memory` are as in `near`.

    If Ctrl-C stops the search, the `KeyboardInterrupt` has the puzzles found so far as its
    attribute `results`. Raises `UnfinishedError` if some results do not fit `memory`, and
    `InputError` if a pattern is malformed or has digits that clash.
    """
    search = PatternFill(threads, SpillArea.of(memory))
    return search.placed(in_place).collect_batch(as_marked(puzzles))
