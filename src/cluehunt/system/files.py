"""Files that survive a crash: replacing one in a single step, and syncing."""

import glob
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from cluehunt.errors import InputError
from cluehunt.system.file_calls import mark_in_use, remove_unless_in_use, rename_draft, sync


class Draft(NamedTuple):
    """A hidden file that is being written, beside the one whose place it is to take."""

    file: IO[bytes]
    path: Path

    def commit(self, name: Path) -> None:
        """Sync it, and then give it that name in one step."""
        self.file.flush()
        sync(self.file.fileno())
        target = Path(os.path.realpath(name))
        rename_draft(self.file, self.path, target)
        sync_directory(target.parent)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Give a file to write, which takes the place of `path` only when it is whole and synced."""
    with drafting(path) as draft:
        yield draft.file
        draft.commit(path)


@contextmanager
def drafting(path: Path) -> Iterator[Draft]:
    """Give a draft for `path`. Unless it is committed, it is deleted and `path` stays as it was."""
    target = Path(os.path.realpath(path))
    stem = target.name[:50]  # At four bytes a character, the draft's name still fits.
    remove_stale_drafts(target.parent, glob.escape(stem))
    draft = target.with_name(f".{stem}.{os.urandom(4).hex()}.tmp")
    try:
        with naming_errors(str(path)), open_for_writing(draft, "xb", path) as file:
            mark_in_use(file)
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield Draft(file, draft)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def naming_errors(name: str) -> Iterator[None]:
    """A failed write does not say which file it was, so give such errors this name."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or name
        raise


def remove_stale_drafts(directory: Path, names: str = "*") -> None:
    """Remove the drafts that killed writers left, for the files that match the glob `names`."""
    for draft in directory.glob(f".{names}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError):
            remove_unless_in_use(draft)


def sync_directory(directory: Path) -> None:
    """Make the files created or renamed in it outlast a power cut, where the file system can."""
    with suppress(OSError):
        handle = os.open(directory, os.O_RDONLY)
        try:
            sync(handle)
        finally:
            os.close(handle)


def open_for_writing(path: Path, mode: str, shown: Path) -> IO[bytes]:
    """Open `path`. An error names `shown`, the file that the user asked for."""
    try:
        return path.open(mode)
    except OSError as error:
        raise InputError(f"{shown}: cannot be written: {error.strerror}") from None
