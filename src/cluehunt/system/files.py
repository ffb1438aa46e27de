"""Writes files so that a crash leaves either the old contents or the complete new contents.

The new contents go to a *draft*: a hidden temporary file in the same directory. The draft is synced
to the disk and then renamed over the target, which is atomic.
"""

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
    """A hidden temporary file that is being written, beside the file that it will replace."""

    file: IO[bytes]
    path: Path

    def commit(self, name: Path) -> None:
        """Syncs the draft to the disk, and then renames it to `name` atomically."""
        self.file.flush()
        sync(self.file.fileno())
        target = Path(os.path.realpath(name))
        rename_draft(self.file, self.path, target)
        sync_directory(target.parent)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yields a file to write, which replaces `path` if the `with` block ends without an error."""
    with drafting(path) as draft:
        yield draft.file
        draft.commit(path)


@contextmanager
def drafting(path: Path) -> Iterator[Draft]:
    """Yields a draft for `path`. Unless it is committed, it is deleted and `path` is unchanged."""
    target = Path(os.path.realpath(path))
    # The name is cut short so that the draft's name is legal even at four bytes a character.
    stem = target.name[:50]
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
    """Sets `name` as the file name of an `OSError` that has none, as after a failed write."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or name
        raise


def remove_stale_drafts(directory: Path, names: str = "*") -> None:
    """Removes the drafts that killed writers left, for the files that match the glob `names`."""
    for draft in directory.glob(f".{names}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError):
            remove_unless_in_use(draft)


def sync_directory(directory: Path) -> None:
    """Syncs `directory` if possible, so that new and renamed files in it survive a power cut."""
    with suppress(OSError):
        handle = os.open(directory, os.O_RDONLY)
        try:
            sync(handle)
        finally:
            os.close(handle)


def open_for_writing(path: Path, mode: str, shown: Path) -> IO[bytes]:
    """Opens `path`, or raises an `InputError` that names `shown`, the file the user asked for."""
    try:
        return path.open(mode)
    except OSError as error:
        raise InputError(f"{shown}: cannot be written: {error.strerror}") from None
