"""Union, intersection and difference of puzzle lists, where morphs count as one puzzle.

Each list is put into subcanon form and sorted in a `PuzzleSet`, and the sorted streams are merged.
Canonicalising takes most of the time, so files that are promised to be sorted and canonical already
skip it and are streamed.
"""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self, TypeAlias, TypeVar

from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Keys, Puzzles, as_batch
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import Chunk, read_chunks
from cluehunt.formats.skipping import results_of_usable
from cluehunt.formats.streams import display_name
from cluehunt.sets.comparisons import BY_PUZZLE, Comparison, canonical_keys, comparison_named
from cluehunt.sets.merging import SortedKeys, SortedSpill, gathered, shared, united, without
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.representatives import Keyed, representatives
from cluehunt.sets.sorted_files import SortedFile
from cluehunt.sets.spill import Directory, SpillArea

# What callers give as a list: puzzles, or a file. A string is a puzzle, so a file needs a `Path`.
PuzzleList: TypeAlias = Puzzles | os.PathLike[str]
# A `PuzzleList` once it is checked: a batch, or the name of a file, with "-" for standard input.
Source: TypeAlias = Batch | str
Block = TypeVar("Block", Keyed, Keys)

_PORTION = 1 << 16  # The most puzzles of a batch in memory that are converted at a time.

_log = logging.getLogger("cluehunt")


@checked
def union(
    *lists: PuzzleList,
    by: str = "puzzle",
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> Batch:
    """Returns the puzzles that are in any of `lists`, counting morphs as one puzzle.

    Each list is either puzzles, in any form that `as_batch` takes, or the `pathlib.Path` of a file.
    A string is read as a puzzle, never as a file name. The logger "cluehunt" names any list that is
    empty. The result is a uint8 array of shape (n, 81), in subcanon form and sorted.

    `by` says which puzzles count as one: "puzzle" for morphs of each other, or "expansion",
    "solution" or "pattern" for puzzles that have the same one of those, up to morphs. (A puzzle's
    expansion is the puzzle with all its naked and hidden singles placed.) The first such puzzle in
    the lists stands for them all.

    `threads` is by default the number of cores. `memory` is a number of bytes or text such as
    "500M", and by default half of the usable memory. Files may be larger than `memory`: what
    does not fit is spilled to the directory `tmp`, by default the system's temporary directory. The
    result itself must fit in memory.

    Raises `InputError` for a bad argument, a file that cannot be read, or a puzzle that cannot be
    used: its clues clash, or `by` is "solution" and it does not have exactly one solution. For a
    puzzle that was passed in directly, the error is a `PuzzleError`, which has its index. Raises
    `CluehuntError` if `tmp` runs out of room.
    """
    return gathered(SetOperations.of(by, threads, memory, tmp).union(as_sources(*lists)))


@checked
def intersect(
    first: PuzzleList,
    *others: PuzzleList,
    by: str = "puzzle",
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> Batch:
    """Returns the puzzles of `first` that are in all the `others`, counting morphs as one puzzle.

    Each list is either puzzles or the `pathlib.Path` of a file. The result is a uint8 array of
    shape (n, 81), in subcanon form and sorted. If `by` is "expansion", "solution" or "pattern",
    puzzles match when they share that, up to morphs, and the result has the earliest puzzle of
    `first` for each match.

    `threads`, `memory`, `tmp` and the errors are as in `union`: files may be larger than `memory`,
    and a list or an argument that cannot be used raises `InputError`.
    """
    return gathered(
        SetOperations.of(by, threads, memory, tmp).intersect(as_sources(first, *others))
    )


@checked
def diff(
    first: PuzzleList,
    *others: PuzzleList,
    by: str = "puzzle",
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> Batch:
    """Returns the puzzles of `first` that are in none of `others`, counting morphs as one puzzle.

    Each list is either puzzles or the `pathlib.Path` of a file. The result is a uint8 array of
    shape (n, 81), in subcanon form and sorted. If `by` is "expansion", "solution" or "pattern",
    puzzles match when they share that, up to morphs, and the result has the earliest puzzle of
    `first` for each expansion, solution or pattern that `others` lack.

    `threads`, `memory`, `tmp` and the errors are as in `union`: files may be larger than `memory`,
    and a list or an argument that cannot be used raises `InputError`.
    """
    return gathered(SetOperations.of(by, threads, memory, tmp).diff(as_sources(first, *others)))


def as_sources(*lists: PuzzleList) -> list[Source]:
    return [os.fspath(one) if isinstance(one, os.PathLike) else as_batch(one) for one in lists]


def in_portions(batch: Batch) -> Iterator[Batch]:
    """Splits `batch` into slices so small that a few copies of a slice take little memory."""
    return (batch[start : start + _PORTION] for start in range(0, len(batch), _PORTION))


@dataclass(frozen=True)
class SetOperations:
    """Union, intersection and difference, with the options that they share.

    Each returns a stream of the sorted keys of puzzles in subcanon form. A warning names any list
    that holds no puzzle, because a failed download leaves such a list, and every puzzle would then
    seem to be new.
    """

    area: SpillArea
    threads: int | None = None
    canonical: bool = False  # Whether the files are promised to be sorted and in subcanon form.
    # Given a file's name, returns the function that reports the lines skipped in that file, or
    # None.
    note_for: Callable[[str], Callable[[str], None] | None] = lambda _: None
    skip_bad: bool = False
    comparison: Comparison = BY_PUZZLE  # It must be `BY_PUZZLE` if `canonical` is set.

    @classmethod
    def of(cls, by: str, threads: int | None, memory: int | None, tmp: Directory | None) -> Self:
        return cls(SpillArea.of(memory, tmp), threads, comparison=comparison_named(by))

    def union(self, sources: Sequence[Source]) -> Iterator[Keys]:
        check_stdin_once(sources)
        if self.comparison != BY_PUZZLE:
            return self._representatives(sources, [], if_listed=False)
        return self.keys_in_any(sources)

    def intersect(self, sources: Sequence[Source]) -> Iterator[Keys]:
        check_stdin_once(sources)
        if self.comparison == BY_PUZZLE:
            return self.keys_in_all(sources)
        if len(sources) == 1:
            return self.union(sources)
        return self._representatives(sources[:1], self.keys_in_all(sources[1:]), if_listed=True)

    def diff(self, sources: Sequence[Source]) -> Iterator[Keys]:
        check_stdin_once(sources)
        if self.comparison != BY_PUZZLE:
            others = self.keys_in_any(sources[1:])
            yield from self._representatives(sources[:1], others, if_listed=False)
        else:
            area = self.area.share(2)
            yield from without(self._union(sources[:1], area), self._union(sources[1:], area), area)

    def keyed(self, chunk: Chunk) -> Iterator[Keyed]:
        """Yields the puzzles of `chunk` with their comparison keys.

        A puzzle that has no key, such as one without a unique solution to compare, is skipped with
        a note if `skip_bad` is set. Otherwise it raises `InputError`.
        """

        def with_keys(part: Chunk) -> Iterator[Keyed]:
            keys = self.comparison.keys(part.puzzles, self.threads)
            yield Keyed(part.puzzles, keys, part.tags or [])

        on_skip = (self.note_for(chunk.name) or _log.warning) if self.skip_bad else None
        return results_of_usable(chunk, with_keys, on_skip)

    def keys_in_any(self, sources: Sequence[Source]) -> Iterator[Keys]:
        """Yields the sorted comparison keys that occur in any of `sources`."""
        yield from self._union(sources, self.area)

    def keys_in_all(self, sources: Sequence[Source]) -> Iterator[Keys]:
        """Yields the sorted comparison keys that occur in every one of `sources`."""
        area = self.area.share(2)
        result = self._union(sources[:1], area)
        for count, source in enumerate(sources[1:]):
            if count and (not self.canonical or count % area.fan_in == 0):
                # Writing the intersection so far to disk frees the memory and the open files of the
                # lists that went into it.
                result = SortedSpill(result, area)
            result = shared(result, self._union([source], area), area)
        yield from result

    def _representatives(
        self, sources: Sequence[Source], listed: SortedKeys, *, if_listed: bool
    ) -> Iterator[Keys]:
        """Yields the sorted subcanon keys of the puzzles that `representatives` picks."""
        parts = chain(*(_noting_if_empty(one, self._parts(one, marks=False)) for one in sources))
        chosen = PuzzleSet(self.area.share(4))
        for portion, first in representatives(parts, listed, self.area, if_listed=if_listed):
            chosen.add(canonical_keys(portion.puzzles[first], self.threads))
        yield from chosen

    def _union(self, sources: Sequence[Source], area: SpillArea) -> SortedKeys:
        lists = [_noting_if_empty(source, self._keys(source, area)) for source in sources]
        return united(lists, area) if self.canonical else PuzzleSet(area, chain(*lists))

    def _keys(self, source: Source, area: SpillArea) -> Iterable[Keys]:
        """Returns the comparison keys of the puzzles of `source`, in their original order."""
        if self.canonical and isinstance(source, str):
            return SortedFile(source, self.note_for(source), self.skip_bad, area.memory)
        return (part.keys for part in self._parts(source, marks=self.comparison.takes_patterns))

    def _parts(self, source: Source, *, marks: bool) -> Iterator[Keyed]:
        """Yields `source` in parts, with keys. With `marks`, a file may hold bare patterns."""
        if isinstance(source, str):
            chunks = read_chunks(
                [source],
                note=self.note_for(source),
                skip_bad=self.skip_bad,
                tags=Tags.NONE,
                marks=marks,
                memory=self.area.memory,
            )
            yield from chain.from_iterable(map(self.keyed, chunks))
            return
        for number, batch in enumerate(in_portions(source)):
            try:
                keys = self.comparison.keys(batch, self.threads)
            except PuzzleError as error:
                raise PuzzleError(number * _PORTION + error.index, error.cause) from None
            yield Keyed(batch, keys, [])


def _noting_if_empty(source: Source, blocks: Iterable[Block]) -> Iterator[Block]:
    """Yields `blocks` unchanged, and then warns that `source` is empty if they held no puzzle."""
    puzzles = 0
    for block in blocks:
        puzzles += len(block.keys if isinstance(block, Keyed) else block)
        yield block
    if not puzzles:
        name = display_name(source) if isinstance(source, str) else "a list that was passed in"
        _log.warning("%s is empty: it holds no puzzle", name)


def check_stdin_once(sources: Sequence[Source]) -> None:
    if sum(isinstance(source, str) and source == "-" for source in sources) > 1:
        raise InputError("standard input can be read only once; name a file for the other list")
