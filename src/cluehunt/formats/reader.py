"""Reads puzzles in chunks, remembering where each came from."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from cluehunt.batch import CELL_OF_BYTE, Batch, Indices, describe_clash, find_clashes, join
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.streams import display_name, line_blocks

_CELLS = re.compile(rb"[0-9.*_-]{40,}")
_SEPARATORS = b" \t,;"


@dataclass(frozen=True)
class Chunk:
    """Puzzles that follow each other in one file."""

    puzzles: Batch
    tags: list[bytes] | None  # What else stood on each one's line; None if nothing did.
    name: str
    lines: Indices

    def place(self, index: int) -> str:
        return f"{self.name}, line {self.lines[index]}"


class Listing:
    """Whole files in one batch."""

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        self._chunks = list(chunks)
        self.puzzles = join(chunk.puzzles for chunk in self._chunks)

    def place(self, index: int) -> str:
        for chunk in self._chunks:
            if index < len(chunk.puzzles):
                return chunk.place(index)
            index -= len(chunk.puzzles)
        raise IndexError(index)


@contextmanager
def located(source: Chunk | Listing) -> Iterator[None]:
    """Turn an error about a puzzle of `source` into one that names its file and line."""
    try:
        yield
    except PuzzleError as error:
        raise InputError(f"{source.place(error.index)}: {error.cause}") from None


def read(*paths: str | os.PathLike[str]) -> Batch:
    """The puzzles of the files, in order, as they stand there; `-` is standard input."""
    return join(chunk.puzzles for chunk in read_chunks(os.fspath(path) for path in paths))


def read_chunks(
    paths: Iterable[str],
    *,
    allow_clashes: bool = False,
    note: Callable[[str], None] = lambda _: None,
) -> Iterator[Chunk]:
    for path in paths:
        name, found, passed_over = display_name(path), 0, 0
        for first, block in line_blocks(path):
            chunk, others = _parse_lines(name, first, block)
            passed_over += others
            found += len(chunk.puzzles)
            for index in [] if allow_clashes else find_clashes(chunk.puzzles)[:1]:
                raise InputError(f"{chunk.place(index)}: {describe_clash(chunk.puzzles[index])}")
            if len(chunk.puzzles):
                yield chunk
        if passed_over and not found:
            raise InputError(f"{name}: there is text, but no puzzle; a puzzle is 81 cells")
        if passed_over:
            note(f"{name}: passed over {passed_over} line(s) without a puzzle")


def _parse_lines(name: str, first: int, block: bytes) -> tuple[Chunk, int]:
    cells, tags, numbers, others = [], [], [], 0
    for number, line in enumerate(block.split(b"\n"), first):
        line = line.strip()
        if not line or line.startswith(b"#"):
            continue
        if not (match := _CELLS.search(line)):
            others += 1
            continue
        if len(match[0]) != 81:
            cause = f"it has {len(match[0])} cells, and a puzzle has 81; mend or delete the line"
            raise InputError(f"{name}, line {number}: {cause}")
        around = line[: match.start()].rstrip(_SEPARATORS), line[match.end() :].lstrip(_SEPARATORS)
        cells.append(match[0])
        tags.append(b" ".join(filter(None, around)))
        numbers.append(number)
    puzzles = np.frombuffer(b"".join(cells).translate(CELL_OF_BYTE), np.uint8).reshape(-1, 81)
    return Chunk(puzzles, tags if any(tags) else None, name, np.array(numbers, np.intp)), others
