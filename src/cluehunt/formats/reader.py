"""Reads puzzles in chunks, remembering where each came from.

The parsers only report what they find. This module decides what becomes of damage and clashes.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from cluehunt.arguments import checked, checked_paths
from cluehunt.core.batch import (
    Batch,
    Indices,
    describe_clash,
    empty_batch,
    find_clashes,
    join,
    to_strings,
    without_marks,
)
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.compression import StreamError
from cluehunt.formats.findings import Findings, Tags
from cluehunt.formats.programs import XML_READERS
from cluehunt.formats.streams import Blocks, display_name, texts
from cluehunt.formats.tag_text import tag_text
from cluehunt.formats.text import TextParser
from cluehunt.formats.xml_parser import XmlParser, is_xml
from cluehunt.system.resources import memory_limit

FileName: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Chunk:
    """Puzzles that follow each other in one file."""

    puzzles: Batch
    tags: list[bytes] | None  # What else stood on each one's line; None if nothing did.
    name: str
    lines: Indices

    def place(self, index: int) -> str:
        """Where a puzzle stands, for a message: `list.txt, line 7`."""
        return f"{self.name}, line {self.lines[index]}"


class Listing:
    """The puzzles of whole files in one batch, with the file and line of each."""

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        whole = list(chunks)
        self.puzzles = join(chunk.puzzles for chunk in whole)
        self._chunks = [replace(chunk, puzzles=empty_batch(), tags=None) for chunk in whole]

    def place(self, index: int) -> str:
        for chunk in self._chunks:
            if index < len(chunk.lines):
                return chunk.place(index)
            index -= len(chunk.lines)
        raise IndexError(index)


@contextmanager
def located(source: Chunk | Listing) -> Iterator[None]:
    """Turn an error about a puzzle of `source` into one that names its file and line."""
    try:
        yield
    except PuzzleError as error:
        raise InputError(f"{source.place(error.index)}: {error.cause}") from None


@checked
def read(
    *paths: FileName | Iterable[FileName], allow_clashes: bool = False, skip_bad: bool = False
) -> Batch:
    """The puzzles of the files, in order, as they stand there; `-` is standard input.

    The format is detected. A damaged puzzle, or one whose clues clash, raises `InputError`; with
    `skip_bad` it is left out, with a warning.
    """
    names = checked_paths(paths)
    chunks = read_chunks(names, allow_clashes=allow_clashes, skip_bad=skip_bad, tags=Tags.NONE)
    return join(chunk.puzzles for chunk in chunks)


@checked
def read_tagged(
    *paths: FileName | Iterable[FileName], allow_clashes: bool = False, skip_bad: bool = False
) -> dict[str, list[str]]:
    """As `read`, in two columns: "puzzle", and "tag" with all else that stood on its line."""
    columns: dict[str, list[str]] = {"puzzle": [], "tag": []}
    for chunk in read_chunks(checked_paths(paths), allow_clashes=allow_clashes, skip_bad=skip_bad):
        columns["puzzle"] += to_strings(chunk.puzzles)
        tags = chunk.tags or [b""] * len(chunk.puzzles)
        columns["tag"] += map(tag_text, tags)
    return columns


def read_chunks(
    paths: Iterable[str],
    *,
    allow_clashes: bool = False,
    note: Callable[[str], None] | None = None,
    skip_bad: bool = False,
    tags: Tags = Tags.REST,
    marks: bool = False,
    links: bool = False,
    memory: int | None = None,
) -> Iterator[Chunk]:
    """Stream the puzzles of the files.

    `note` is told of lines that were passed over or skipped. Without it, a skipped line gives a
    warning. `Tags.NONE` saves the time that it takes to cut out the tags. With `marks`, patterns
    are read too, and with `links` both ends of a link. `memory` bounds what cannot be streamed: a
    packed file's window, and a JSON value.
    """
    for path in paths:
        reader = _FileReader(
            allow_clashes, note, skip_bad, tags, memory_limit(memory), marks, links
        )
        yield from reader.read(path, texts(path, memory))


def read_blocks(
    name: str,
    blocks: Blocks,
    *,
    note: Callable[[str], None] | None,
    skip_bad: bool,
    memory: int | None,
) -> Iterator[Chunk]:
    """Stream the rest of a text that is open already. Clashes pass, and tags are dropped."""
    return _FileReader(True, note, skip_bad, Tags.NONE, memory_limit(memory)).read(
        name, [(name, blocks)]
    )


@dataclass
class _FileReader:
    """Reads one file, or all the members of one archive, with the options of `read_chunks`."""

    allow_clashes: bool
    note: Callable[[str], None] | None
    skip_bad: bool
    tags: Tags
    memory: int
    marks: bool = False
    links: bool = False
    _puzzles_met: int = 0  # Damaged puzzles count too.

    def read(self, path: str, contents: Iterable[tuple[str, Blocks]]) -> Iterator[Chunk]:
        passed_over, lines_with_several, first_passed_over = 0, 0, ""
        for name, blocks in contents:
            findings = Findings(self.tags, self.marks, self.links)
            yield from self._parse(name, blocks, findings)
            if findings.passed_over and not passed_over:
                first_passed_over = f"{name}, line {findings.first_passed_over}"
            passed_over += findings.passed_over
            lines_with_several += findings.lines_with_several
        if passed_over and not self._puzzles_met:
            cause = "there is text, but no puzzle; write 81 cells on a line, or nine rows of nine"
            self._refuse(first_passed_over, cause)
        elif self.note and (summary := _summary(passed_over, lines_with_several)):
            self.note(f"{display_name(path)}: {summary}")

    def _parse(self, name: str, blocks: Blocks, findings: Findings) -> Iterator[Chunk]:
        """The chunks of one text. Its first block that is not blank says whether it is XML."""
        parser: TextParser | XmlParser = TextParser(findings, self.memory)
        has_begun = False
        try:
            for first, block in blocks:
                if not has_begun and is_xml(block):
                    parser = XmlParser(findings, XML_READERS)
                has_begun = has_begun or not block.isspace()
                parser.feed(first, block)
                yield from self._take_chunks(name, findings)
            parser.finish()
        except StreamError as error:
            yield from self._take_chunks(name, findings)
            raise InputError(f"{name}, line {parser.line}: {error}") from None
        yield from self._take_chunks(name, findings)

    def _take_chunks(self, name: str, findings: Findings) -> Iterator[Chunk]:
        """The good puzzles found so far: up to the first fault, unless faults are skipped."""
        found, faults = findings.take()
        self._puzzles_met += len(found.lines) + len(faults)
        good = np.ones(len(found.lines), np.bool_)
        if len(good) and not self.allow_clashes:
            clues = without_marks(found.puzzles) if self.marks else found.puzzles
            clashing = find_clashes(clues)
            good[clashing] = False
            for index in clashing if self.skip_bad else clashing[:1]:
                faults.append((int(found.lines[index]), describe_clash(clues[index])))
        faults.sort(key=lambda fault: fault[0])
        if faults and not self.skip_bad:
            good &= found.lines < faults[0][0]
        if not good.all():
            found = found.select(np.flatnonzero(good))
        if len(found.lines):
            tags = found.tags if self.tags is not Tags.NONE and any(found.tags or ()) else None
            yield Chunk(found.puzzles, tags, name, found.lines)
        for line, cause in faults:
            self._refuse(f"{name}, line {line}", cause)

    def _refuse(self, place: str, cause: str) -> None:
        if not self.skip_bad:
            raise InputError(f"{place}: {cause}")
        (self.note or warnings.warn)(f"{place}: skipped: {cause}")


def _summary(passed_over: int, lines_with_several: int) -> str:
    counts = {
        "passed over {} without a puzzle": passed_over,
        "read only one puzzle from {} with several": lines_with_several,
    }
    return "; ".join(
        text.format("1 line" if count == 1 else f"{count:,} lines")
        for text, count in counts.items()
        if count
    )
