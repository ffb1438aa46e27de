"""Runs a search over a whole list of puzzles, and collects its results in bounded memory."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import NamedTuple, Self

from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.move import Move
from cluehunt.compute.selection import executor_for
from cluehunt.compute.sweep import Sweep
from cluehunt.core.batch import Batch, Keys, Puzzles, as_batch, pack
from cluehunt.errors import UnfinishedError
from cluehunt.moves.in_place import in_place
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.sets.merging import gathered, without
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList

_FEW_INPUTS = 20
_DAY = 86400

_log = logging.getLogger("cluehunt")


class Tally(NamedTuple):
    """The progress of a search."""

    finished: int  # The number of inputs that are finished.
    leading: int  # The number of inputs before the first unfinished one.
    begun: float = 0  # The sum of the fractions done of the unfinished inputs, where known.


class Collector(ABC):
    """The base class of searches: it takes a list of inputs, and collects the set of results.

    An interruption loses neither the inputs nor the results so far. All inputs are added before the
    search runs, so that a bad one is reported at once and not after hours.
    """

    # Whether a `KeyboardInterrupt` from `collect` carries the `results` so far. Gathering them
    # takes time, so this is for searches that are expected to be stopped, and find little.
    keeps_results_on_interrupt = False

    def __init__(self, area: SpillArea) -> None:
        self.area = area
        self._in_place = False
        # The kernel's tables get most of the memory, since a set that lacks room can spill to disk.
        self._set_area = area.share(8)
        self._found = PuzzleSet(self._set_area)
        self._left_out = PuzzleSet(self._set_area.share(2))
        self.multi = PuzzleSet(self._set_area)

    @property
    @abstractmethod
    def total(self) -> int:
        """Returns the number of inputs."""

    @abstractmethod
    def add(self, batch: Batch) -> None:
        """Checks a batch of inputs, and stores it for `run`. Raises `PuzzleError` for a bad one."""

    @abstractmethod
    def run(self) -> Generator[None, None, None]:
        """Runs the search, yielding several times a second so that progress can be shown."""

    @abstractmethod
    def tally(self) -> Tally: ...

    @property
    def reports_progress(self) -> bool:
        """Returns whether to show progress as a fraction, rather than as a count of inputs."""
        return self.total <= _FEW_INPUTS

    def refusal(self) -> tuple[str, list[int]] | None:
        """Returns None, unless some input was refused because it passed a limit.

        In that case it returns the reason, and the indices of all the unfinished inputs, with the
        refused ones first.
        """
        return None

    def placed(self, in_place: bool) -> Self:
        """Sets whether results keep their inputs' layout, or are canonicalised, and returns self.

        Call it before any input is added.
        """
        self._in_place = in_place
        return self

    def results(self) -> Iterator[Keys]:
        """Returns the sorted keys of the results so far, except those that `take` has yielded."""
        return without(self._found, self._left_out, self._set_area)

    def take(self) -> Iterator[Keys]:
        """Yields the keys of the results so far. No later call gives those results again."""
        for keys in self.results():
            self._left_out.add(keys)
            yield keys
        self._found = PuzzleSet(self._set_area)

    def collect(self, puzzles: Puzzles) -> Batch:
        """Runs the whole search on `puzzles`, and returns the sorted results as one batch.

        Raises `UnfinishedError` if some input passed a limit.
        """
        return self.collect_batch(as_batch(puzzles))

    def collect_batch(self, batch: Batch) -> Batch:
        self.add(batch)
        try:
            with closing(self.run()) as steps:
                for _ in steps:
                    pass
        except KeyboardInterrupt as interruption:
            if self.keeps_results_on_interrupt:
                vars(interruption)["results"] = gathered(self.results())
            raise
        if refusal := self.refusal():
            raise UnfinishedError(*refusal, gathered(self.results()))
        return gathered(self.results())


class Search(Collector):
    """A search that runs `move` on each input.

    `require` is called with each batch of inputs, and raises `PuzzleError` for a bad one. With
    `without_inputs`, the inputs are left out of the results. With `multi`, the results that have
    several solutions go into the set `self.multi` instead of the main set.
    """

    def __init__(
        self,
        move: Move,
        threads: int | None,
        area: SpillArea,
        *,
        require: Callable[[Batch], None] = lambda _: None,
        without_inputs: bool = False,
        multi: bool = False,
        scheduler: DaskScheduler | None = None,
    ) -> None:
        super().__init__(area)
        self._move = move
        self._threads = threads
        self._require = require
        self._without_inputs = without_inputs
        self._tables = max(area.memory * 3 // 4, 1)
        self._executor = executor_for(scheduler, threads, self._tables)
        self._inputs = SpilledList(area.share(32))
        self._keeps_apart = multi
        self._sweep = self._new_sweep()

    @property
    def total(self) -> int:
        return len(self._inputs)

    def add(self, batch: Batch) -> None:
        self._require(batch)
        self._inputs.add(batch)
        if self._without_inputs:
            self._left_out.add(
                pack(batch) if self._in_place else canonical_keys(batch, self._threads)
            )

    def run(self) -> Generator[None, None, None]:
        """Runs the search, yielding often. It ends early if too many inputs pass a limit."""
        self._sweep = self._new_sweep()
        with self._executor:
            for output in self._sweep.run():
                keys = pack(output.results)
                if self._keeps_apart:
                    self.multi.add(keys[~output.unique])
                    keys = keys[output.unique]
                self._found.add(keys)
                yield

    def tally(self) -> Tally:
        return Tally(self._sweep.finished, self._sweep.leading, self._executor.begun())

    def refusal(self) -> tuple[str, list[int]] | None:
        return (self._move.limit, self._sweep.unfinished()) if self._sweep.refused else None

    def _new_sweep(self) -> Sweep:
        move = in_place(self._move) if self._in_place else self._move
        return Sweep(move, self._inputs, self.total, self._executor, self._tables // 2)


def warn_if_long(name: str, seconds: float) -> bool:
    """Logs a warning if the estimate `seconds` is a day or more, and returns whether it did.

    `name` is what the warning calls the search, such as "scan".
    """
    if (days := seconds / _DAY) < 1:
        return False
    length = f"about {days:,.0f} days" if 2 <= days < 1000 else "days" if days < 2 else "years"
    _log.warning("this %s is likely to take %s; Ctrl-C stops it, and keeps its finds", name, length)
    return True
