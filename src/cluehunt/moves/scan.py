"""Finds every minimal puzzle with few clues that has a given solution.

kernel/scan/scan.hpp describes the method.

One grid may take days, and its finds must be reported before it ends. So a scan does not run as a
move through the `Driver`. Instead the threads share a search in the kernel, and its finds are
collected several times a second.
"""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Condition
from typing import TYPE_CHECKING

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, pack
from cluehunt.core.solving import unique_solutions
from cluehunt.core.symmetry import forms_of
from cluehunt.moves.search import Collector, Tally, warn_if_long
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList
from cluehunt.system.resources import thread_count
from cluehunt.system.signals import signals_deferred
from cluehunt.system.variant import kernel

if TYPE_CHECKING:
    from cluehunt._kernel import Scan

_POLL_SECONDS = 0.1
_EVERY_CELL = np.ones((1, 81), np.uint8)
# The CPU seconds that a typical grid takes at 17 clues, and the factor for each further clue.
_SECONDS_AT_17, _GROWTH = 1, 16


class _Scans:
    """Shares out the grids among the threads.

    Each thread takes a new grid as long as one is left. After that, it helps with the grids that
    other threads are still searching.
    """

    def __init__(self, grids: Iterator[Batch], max_clues: int) -> None:
        # The unfinished scans, by the index of their grid. A scan is None while it is prepared.
        self.open: dict[int, Scan | None] = {}
        self.started = 0
        self.changed = Condition()
        self._grids = grids
        self._max_clues = max_clues

    def work(self, cancel: CancelToken) -> None:
        while numbered := self._next_grid():
            scan = kernel().Scan(numbered[1], _EVERY_CELL, cancel, self._max_clues)
            with self.changed:
                self.open[numbered[0]] = scan
                self.changed.notify_all()
            scan.search(cancel)
        for number in list(self.open):
            with self.changed:
                while self.open.get(number, True) is None and not cancel.is_requested():
                    self.changed.wait(_POLL_SECONDS)
                other = self.open.get(number)
            if other:
                other.search(cancel)

    def ready(self) -> dict[int, "Scan"]:
        with self.changed:
            return {number: scan for number, scan in self.open.items() if scan}

    def _next_grid(self) -> tuple[int, Batch] | None:
        with self.changed:
            if (grid := next(self._grids, None)) is None:
                return None
            self.open[self.started] = None
            self.started += 1
            return self.started - 1, grid


class GridScan(Collector):
    """The search that scans a list of grids for minimal puzzles with up to `max_clues` clues."""

    keeps_results_on_interrupt = True

    def __init__(self, max_clues: int, threads: int | None, area: SpillArea) -> None:
        super().__init__(area)
        self._max_clues = max_clues
        self._threads = thread_count(threads)
        self._grids = SpilledList(area.share(32))
        self._scans = _Scans(iter(()), max_clues)

    @property
    def total(self) -> int:
        return len(self._grids)

    @property
    def reports_progress(self) -> bool:
        return True

    def add(self, batch: Batch) -> None:
        self._grids.add(unique_solutions(batch, "a puzzle whose grid is scanned", self._threads))

    def tally(self) -> Tally:
        scans = self._scans
        with scans.changed:
            begun = sum(scan.progress() for scan in scans.ready().values())
            leading = min(scans.open, default=scans.started)
            return Tally(scans.started - len(scans.open), leading, begun)

    def run(self) -> Generator[None, None, None]:
        seconds_each = _SECONDS_AT_17 * _GROWTH ** (self._max_clues - 17)
        warn_if_long("scan", self.total * seconds_each / self._threads)
        grids = (grid for batch in self._grids for grid in batch[:, None])
        self._scans, cancel = _Scans(grids, self._max_clues), CancelToken()
        pool = ThreadPoolExecutor(self._threads, "cluehunt")
        try:
            running = {pool.submit(self._scans.work, cancel) for _ in range(self._threads)}
            while running:
                ended, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                for worker in ended:
                    worker.result()
                self._collect()
                yield
        finally:
            cancel.request()
            pool.shutdown()
            self._collect()

    def _collect(self) -> None:
        """Moves the kernel's new finds into the set of results, and closes the scans that are done.

        A scan's progress is read before its finds are taken, so that no find is lost by closing it.
        """
        for number, scan in self._scans.ready().items():
            is_complete = scan.progress() == 1
            with signals_deferred():
                found = scan.take()
                self._found.add(pack(found if self._in_place else forms_of(found, "subcanon", 1)))
            if is_complete:
                with self._scans.changed:
                    del self._scans.open[number]


@checked
def scan(
    puzzles: Puzzles,
    max_clues: int,
    *,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
) -> Batch:
    """Returns every minimal puzzle with up to `max_clues` clues whose solution is a given grid.

    `puzzles` is one puzzle or many, as `as_batch` takes them. Each is a solved grid, or a unique
    puzzle that stands for its solution. A typical grid takes about a second of CPU time at 17
    clues, and roughly 16 times as long for each further clue. A warning is logged if the scan is
    likely to take a day or more.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised. `threads` and `memory` are as in `near`.

    If Ctrl-C stops the scan, the `KeyboardInterrupt` has the puzzles found so far as its attribute
    `results`. Raises `PuzzleError` if a puzzle is malformed or not unique.
    """
    return GridScan(max_clues, threads, SpillArea.of(memory)).placed(in_place).collect(puzzles)
