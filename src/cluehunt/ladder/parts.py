"""Runs a move over a long list, saving its results in parts so that a stop loses little.

Rewriting a list after every batch would cost too much, so results wait in `climb.parts/` until they
are merged. A part is one file for each list that it adds to, such as `37.new.SERIAL.zst`, and then
a file of *marks*, such as `36.plus.SERIAL.zst`, which lists the inputs that the part has finished.

A part ends at two million lines, counting both inputs and results, or once it has taken a tenth of
the time that the move has run on its list so far. That time limit is kept between 2 seconds and 10
minutes.

The marks are written last, and merging a result twice does no harm. So a resumed run only has to
skip the inputs that are marked. A kill costs at most the part that was not yet saved. Ctrl-C saves
that part, and loses only the batches in flight.
"""

import re
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from cluehunt.compute.executor import Executor
from cluehunt.compute.move import Move
from cluehunt.compute.sweep import Sweep, SweepOutput
from cluehunt.core.batch import Batch, clue_counts, pack, to_strings, unpack
from cluehunt.errors import CluehuntError, SchedulerError
from cluehunt.formats.output import write_keys
from cluehunt.ladder.lists import DOING, NEW, LadderLists, ListName, with_progress
from cluehunt.ladder.state import writing
from cluehunt.sets.merging import SortedKeys, count, united, without
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.sorted_files import SortedFile
from cluehunt.system.files import remove_stale_drafts, sync_directory

DIRECTORY = "climb.parts"
# A part is saved once it has this many lines, counting both inputs and results.
MOST_LINES = 2_000_000
# A part is also saved once it has taken a tenth of the time that the current call of
# `PartRunner.run` has run, within these bounds.
LEAST_SECONDS, MOST_SECONDS = 2, 600

_PART = re.compile(r"(\d+)(\.[a-z]+)\.\d+\.zst", re.ASCII)


class PartRunner:
    """Runs moves, keeps their results and marks as parts, and merges those into the lists."""

    def __init__(self, lists: LadderLists, executor: Executor) -> None:
        self._lists = lists
        self._executor = executor
        self._directory = lists.directory / DIRECTORY
        self._area = lists.area
        # The next three fields hold the unsaved part: its results for each list, its finished
        # inputs, and the number of results and inputs together.
        self._results: dict[ListName, PuzzleSet] = defaultdict(self._new_set)
        self._finished = self._new_set()
        self._lines = 0

    def sizes(self, kind: str) -> list[int]:
        """Returns the clue counts for which parts hold results for a list of that `kind`."""
        return sorted(name.clues for name in self._files() if name.kind == kind)

    def run(self, step: str, move: Move, inputs: Callable[[], SortedKeys], marks: ListName) -> None:
        """Runs `move` on every input that is not yet marked as finished, and saves the parts.

        `inputs` returns a fresh stream of the inputs on each call, because they are counted before
        they are searched. `marks` names the files of marks, such as `36.plus`, and `step` names the
        work in progress reports and errors. Raises `CluehuntError` if an input exceeds the move's
        limit even when it runs alone.
        """
        progress, total = self._lists.progress, count(inputs())
        left = with_progress(self._unmarked(inputs(), marks), f"{step}, counting", progress)
        before = total - count(left)
        batches = map(unpack, self._unmarked(inputs(), marks))
        sweep = Sweep(move, batches, total - before, self._executor, self._area.memory)
        began = saved = time.monotonic()
        try:
            for found in sweep.run():
                self._collect(found)
                progress(step, before + sweep.finished + len(found.finished), total)
                now = time.monotonic()
                seconds = min(max((now - began) / 10, LEAST_SECONDS), MOST_SECONDS)
                if self._lines >= MOST_LINES or now - saved >= seconds:
                    self._save(marks)
                    saved = time.monotonic()
        except (KeyboardInterrupt, MemoryError, SchedulerError):
            self._save(marks)
            raise
        self._save(marks)
        for puzzle in list(sweep.refused.values())[:1]:
            raise CluehuntError(f"{step}: {to_strings(puzzle)[0]} still waits: {move.limit}")

    def merge(self, name: ListName) -> None:
        """Merges the saved results for the list `name` into that list, and deletes their files."""
        self._lists.merge(name, self._read(name))
        self.drop(name)

    def drop(self, name: ListName) -> None:
        for path in self._files().get(name, []):
            path.unlink()

    def clear(self) -> None:
        """Deletes every part. It is called at the end of a pass, when only marks are left."""
        for name in self._files():
            self.drop(name)
        remove_stale_drafts(self._directory)
        # The directory may be missing, or may hold files that are not ours.
        with suppress(OSError):
            self._directory.rmdir()

    def _unmarked(self, inputs: SortedKeys, marks: ListName) -> SortedKeys:
        return without(inputs, united(self._read(marks), self._area), self._area)

    def _collect(self, step: SweepOutput) -> None:
        """Adds a task's results and finished inputs to the unsaved part.

        Results with one solution are bound for `N.new`, and the rest for `N.doingup`.
        """
        clues = clue_counts(step.results)
        for size in np.unique(clues).tolist():
            for kind, chosen in ((NEW, step.unique), (DOING, ~step.unique)):
                self._add(ListName(size, kind), step.results[chosen & (clues == size)])
        self._finished.add(pack(step.finished))
        self._lines += len(step.results) + len(step.finished)

    def _add(self, name: ListName, results: Batch) -> None:
        if len(results):
            self._results[name].add(pack(results))

    def _save(self, marks: ListName) -> None:
        """Writes the unsaved part to disk, with the results first and the marks last."""
        if not self._lines:
            return
        if not self._directory.exists():
            self._directory.mkdir()
            sync_directory(self._lists.directory)
        serial = time.time_ns()
        for name, puzzles in [*self._results.items(), (marks, self._finished)]:
            with writing(self._directory / f"{name}.{serial}.zst") as file:
                write_keys(file, puzzles)
        # Forget the marks before the results. If Ctrl-C comes between these lines, `run` calls
        # `_save` again, which must not write marks without their results.
        self._finished, self._lines = self._new_set(), 0
        self._results.clear()

    def _new_set(self) -> PuzzleSet:
        return PuzzleSet(self._area.share(3))

    def _read(self, name: ListName) -> list[SortedKeys]:
        return [SortedFile(str(path)) for path in self._files().get(name, [])]

    def _files(self) -> dict[ListName, list[Path]]:
        files = defaultdict(list)
        for path in sorted(self._directory.glob("*.zst")):
            if match := _PART.fullmatch(path.name):
                files[ListName(int(match[1]), match[2])].append(path)
        return files
