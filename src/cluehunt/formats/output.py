"""Files that appear whole or not at all, compressed if their name says so."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, cast

from cluehunt.batch import Puzzles, as_batch
from cluehunt.errors import InputError
from cluehunt.formats.lines import set_lines

_ROWS_PER_WRITE = 1 << 16


def write(path: str | os.PathLike[str], puzzles: Puzzles) -> None:
    """Write puzzles, one a line, as they are; compressed if `path` ends in .gz or .zst."""
    with open_output(os.fspath(path)) as file:
        write_lines(file, puzzles, bare=True)


def write_lines(file: IO[bytes], puzzles: Puzzles, *, bare: bool) -> None:
    batch = as_batch(puzzles, allow_clashes=True)
    for start in range(0, len(batch), _ROWS_PER_WRITE):
        file.write(set_lines(batch[start : start + _ROWS_PER_WRITE], bare=bare))


@contextmanager
def open_output(path: str | None, *, suffix: str = "") -> Iterator[IO[bytes]]:
    """Standard output for None or `-`; else the file `path + suffix`, compressed as `path` says."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _destination(path + suffix) as file, _compressing(file, path) as stream:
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
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with _opened(draft, "xb", path) as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _destination(path: str) -> AbstractContextManager[IO[bytes]]:
    return replacing(Path(path)) if is_plain_file(path) else _opened(Path(path), "ab", Path(path))


def _opened(path: Path, mode: str, shown: Path) -> IO[bytes]:
    try:
        return path.open(mode)
    except OSError as error:
        raise InputError(f"{shown}: cannot be written: {error.strerror}") from None


def _compressing(file: IO[bytes], name: str) -> AbstractContextManager[IO[bytes]]:
    if name.endswith(".gz"):
        import gzip

        # No name and no time in the header: equal results give equal files.
        return cast(IO[bytes], gzip.GzipFile("", "wb", 6, file, mtime=0))
    if name.endswith(".zst"):
        import zstandard

        compressor = zstandard.ZstdCompressor(write_checksum=True)
        return cast(IO[bytes], compressor.stream_writer(file, closefd=False))
    return nullcontext(file)
