"""Writes output to a file or to standard output, compressed if the file's name asks for it.

A file is written under a temporary name, and renamed only when it is complete. The output of work
that was stopped goes to `FILE.partial`, so that it cannot be mistaken for the full result. A failed
write raises an `OSError` whose `filename` names the output.
"""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from cluehunt.arguments import checked
from cluehunt.core.batch import Keys, Puzzles, characters
from cluehunt.errors import InputError
from cluehunt.formats.compression import compressing, suffix_by_name
from cluehunt.formats.destinations import check_destination, is_plain_file, unused_partial
from cluehunt.formats.lines import join_columns
from cluehunt.formats.tables import Table, tagged_batch
from cluehunt.system.files import drafting, naming_errors, open_for_writing, replacing
from cluehunt.system.signals import signals_deferred
from cluehunt.system.streams import telling_closed_pipes
from cluehunt.system.variant import kernel

STANDARD_OUTPUT = "standard output"
_ROWS_PER_WRITE = 1 << 13


@checked
def write(
    path: str | os.PathLike[str], puzzles: Puzzles | Table, tags: Iterable[object] | None = None
) -> None:
    """Writes `puzzles` to the file `path`, one a line, as 81 characters with `.` for a blank.

    `puzzles` is one puzzle or many, in any form that `as_batch` takes. They keep their order and
    are not canonicalised, and their clues may clash. `tags`, if given, has one value for each
    puzzle, which is written after it and a tab. None and NaN give no tag.

    `puzzles` may also be a data frame, or a mapping of columns such as `read_tagged` returns. Its
    column "puzzle" is written. Unless `tags` is given, its other columns make the tag, with tabs
    between them.

    The file is compressed if `path` ends in .gz, .zst, .xz or .bz2. An existing file is replaced
    only once the new one is complete. `-` is standard output.

    Raises `PuzzleError` for a malformed puzzle, or a tag with a line break. Raises `InputError` if
    the tags and the puzzles differ in number, if a table has no column "puzzle", or if `path`
    cannot be used, such as a directory, a campaign's own file or a name that ends in .zip. A write
    that fails, as on a full disk, raises `OSError`.
    """
    batch, lines_tags = tagged_batch(puzzles, tags)
    with open_output(os.fspath(path)) as file:
        for start in range(0, len(batch), _ROWS_PER_WRITE):
            rows = slice(start, start + _ROWS_PER_WRITE)
            file.write(join_columns([characters(batch[rows])], lines_tags and lines_tags[rows]))


def write_keys(file: IO[bytes], blocks: Iterable[Keys], *, bare: bool = False) -> int:
    """Writes a line for each packed puzzle in `blocks`, and returns the number of lines.

    A line has the puzzle, a tab and the number of clues. With `bare`, it has only the puzzle.
    """
    lines = 0
    for keys in blocks:
        for start in range(0, len(keys), _ROWS_PER_WRITE):
            rows = keys[start : start + _ROWS_PER_WRITE]
            file.write(kernel().write_lines(rows.view(np.uint8), bare).data)
        lines += len(keys)
    return lines


@contextmanager
def open_output(path: str | None, *, instead: Path | None = None) -> Iterator[IO[bytes]]:
    """Opens the file `path` for writing, or standard output if `path` is None or `-`.

    A regular file appears only if the `with` block ends without an error. If `instead` is given,
    that file is written in place of the regular file `path`, but still with the compression that
    the name `path` asks for.
    """
    if path is None or path == "-":
        with naming_errors(STANDARD_OUTPUT), telling_closed_pipes(), _standard_output() as file:
            yield file
        return
    check_destination(path)
    destination = replacing(instead or Path(path)) if is_plain_file(path) else _device(path)
    with destination as file, compressing(file, suffix_by_name(path)) as stream:
        yield stream


def is_terminal(path: str | None) -> bool:
    """Returns whether `open_output(path)` would write to standard output, and it is a terminal."""
    return path in (None, "-") and sys.stdout is not None and sys.stdout.isatty()


def write_parts(path: str | None, parts: Iterable[bytes], note: Callable[[str], None]) -> None:
    """Writes each of `parts` to `path` as soon as it is made.

    If Ctrl-C or a lack of memory stops the writing of a regular file, the parts so far are saved as
    `PATH.partial`, and `note` is called with a message that names that file.
    """
    if not is_plain_file(path):
        with open_output(path) as file:
            for part in parts:
                file.write(part)
                file.flush()
        return
    check_destination(path)
    with drafting(Path(path)) as draft:
        has_parts = False
        try:
            with compressing(draft.file, suffix_by_name(path)) as stream:
                for part in parts:
                    with signals_deferred():
                        stream.write(part)
                        has_parts = True
        except (KeyboardInterrupt, MemoryError):
            if has_parts:
                draft.commit(partial := unused_partial(path))
                note(f"cluehunt: the output is not complete; the lines so far are in {partial}")
            raise
        draft.commit(Path(path))


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    if sys.stdout is None:
        raise InputError("standard output is closed; name a file")
    sys.stdout.flush()
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, the stream is raw, and a write may take only some of its bytes. A
        # buffered file always takes them all.
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


@contextmanager
def _device(path: str) -> Iterator[IO[bytes]]:
    with naming_errors(path), open_for_writing(Path(path), "ab", Path(path)) as file:
        yield file
