"""One move over a whole list, in bounded memory."""

from collections.abc import Callable, Generator, Iterator
from functools import partial

from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.move import Move
from cluehunt.compute.selection import executor_for
from cluehunt.compute.sweep import Sweep
from cluehunt.core.batch import Batch, Keys, Puzzles, as_batch, pack
from cluehunt.core.solving import require_unique
from cluehunt.errors import UnfinishedError
from cluehunt.sets.merging import gathered, without
from cluehunt.sets.operations import canonical_keys
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList


class Search:
    """One move on a list of inputs, with the set of its results. An interruption loses neither.

    All inputs are added before it runs, so that a bad one does not come to light after hours:
    `require` raises `PuzzleError` for a batch that holds one. With `without_inputs`, the inputs are
    left out of the results. With `multi`, the results that are not unique are kept apart.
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
        self.move = move
        self._threads = threads
        self._require = require
        self._without_inputs = without_inputs
        self.area = area
        # The kernel's tables get most of the memory, since a set that lacks room can spill to disk.
        self._tables = max(area.memory * 3 // 4, 1)
        self._set_area = area.share(8)
        self._executor = executor_for(scheduler, threads, self._tables)
        self._inputs = SpilledList(area.share(32))
        self._found = PuzzleSet(self._set_area)
        self._left_out = PuzzleSet(self._set_area.share(2))
        self._keeps_apart = multi
        self.multi = PuzzleSet(self._set_area)
        self.sweep = self._sweep()

    @property
    def total(self) -> int:
        return len(self._inputs)

    def add(self, batch: Batch) -> None:
        """Check some inputs, and put them by until the search runs."""
        self._require(batch)
        self._inputs.add(batch)
        if self._without_inputs:
            self._left_out.add(canonical_keys(batch, self._threads))

    def run(self) -> Generator[None, None, None]:
        """Yield several times a second. It ends early if `sweep` refuses too many inputs."""
        self.sweep = self._sweep()
        with self._executor:
            for output in self.sweep.run():
                keys = pack(output.results)
                if self._keeps_apart:
                    self.multi.add(keys[~output.unique])
                    keys = keys[output.unique]
                self._found.add(keys)
                yield

    def results(self) -> Iterator[Keys]:
        """The results so far, sorted, less those that `take` has given."""
        return without(self._found, self._left_out, self._set_area)

    def take(self) -> Iterator[Keys]:
        """The results so far, which no later call will give again."""
        for keys in self.results():
            self._left_out.add(keys)
            yield keys
        self._found = PuzzleSet(self._set_area)

    def collect(self, puzzles: Puzzles) -> Batch:
        """The whole search at once. Raises `UnfinishedError` if some input was refused."""
        self.add(as_batch(puzzles))
        for _ in self.run():
            pass
        if self.sweep.refused:
            raise UnfinishedError(
                self.move.limit, self.sweep.unfinished(), gathered(self.results())
            )
        return gathered(self.results())

    def _sweep(self) -> Sweep:
        return Sweep(self.move, self._inputs, self.total, self._executor, self._tables // 2)


def search_for_others(move: Move, purpose: str, threads: int | None, area: SpillArea) -> Search:
    """A move from unique puzzles, whose results leave those puzzles out."""
    require = partial(require_unique, purpose=purpose, threads=threads)
    return Search(move, threads, area, require=require, without_inputs=True)
