"""Checks and merges the files that a user has put into a ladder or edited. It deletes none.

A *piece* is a file whose puzzles belong in one of the lists, such as `35.doingup.part00`, or a list
that is not in the ladder's own form. Pieces are canonicalised and merged into their lists. Each
file is then *stamped*: its size and modification time are recorded, so that it is read again only
if it changes.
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
# Pieces with these endings hold results of {+1}: `.ss` those with a single solution, and `.ms`
# those with multiple solutions.
_KIND_OF_RESULTS = {".ss": NEW, ".ms": DOING}


def list_for(path: Path) -> ListName | None:
    """Returns the list that the puzzles in `path` belong in, or None if its name does not say.

    For example, `35.doneup.part00` belongs in `35.doneup`. Its results, `35.doneup.part00.ss`, have
    one more clue and belong in `36.new`.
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
        """Checks the new and changed files, and merges the pieces into their lists.

        Every piece is read before any list changes, so a bad file leaves all the lists as they
        were.
        """
        pieces = self._pieces()
        taken = {name: self._read_pieces(name, paths) for name, paths in pieces.items()}
        kept = [self._set_aside(path) for paths in pieces.values() for path in paths]
        # `N` and `N.doneup` are merged first, so that the merges into `N.new` and `N.doingup` can
        # leave out the puzzles that have been searched.
        for name in sorted(taken, key=lambda name: name.kind in NEXT_KIND):
            self._lists.merge(name, [taken[name]])
        for path in kept:
            self._state.stamp(path, 0)

    def _pieces(self) -> dict[ListName, list[Path]]:
        """Returns the files to merge into each list.

        A new or changed list that can be used as it is gets a stamp, and is not returned.
        """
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
        """Stamps the list file `path` if it can be used as it is, and returns whether it can.

        It cannot if any puzzle fails `_all_belong`, or if the file holds anything but puzzles and
        clue counts, such as notes that a rewrite would lose.
        """
        file, lines, is_regular = SortedFile(str(path)), 0, True
        for keys in with_progress(file, f"checking {path.name}", self._lists.progress):
            is_regular = is_regular and self._all_belong(keys, name)
            lines += len(keys)
        if is_regular and file.is_plain:
            self._state.stamp(path, lines)
        return is_regular and file.is_plain

    def _all_belong(self, keys: Keys, name: ListName) -> bool:
        """Returns whether all the puzzles may stand in the list `name` as they are.

        They must have the list's number of clues, be in subcanon form, have no clashing clues, and
        pass `_admitted`.
        """
        batch = unpack(keys)
        return (
            bool((clue_counts(batch) == name.clues).all())
            and not len(find_clashes(batch))
            and np.array_equal(canonical_keys(batch, self._threads), keys)
            and len(self._admitted(batch, name)) == len(batch)
        )

    def _admitted(self, batch: Batch, name: ListName) -> Batch:
        """Returns the puzzles of `batch` that the list `name` may hold.

        `N.new` holds seeds, so it takes only minimal puzzles. The other lists take any puzzle.
        """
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
        """Yields the subcanon keys of the puzzles in `path` that the list `name` may hold.

        Raises `InputError` if a puzzle has the wrong number of clues for that list.
        """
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
        """Renames a list file such as `36` to `36.original`, and returns its new path.

        The merge then cannot overwrite the user's file. The new name is that of a piece, so after a
        crash the file is imported again. A file that is already named as a piece keeps its path.
        """
        if not name_of(path):
            return path
        names = (path.with_name(f"{path.name}.original{number or ''}") for number in count())
        original = path.rename(next(name for name in names if not name.exists()))
        self._note(f"{path}: taken in, in subcanon form; the file is kept as {original.name}")
        return original
