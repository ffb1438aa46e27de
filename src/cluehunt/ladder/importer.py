"""Takes in the files of a ladder that were made or changed by hand, and deletes none of them.

A *piece* is a file whose puzzles belong in one of the lists, such as `35.doingup.part00`, or a list
that is not in the ladder's own form. Pieces are canonicalised and merged into their lists. Each
file is then stamped with its size and time, so it is read again only if it changes.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import numpy as np

from cluehunt.core.batch import Batch, Keys, clue_counts, find_clashes, unpack
from cluehunt.core.solving import Verdict, check
from cluehunt.core.wording import counted
from cluehunt.errors import InputError
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import read_chunks
from cluehunt.ladder.lists import (
    DOING,
    NAME_PATTERN,
    NEW,
    NEXT_KIND,
    LadderLists,
    ListName,
    name_of,
    with_progress,
)
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.sets.merging import SortedSpill
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.sorted_files import SortedFile

_PIECE = re.compile(
    rf"{NAME_PATTERN}(?:\.zst|\.gz)?\.(?:part|original)\w*(|\.ss|\.ms)(?:\.zst|\.gz|\.xz)?",
    re.ASCII,
)
# These pieces hold results of {+1}: puzzles with a single solution, and those with multiple ones.
_KIND_OF_RESULTS = {".ss": NEW, ".ms": DOING}


def list_for(path: Path) -> ListName | None:
    """The list that a file is or belongs in, or None if its name is not a ladder's.

    For example, `35.doneup.part00` belongs in `35.doneup`, and its results `35.doneup.part00.ss`,
    which have one more clue, in `36.new`.
    """
    if not (match := _PIECE.fullmatch(path.name)):
        return name_of(path)
    clues, kind, results = int(match[1]), match[2], match[3]
    return ListName(clues + 1, _KIND_OF_RESULTS[results]) if results else ListName(clues, kind)


class FileImporter:
    """Checks a ladder's new and changed files, and merges the pieces into their lists."""

    def __init__(
        self, lists: LadderLists, threads: int | None, note: Callable[[str], None]
    ) -> None:
        self._lists = lists
        self._state = lists.state
        self._threads = threads
        self._note = note

    def run(self) -> None:
        """Every piece is read before any list changes, so a bad file leaves all as it was."""
        pieces = self._pieces()
        taken = {name: self._read_pieces(name, paths) for name, paths in pieces.items()}
        kept = [self._set_aside(path) for paths in pieces.values() for path in paths]
        # The lists of finished puzzles go first, so that those puzzles leave the waiting lists.
        for name in sorted(taken, key=lambda name: name.kind in NEXT_KIND):
            self._lists.merge(name, [taken[name]])
        for path in kept:
            self._state.stamp(path, 0)

    def _pieces(self) -> dict[ListName, list[Path]]:
        """The files to merge into each list. A list that is usable as it is only gets a stamp."""
        pieces, lists = defaultdict(list), self._lists.paths()
        for path in sorted(self._lists.directory.iterdir()):
            if (name := list_for(path)) is None:
                if re.match(r"\d\d?(\.|$)", path.name):
                    self._note(f"{path}: passed over: it is not named as a ladder's files are")
            elif path == lists.get(name):
                if not self._state.is_unchanged(path) and not self._stamp_if_regular(path, name):
                    pieces[name].append(path)
            elif name_of(path) or not self._state.is_unchanged(path):
                pieces[name].append(path)
        return pieces

    def _stamp_if_regular(self, path: Path, name: ListName) -> bool:
        """Stamp the list if it can be used as it is, and return whether it can.

        It cannot if any puzzle does not belong there, or if it has notes that rewriting would lose.
        """
        file, lines, is_regular = SortedFile(str(path)), 0, True
        for keys in with_progress(file, f"checking {path.name}", self._lists.progress):
            is_regular = is_regular and self._all_belong(keys, name)
            lines += len(keys)
        if is_regular and file.is_plain:
            self._state.stamp(path, lines)
        return is_regular and file.is_plain

    def _all_belong(self, keys: Keys, name: ListName) -> bool:
        """Whether the puzzles have the list's size, are canonical, and are admitted to it."""
        batch = unpack(keys)
        return (
            bool((clue_counts(batch) == name.clues).all())
            and not len(find_clashes(batch))
            and np.array_equal(canonical_keys(batch, self._threads), keys)
            and len(self._admitted(batch, name)) == len(batch)
        )

    def _admitted(self, batch: Batch, name: ListName) -> Batch:
        """The puzzles that the list may hold. `N.new` has seeds, so it takes only minimal ones."""
        if name.kind != NEW:
            return batch
        minimal: Batch = batch[check(batch, threads=self._threads) == Verdict.MINIMAL]
        return minimal

    def _read_pieces(self, name: ListName, paths: list[Path]) -> SortedSpill:
        area = self._lists.area
        blocks = (keys for path in paths for keys in self._canonical(path, name))
        step = f"taking in the pieces of {name}"
        return SortedSpill(PuzzleSet(area, with_progress(blocks, step, self._lists.progress)), area)

    def _canonical(self, path: Path, name: ListName) -> Iterator[Keys]:
        left_out = 0
        for chunk in read_chunks([str(path)], note=self._note, tags=Tags.NONE):
            clues = clue_counts(chunk.puzzles)
            for index in np.flatnonzero(clues != name.clues)[:1].tolist():
                size = counted(clues[index], "clue")
                cause = f"it has {size}, and this file is for {name.clues}; move it"
                raise InputError(f"{chunk.place(index)}: {cause}")
            fit = self._admitted(chunk.puzzles, name)
            left_out += len(clues) - len(fit)
            yield canonical_keys(fit, self._threads)
        if left_out:
            self._note(f"{path}: left out the puzzles that are not minimal: {left_out:,}")

    def _set_aside(self, path: Path) -> Path:
        """Rename a list such as `36` to `36.original`, and return the file's path from now on.

        The user's file is then safe from the merge. Its new name is that of a piece, so after a
        crash it is taken in again.
        """
        if not name_of(path):
            return path
        names = (path.with_name(f"{path.name}.original{number or ''}") for number in count())
        original = path.rename(next(name for name in names if not name.exists()))
        self._note(f"{path}: taken in, in subcanon form; the file is kept as {original.name}")
        return original
