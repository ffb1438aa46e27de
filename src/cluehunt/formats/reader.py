"""Reads files of puzzles in chunks, and remembers the file and line of each puzzle.

The parsers only report what they find. This module decides what becomes of damaged puzzles and
clashing clues: an error that names the file, the line and the cause, or with `skip_bad` a note.
`skip_bad` does not go past a limit on size, damaged XML, or a packed file that is damaged or cut
short.

Titles, counts and prose are passed over, and one note for each file counts those lines. A file that
is empty, or has only comments, is an empty list. A file that has other text but no puzzle is
refused, which includes a header with no rows and XML with no game in it.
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
    """Consecutive puzzles of the file `name`, with the line number of each in `lines`."""

    puzzles: Batch
    tags: list[bytes] | None  # Each puzzle's tag; None if all are empty, or tags were not wanted.
    name: str
    lines: Indices

    def place(self, index: int) -> str:
        """Returns the place of puzzle `index` for a message, such as `list.txt, line 7`."""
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
    """Turns a `PuzzleError` about a puzzle of `source` into an `InputError` with file and line."""
    try:
        yield
    except PuzzleError as error:
        raise InputError(f"{source.place(error.index)}: {error.cause}") from None


@checked
def read(
    *paths: FileName | Iterable[FileName], allow_clashes: bool = False, skip_bad: bool = False
) -> Batch:
    """Reads the puzzles of the files `paths`, and returns them as a `uint8` array of shape (n, 81).

    Each of `paths` is a file name or a list of names, and `-` is standard input. Each row of the
    result is a puzzle, with 0 for a blank. The puzzles keep their order, and are not canonicalised.

    The format is detected from the content, and one file may mix formats: a puzzle a line, CSV and
    TSV, grids of nine rows, JSON, and the files of Excel, HoDoKu, OpenSudoku, SadMan, Solo and
    SudokuWiki. A file may be packed with gzip, zstd, xz, bzip2 or zip. A blank is `.`, `0`, `*`,
    `_` or `-`, or else `x` if the puzzle has no other blank. Comments and prose are passed over. A
    list keeps its repeats, but a solver's log gives its puzzle once.

    Raises `InputError`, with the file, the line and the cause, for a damaged puzzle, a puzzle whose
    clues clash, or a file with text but no puzzle. With `allow_clashes`, clashing clues are
    accepted. With `skip_bad`, each of these faults gives a warning instead, and the reading goes
    on. A file that cannot be opened or unpacked, that is damaged XML, or that passes a limit on
    size always raises `InputError`.
    """
    names = checked_paths(paths)
    chunks = read_chunks(names, allow_clashes=allow_clashes, skip_bad=skip_bad, tags=Tags.NONE)
    return join(chunk.puzzles for chunk in chunks)


@checked
def read_tagged(
    *paths: FileName | Iterable[FileName], allow_clashes: bool = False, skip_bad: bool = False
) -> dict[str, list[str]]:
    """Reads the puzzles of the files `paths`, together with the other text on their lines.

    Returns a dict of two lists of equal length. "puzzle" has each puzzle as 81 characters, with `.`
    for a blank. "tag" has the rest of its line, or "" if there is none. The separator and quotes
    next to the puzzle are dropped, and text before and after it is joined by a space. For a puzzle
    in a JSON object, the tag is the object's other fields as JSON, without its lists and objects. A
    tag that is not UTF-8 is decoded as Windows-1252.

    `paths`, `allow_clashes`, `skip_bad` and the formats are as in `read`. Raises `InputError` for a
    file that cannot be read, a damaged puzzle, or clues that clash.
    """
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
    """Yields the puzzles of the files in chunks, as they are read.

    `allow_clashes` and `skip_bad` are as in `read`. `note` is called with a message for each fault
    that is skipped, and with a count of each file's lines that were passed over. Without `note`, a
    skipped fault gives a warning, and the count is dropped.

    `tags` chooses what is kept of each line, and `Tags.NONE` is the fastest. With `marks`, patterns
    are read too. With `links`, a line that `cluster` printed for a link gives both of its puzzles.
    `memory`, in bytes, sets the limits on the two things that cannot be streamed: the window of a
    compressed file, and one JSON value.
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
    """Yields the puzzles in `blocks`, which are the rest of the open text `name`.

    Clashing clues are accepted, and tags are dropped. The options are those of `read_chunks`.
    """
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
        """Yields the chunks of one text. Its first block that is not blank decides if it is XML."""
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
        """Yields the good puzzles in `findings`, and then raises or reports the faults.

        Unless faults are skipped, only the puzzles above the first fault are yielded.
        """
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
