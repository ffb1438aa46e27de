"""`fill`: every minimal puzzle with a digit in place of each mark of a pattern.

A pattern with many marks may take years, and its finds must not wait for its end. So it is split
into *cases*, one for each digit that fits one mark, again and again, until the kernel can finish a
case in a fraction of a second. The cases wait on a stack, which stays small, and each knows its
share of its pattern, from which the time left is estimated.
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

# The kernel finishes a case quickly if it has few marks, or so many digits that few fit each mark.
_MOST_MARKS, _ENOUGH_DIGITS = 7, 24
_CASES_AT_A_TIME = 512
_SECONDS_TO_ESTIMATE = 1  # The time after which the time of the whole search is estimated.

_DIGITS = np.arange(1, 10, dtype=np.uint8)
_ROW, _COLUMN = np.divmod(np.arange(81), 9)
_HOUSES = np.stack([_ROW, _COLUMN, _ROW // 3 * 3 + _COLUMN // 3])
# For each cell, the 21 cells of its row, its column and its box.
_SEEN = (_HOUSES[:, :, None] == _HOUSES[:, None, :]).any(axis=0).nonzero()[1].reshape(81, -1)


@dataclass(frozen=True)
class Fill:
    """The move that finishes cases."""

    limit = "its results alone would pass the memory limit; give more digits, or raise `memory`"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        relabels = context.in_place
        return shared_outcome(
            lambda stop, *rest: kernel().fill(batch, stop, relabels, *rest), batch, context
        )


class Cases(NamedTuple):
    """Patterns in which some marks have been given digits."""

    patterns: Batch
    sources: Indices  # The number of the input that each comes from.
    shares: NDArray[np.float64]  # How much of that input each stands for, from 0 to 1.

    def only(self, rows: slice | NDArray[np.bool_] | Indices) -> "Cases":
        return Cases(self.patterns[rows], self.sources[rows], self.shares[rows])


def _are_small(patterns: Batch) -> NDArray[np.bool_]:
    marks = (patterns == MARK).sum(axis=1)
    is_small: NDArray[np.bool_] = marks <= _MOST_MARKS
    return is_small | (clue_counts(without_marks(patterns)) >= _ENOUGH_DIGITS)


def split(cases: Cases, relabels: bool) -> tuple[Cases, NDArray[np.bool_]]:
    """Gives each digit in turn to each case's mark with the fewest candidates.

    Returns the new cases, and which of the old ones are dead ends that hold no minimal puzzle.
    Without `relabels`, only one of the digits that no clue has is tried, since the others would
    give morphs. The rarest digit comes first, because a unique puzzle needs eight distinct digits.
    """
    marks, clues = cases.patterns == MARK, without_marks(cases.patterns)
    expanded = kernel().expand(clues, CancelToken())
    placed, is_consistent = expanded[:, :81], expanded[:, 81] != 0
    taken = np.bitwise_or.reduce((np.uint16(1) << placed)[:, _SEEN], axis=2) >> 1
    cells = np.where(marks, np.bitwise_count(taken) + 1, 0).argmax(axis=1)
    fits = (taken[np.arange(len(cells)), cells, None] >> (_DIGITS - 1)) & 1 == 0
    # A clue that singles would place anyway is spare.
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
    """The fillings of a list of patterns."""

    keeps_results_on_interrupt = True

    def __init__(self, threads: int | None, area: SpillArea) -> None:
        super().__init__(area)
        self._threads = thread_count(threads)
        self._inputs = SpilledList(area.share(32))
        self._sizer = BatchSizer()
        self._started = 0  # How many inputs have been put on the stack.
        self._waiting: list[Cases] = []  # The stack.
        self._open: Counter[int] = Counter()  # By input: its cases that wait, run or were refused.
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
        """It ends early if too many inputs are refused."""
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
    """Every minimal puzzle with a digit in place of each `x`, sorted, in subcanon form.

    In an array, 10 stands for `x`. If Ctrl-C stops it, the `KeyboardInterrupt` has the puzzles so
    far as its `results`.
    """
    search = PatternFill(threads, SpillArea.of(memory))
    return search.placed(in_place).collect_batch(as_marked(puzzles))
