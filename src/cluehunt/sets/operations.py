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
# The same once it is checked: a batch, or the name of a file, with "-" for standard input.
Source: TypeAlias = Batch | str
Block = TypeVar("Block", Keyed, Keys)

_PORTION = 1 << 16

_log = logging.getLogger("cluehunt")


@checked
def union(
    *lists: PuzzleList,
    by: str = "puzzle",
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> Batch:
    """The puzzles that are in any list, up to morphs, sorted, in subcanon form.

    A list is puzzles, or the `Path` of a file. Files may be larger than `memory`: they spill to the
    directory `tmp`. With `by` "expansion", "solution" or "pattern", all the puzzles that share one
    count as one, and the first of them is given.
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
    """The puzzles that are in every list, up to morphs. See `union`."""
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
    """The puzzles of the first list that are in no other, up to morphs. See `union`."""
    return gathered(SetOperations.of(by, threads, memory, tmp).diff(as_sources(first, *others)))


def as_sources(*lists: PuzzleList) -> list[Source]:
    return [os.fspath(one) if isinstance(one, os.PathLike) else as_batch(one) for one in lists]


def in_portions(batch: Batch) -> Iterator[Batch]:
    """The batch in parts that are small enough for a few copies of one not to matter."""
    return (batch[start : start + _PORTION] for start in range(0, len(batch), _PORTION))


@dataclass(frozen=True)
class SetOperations:
    """The three operations, with the options that they share. Each gives a sorted stream.

    The log names any list that holds no puzzle. A download that failed leaves such a list, and
    every puzzle would then seem to be new.
    """

    area: SpillArea
    threads: int | None = None
    canonical: bool = False  # The files are promised to be sorted and in subcanon form.
    # For the name of a file, the function to tell of the lines that are left out of it.
    note_for: Callable[[str], Callable[[str], None] | None] = lambda _: None
    skip_bad: bool = False
    comparison: Comparison = BY_PUZZLE  # No other goes with `canonical`.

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
        """Gives a chunk's puzzles their keys. One that has none is skipped, or is an error."""

        def with_keys(part: Chunk) -> Iterator[Keyed]:
            keys = self.comparison.keys(part.puzzles, self.threads)
            yield Keyed(part.puzzles, keys, part.tags or [])

        on_skip = (self.note_for(chunk.name) or _log.warning) if self.skip_bad else None
        return results_of_usable(chunk, with_keys, on_skip)

    def keys_in_any(self, sources: Sequence[Source]) -> Iterator[Keys]:
        yield from self._union(sources, self.area)

    def keys_in_all(self, sources: Sequence[Source]) -> Iterator[Keys]:
        area = self.area.share(2)
        result = self._union(sources[:1], area)
        for count, source in enumerate(sources[1:]):
            if count and (not self.canonical or count % area.fan_in == 0):
                # Putting the result on disk frees the memory and files of the lists so far.
                result = SortedSpill(result, area)
            result = shared(result, self._union([source], area), area)
        yield from result

    def _representatives(
        self, sources: Sequence[Source], listed: SortedKeys, *, if_listed: bool
    ) -> Iterator[Keys]:
        parts = chain(*(_noting_if_empty(one, self._parts(one, marks=False)) for one in sources))
        chosen = PuzzleSet(self.area.share(4))
        for portion, first in representatives(parts, listed, self.area, if_listed=if_listed):
            chosen.add(canonical_keys(portion.puzzles[first], self.threads))
        yield from chosen

    def _union(self, sources: Sequence[Source], area: SpillArea) -> SortedKeys:
        lists = [_noting_if_empty(source, self._keys(source, area)) for source in sources]
        return united(lists, area) if self.canonical else PuzzleSet(area, chain(*lists))

    def _keys(self, source: Source, area: SpillArea) -> Iterable[Keys]:
        """The keys by which the list's puzzles are compared, in the order of the list."""
        if self.canonical and isinstance(source, str):
            return SortedFile(source, self.note_for(source), self.skip_bad, area.memory)
        return (part.keys for part in self._parts(source, marks=self.comparison.takes_patterns))

    def _parts(self, source: Source, *, marks: bool) -> Iterator[Keyed]:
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
