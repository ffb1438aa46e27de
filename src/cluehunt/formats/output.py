"""Files that appear whole or not at all, compressed if their name says so."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from cluehunt.core.batch import Keys, Puzzles, as_batch, pack
from cluehunt.formats.compression import compressing, suffix_by_name
from cluehunt.system.files import open_for_writing, replacing
from cluehunt.system.variant import kernel

_ROWS_PER_WRITE = 1 << 13


def write(path: str | os.PathLike[str], puzzles: Puzzles) -> None:
    """Write puzzles, one a line, as they are.

    The file is compressed if `path` ends in .gz, .zst, .xz or .bz2.
    """
    with open_output(os.fspath(path)) as file:
        write_keys(file, [pack(as_batch(puzzles, allow_clashes=True))], bare=True)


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
def open_output(path: str | None, *, suffix: str = "") -> Iterator[IO[bytes]]:
    """Standard output for None or `-`; otherwise the file `path + suffix`.

    `path` alone says how the file is compressed, so `list.gz` with the suffix `.36` is gzip.
    """
    if path is None or path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _destination(path + suffix) as file, compressing(file, suffix_by_name(path)) as stream:
        yield stream


def is_plain_file(path: str | None) -> bool:
    """Whether output to `path` is a file that is replaced, and not a pipe or a device."""
    if path is None or path == "-" or path.startswith(("/dev/std", "/dev/fd/")):
        return False
    return Path(path).is_file() or not Path(path).exists()


def _destination(path: str) -> AbstractContextManager[IO[bytes]]:
    return (
        replacing(Path(path))
        if is_plain_file(path)
        else open_for_writing(Path(path), "ab", Path(path))
    )
