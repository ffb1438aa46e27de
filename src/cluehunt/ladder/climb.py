"""Runs or resumes a ladder: locks its directory, stores the seeds, and runs the passes.

The arguments and seeds are checked before the directory is touched, so bad ones change nothing.
"""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cluehunt.arguments import checked
from cluehunt.campaign.directory import exists
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.executor import Executor
from cluehunt.compute.selection import executor_for
from cluehunt.core.batch import (
    Batch,
    Puzzles,
    as_batch,
    clue_counts,
    require_clues,
    unpack,
)
from cluehunt.core.solving import require_minimal
from cluehunt.errors import InputError
from cluehunt.ladder.importer import FileImporter, list_for
from cluehunt.ladder.lists import NEW, USED, LadderLists, ListName, Progress
from cluehunt.ladder.parts import DIRECTORY, PartRunner
from cluehunt.ladder.passes import PassRunner
from cluehunt.ladder.state import RUN_FILE, LadderState, RunOptions
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import Directory, SpillArea
from cluehunt.system.files import remove_stale_drafts
from cluehunt.system.locks import locked
from cluehunt.system.resources import thread_count

_LOCK = ".climb.lock"
# The moves get at least this many bytes, which is enough for all the results of {+1} on a puzzle.
_LEAST_FOR_MOVES = 1 << 20


@dataclass(frozen=True)
class ClimbResult:
    """The state of a ladder when `climb` returns.

    `closed` is true if no puzzle waits to be searched, so that another pass would find nothing.
    `passes` counts the passes that all runs together have finished in the directory. `floor` is the
    number of clues to which seeds are taken down.

    `counts` and `new` map a number of clues to a number of minimal puzzles, with the most clues
    first. `counts` is for the puzzles that have been used as seeds (the files `N`), and `new` for
    those that have not been used yet (the files `N.new`).
    """

    closed: bool  # Nothing waits for another pass.
    passes: int  # Finished in this directory, by all runs together.
    floor: int
    counts: dict[int, int]  # In the files `N`: used as seeds.
    new: dict[int, int]  # In the files `N.new`.


@checked
def climb(
    directory: str | os.PathLike[str],
    *,
    seeds: Puzzles | None = None,
    floor: int | None = None,
    passes: int | None = None,
    twins: bool = True,
    compress: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
    scheduler: DaskScheduler | None = None,
    on_progress: Progress | None = None,
) -> ClimbResult:
    """Runs or resumes the ladder in `directory`, and returns a `ClimbResult`.

    The ladder is a directory of sorted lists of puzzles. Each pass deletes clues from the unused
    seeds until `floor` clues are left, and then adds clues again one at a time. The minimal puzzles
    that it finds are the seeds of the next pass. Unless `twins` is false, so are the twins of the
    seeds and of the finds. The run ends after `passes` passes, or by default when no unused seed is
    left. However it is stopped, the same call resumes from the last results that were saved.

    `seeds` are minimal puzzles with at least `floor` clues. They are needed unless the directory
    already holds lists. `floor` is by default the value that the directory was last run with, and
    at first 35. With `compress`, new lists are written as zstd, as they are anyway once any list
    is.

    `threads` is by default the number of cores. `memory` is a number of bytes or text such as
    "500M", and by default half of the usable memory. Half of it goes to the moves and half to
    the sorted sets, which spill to the directory `tmp`, by default `directory` itself. With a
    `DaskScheduler` as `scheduler`, the moves run on its workers. `on_progress` is called with the
    name of the current step, the lines done, and their total or None. Notes about the directory's
    files are issued through `warnings.warn`.

    Raises `PuzzleError` for a seed that is not minimal or is below the floor, and `CampaignError`
    if another climb is using the directory. Raises `InputError` for a bad argument or file, or if a
    stopped pass is resumed with a lower `floor` or with twins that it did not have. Raises
    `SchedulerError` if Dask fails, and `CluehuntError` if the disk is full or a puzzle needs more
    memory than there is.
    """
    run = Climb(Path(directory), floor, passes, threads, SpillArea.of(memory, tmp), scheduler)
    if seeds is not None:
        run.add_seeds(as_batch(seeds))
    return run.run(twins, compress, on_progress or (lambda *_: None), warnings.warn)


class Climb:
    """One run of a ladder. Seeds are added a batch at a time, so they need not fit in memory."""

    def __init__(
        self,
        directory: Path,
        floor: int | None,
        passes: int | None,
        threads: int | None,
        area: SpillArea,
        scheduler: DaskScheduler | None = None,
    ) -> None:
        if directory.exists() and not directory.is_dir():
            raise InputError(f"{directory}: it is a file; name a directory")
        if exists(directory):
            raise InputError(
                f"{directory}: it is a campaign; seed another directory with its export"
            )
        self._directory = directory
        self._floor = LadderState.load(directory).floor if floor is None else floor
        self._passes = passes
        self._threads = thread_count(threads)
        self._area = area
        self._scheduler = scheduler
        self._seeds = PuzzleSet(area.share(4))
        self._seed_sizes: set[int] = set()

    def add_seeds(self, batch: Batch) -> None:
        require_clues(batch, self._floor, f"`floor` {self._floor}")
        require_minimal(batch, "a seed", self._threads)
        self._seeds.add(canonical_keys(batch, self._threads))
        self._seed_sizes.update(clue_counts(batch).tolist())

    def run(
        self, twins: bool, compress: bool, progress: Progress, note: Callable[[str], None]
    ) -> ClimbResult:
        """Locks the directory and runs the passes. `note` is called with warnings for the user."""
        directory = self._directory
        if not self._seed_sizes and not any(map(list_for, directory.glob("*"))):
            raise InputError(f"{directory}: it holds no lists of a ladder; start one with `seeds`")
        # Spills can be as large as the lists, so by default they go to the ladder's own disk. The
        # sets get half of the memory, and the moves the other half.
        area = SpillArea(self._area.memory // 2, self._area.tmp or str(directory))
        memory = max(area.memory, _LEAST_FOR_MOVES)
        with (
            executor_for(self._scheduler, self._threads, memory) as executor,
            locked(directory, _LOCK, "another climb is running there; stop it first"),
        ):
            remove_stale_drafts(directory)
            lists = LadderLists(directory, LadderState.load(directory), area, compress, progress)
            options = RunOptions(self._floor, twins)
            _check_resumed(lists, options)
            FileImporter(lists, self._threads, note).run()
            self._store_options_and_seeds(lists, note)
            options.save(directory)
            result = self._run_passes(lists, executor, twins)
            (directory / RUN_FILE).unlink()
            return result

    def _store_options_and_seeds(self, lists: LadderLists, note: Callable[[str], None]) -> None:
        state = lists.state
        if state.passes and self._floor < state.floor:
            cure = "to use them again, rename N to N.new"
            note(f"the seeds so far were taken down only to floor {state.floor}; {cure}")
        state.floor = self._floor
        # If an interrupted run was given the same `passes`, only its remaining passes are run.
        # Otherwise the count starts afresh.
        if (self._passes or 0) != state.passes_asked or not state.passes_left:
            state.passes_asked = state.passes_left = self._passes or 0
        for size in sorted(self._seed_sizes):
            seeds = (keys[clue_counts(unpack(keys)) == size] for keys in self._seeds)
            lists.merge(ListName(size, NEW), [seeds])
        self._seeds = PuzzleSet(self._area)  # This frees the seeds' memory and spills.
        state.save(self._directory)
        for clues in lists.sizes(NEW):
            if clues < self._floor:
                path = self._directory / str(ListName(clues, NEW))
                note(f"{path}: not used: it is below the floor")

    def _run_passes(self, lists: LadderLists, executor: Executor, twins: bool) -> ClimbResult:
        state, passes = lists.state, PassRunner(lists, PartRunner(lists, executor), twins)
        while passes.have_work() and (self._passes is None or state.passes_left):
            passes.run_one()
        if state.passes_left:
            state.passes_left = 0
            state.save(self._directory)
        counts, new = lists.counts(USED), lists.counts(NEW)
        return ClimbResult(not passes.have_work(), state.passes, state.floor, counts, new)


def _check_resumed(lists: LadderLists, options: RunOptions) -> None:
    """Raises `InputError` if `options` ask for a wider search than an interrupted run did.

    With a lower floor, or with twins added, the inputs that the interrupted run finished would be
    skipped although they have not had the wider search.
    """
    directory, state = lists.directory, lists.state
    begun = RunOptions.load(directory)
    if begun is None and (state.is_going_up or (directory / DIRECTORY).exists()):
        # Release fe7ba32 did not write `.climb.run`, so only the floor of its pass is known.
        begun = RunOptions(state.floor, options.twins)
    if begun and (options.floor < begun.floor or options.twins > begun.twins):
        given = f"`floor` {begun.floor}" + ("" if begun.twins else " and `twins=False`")
        cure = "finish its pass in that way first, with `passes` 1"
        raise InputError(f"{directory}: a run with {given} was stopped there; {cure}")
