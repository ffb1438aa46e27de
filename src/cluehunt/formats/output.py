"""The one way to write output: whole or reported, and compressed if the file's name says so.

A file appears only when it is whole. Work that was stopped goes to `FILE.partial`, so that it
cannot be taken for all. A failure is an `OSError` whose `filename` names the output.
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
    """Write puzzles, one a line, as they are. Each may have one of the `tags` after a tab.

    `puzzles` may also be a data frame, or columns such as `read_tagged` gives. Its column "puzzle"
    is written, and the others make the tag, with tabs between them. The file is compressed if
    `path` ends in .gz, .zst, .xz or .bz2.
    """
    batch, lines_tags = tagged_batch(puzzles, tags)
    with open_output(os.fspath(path)) as file:
        for start in range(0, len(batch), _ROWS_PER_WRITE):
            rows = slice(start, start + _ROWS_PER_WRITE)
            file.write(join_columns([characters(batch[rows])], lines_tags and lines_tags[rows]))


def write_keys(file: IO[bytes], blocks: Iterable[Keys], *, bare: bool = False) -> int:
    """Write `puzzle TAB clues`, or the puzzle alone, and return the number of lines."""
    lines = 0
    for keys in blocks:
        for start in range(0, len(keys), _ROWS_PER_WRITE):
            rows = keys[start : start + _ROWS_PER_WRITE]
            file.write(kernel().write_lines(rows.view(np.uint8), bare).data)
        lines += len(keys)
    return lines


@contextmanager
def open_output(path: str | None, *, instead: Path | None = None) -> Iterator[IO[bytes]]:
    """Standard output for None or `-`; otherwise the file `path`, or in its format `instead`."""
    if path is None or path == "-":
        with naming_errors(STANDARD_OUTPUT), telling_closed_pipes(), _standard_output() as file:
            yield file
        return
    check_destination(path)
    destination = replacing(instead or Path(path)) if is_plain_file(path) else _device(path)
    with destination as file, compressing(file, suffix_by_name(path)) as stream:
        yield stream


def is_terminal(path: str | None) -> bool:
    """Whether `open_output(path)` would write to standard output, and that is a terminal."""
    return path in (None, "-") and sys.stdout is not None and sys.stdout.isatty()


def write_parts(path: str | None, parts: Iterable[bytes], note: Callable[[str], None]) -> None:
    """Write each part as it is made. If that is stopped, `note` is told where the parts went."""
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
        # Under PYTHONUNBUFFERED, a write may take only some of its bytes. A buffer takes them all.
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


@contextmanager
def _device(path: str) -> Iterator[IO[bytes]]:
    with naming_errors(path), open_for_writing(Path(path), "ab", Path(path)) as file:
        yield file
