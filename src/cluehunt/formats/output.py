"""Files that appear whole or not at all, compressed if their name says so."""

import fcntl
import glob
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, cast

import numpy as np

from cluehunt.core.batch import Keys, Puzzles, as_batch, pack
from cluehunt.errors import InputError
from cluehunt.system.resources import kernel

_ROWS_PER_WRITE = 1 << 13


def write(path: str | os.PathLike[str], puzzles: Puzzles) -> None:
    """Write puzzles, one a line, as they are; compressed if `path` ends in .gz or .zst."""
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
    """Standard output for None or `-`; else the file `path + suffix`, compressed as `path` says."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _destination(path + suffix) as file, compressing(file, path) as stream:
        yield stream


def is_plain_file(path: str | None) -> bool:
    """Whether output to `path` is a file that is replaced, and not a pipe or a device."""
    if path is None or path == "-" or path.startswith(("/dev/std", "/dev/fd/")):
        return False
    return Path(path).is_file() or not Path(path).exists()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, sync, and rename over it. On any error `path` stays as it was."""
    target = path.resolve()
    remove_stale_drafts(target.parent, glob.escape(target.name[:100]))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with _opened(draft, "xb", path) as file:
            with suppress(OSError):  # Where there are no locks, no draft is taken for stale.
                fcntl.flock(file, fcntl.LOCK_EX)
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
            draft.replace(target)
        sync_directory(target.parent)
    except OSError as error:
        error.filename = error.filename or str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def remove_stale_drafts(directory: Path, names: str = "*") -> None:
    """Remove what killed writers of `names` left. A writer that lives has its draft locked."""
    for draft in directory.glob(f".{names}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError), draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()


def sync_directory(directory: Path) -> None:
    """Make its renames outlast a power cut, where the file system can."""
    with suppress(OSError):
        handle = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _destination(path: str) -> AbstractContextManager[IO[bytes]]:
    return replacing(Path(path)) if is_plain_file(path) else _opened(Path(path), "ab", Path(path))


def _opened(path: Path, mode: str, shown: Path) -> IO[bytes]:
    try:
        return path.open(mode)
    except OSError as error:
        raise InputError(f"{shown}: cannot be written: {error.strerror}") from None


def compressing(file: IO[bytes], name: str) -> AbstractContextManager[IO[bytes]]:
    if name.endswith(".gz"):
        import gzip

        # No name and no time in the header: equal results give equal files.
        return cast(IO[bytes], gzip.GzipFile("", "wb", 6, file, mtime=0))
    if name.endswith(".zst"):
        import zstandard

        compressor = zstandard.ZstdCompressor(write_checksum=True)
        return cast(IO[bytes], compressor.stream_writer(file, closefd=False))
    return nullcontext(file)
