"""A ladder's lists: for each number of clues N, up to four sorted files.

`N` holds the minimal puzzles that have been used as seeds, and `N.new` those that have not been
used yet. `N.doingup` holds the puzzles with several solutions that wait for {+1}, the move that
adds one clue, and `N.doneup` holds those on which it has run. A list changes only by a merge into a
new file that then replaces it, so a crash leaves either the old list or the new one. The price is
that every change rewrites the whole list.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cluehunt.core.batch import Keys
from cluehunt.formats.output import write_keys
from cluehunt.ladder.state import LadderState, writing
from cluehunt.sets.merging import SortedKeys, count, united, without
from cluehunt.sets.sorted_files import SortedFile
from cluehunt.sets.spill import SpillArea

# A callback that is given the name of a step, its lines done, and their total if that is known.
Progress: TypeAlias = Callable[[str, int, int | None], None]

# The kinds of list, each given by the ending of its files' names.
USED, NEW, DOING, DONE = "", ".new", ".doingup", ".doneup"
# For each kind of waiting list, the kind that its puzzles move to once they have been searched.
NEXT_KIND = {NEW: USED, DOING: DONE}

NAME_PATTERN = r"([1-9]\d?|0)(|\.new|\.doingup|\.doneup)"
_LIST = re.compile(rf"{NAME_PATTERN}(?:\.zst|\.gz)?", re.ASCII)


class ListName(NamedTuple):
    """Identifies a list, whatever its compression. `ListName(36, NEW)` prints as `36.new`."""

    clues: int
    kind: str

    def __str__(self) -> str:
        return f"{self.clues}{self.kind}"


def name_of(path: Path) -> ListName | None:
    """Returns the list that `path` is named as, such as `36.new` for `36.new.zst`, or None."""
    match = _LIST.fullmatch(path.name)
    return ListName(int(match[1]), match[2]) if match else None


def with_progress(blocks: Iterable[Keys], step: str, progress: Progress) -> Iterator[Keys]:
    """Yields `blocks` unchanged, and tells `progress` how many keys have been yielded so far."""
    lines = 0
    for block in blocks:
        yield block
        lines += len(block)
        progress(step, lines, None)


class LadderLists:
    """Reads and rewrites the lists in a ladder's directory. An empty list has no file."""

    def __init__(
        self,
        directory: Path,
        state: LadderState,
        area: SpillArea,
        compress: bool,
        progress: Progress,
    ) -> None:
        self.directory = directory
        self.state = state
        self.area = area
        self.progress = progress
        is_packed = compress or any(path.suffix == ".zst" for path in self.paths().values())
        self._suffix = ".zst" if is_packed else ""

    def paths(self) -> dict[ListName, Path]:
        """Returns each list's file. If both `36` and `36.zst` exist, `36.zst` is the list."""
        return {name: path for path in sorted(self.directory.iterdir()) if (name := name_of(path))}

    def sizes(self, kind: str) -> list[int]:
        """Returns the clue counts that have a list of that `kind`, in ascending order."""
        return sorted(name.clues for name in self.paths() if name.kind == kind)

    def counts(self, kind: str) -> dict[int, int]:
        """Returns the length of each list of that `kind` by its clue count, most clues first."""
        paths = sorted(self.paths().items(), reverse=True)
        return {name.clues: self._lines(path) for name, path in paths if name.kind == kind}

    def read(self, name: ListName) -> SortedKeys:
        path = self.paths().get(name)
        return SortedFile(str(path)) if path else ()

    def merge(self, name: ListName, additions: Iterable[SortedKeys] = ()) -> None:
        """Rewrites the list `name` with the keys of `additions` merged into it.

        A list of waiting puzzles also loses the puzzles that have been searched: `36.new` loses
        those in `36`, and `35.doingup` loses those in `35.doneup`.
        """
        blocks = united([*additions, self.read(name)], self.area)
        if name.kind in NEXT_KIND:
            blocks = without(
                blocks, self.read(ListName(name.clues, NEXT_KIND[name.kind])), self.area
            )
        path = self.paths().get(name) or self.directory / f"{name}{self._suffix}"
        first = next(blocks, None)
        if first is None:
            path.unlink(missing_ok=True)
            self.state.stamps.pop(path.name, None)
        else:
            blocks = with_progress(chain([first], blocks), f"writing {path.name}", self.progress)
            with writing(path) as file:
                lines = write_keys(file, blocks)
            self.state.stamp(path, lines)
        self.state.save(self.directory)

    def _lines(self, path: Path) -> int:
        if self.state.is_unchanged(path):
            return self.state.lines(path)
        return count(SortedFile(str(path)))
