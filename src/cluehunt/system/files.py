"""Files that survive a crash: replacing one in a single step, syncing, and locking a directory."""

import fcntl
import glob
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from cluehunt.errors import CampaignError, InputError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Give a file to write, which takes the place of `path` only when it is whole and synced.

    Until then it is a draft: a hidden file beside `path`. On any error `path` stays as it was.
    """
    target = path.resolve()
    remove_stale_drafts(target.parent, glob.escape(target.name[:100]))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open_for_writing(draft, "xb", path) as file:
            # The lock marks the draft as in use. A file system without locks refuses it, but then
            # `remove_stale_drafts` cannot lock the draft either, and leaves it alone.
            with suppress(OSError):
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
    """Remove the drafts that killed writers left, for the files that match the glob `names`.

    A writer that is still running holds a lock on its draft, so that one stays.
    """
    for draft in directory.glob(f".{names}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError), draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()


def sync_directory(directory: Path) -> None:
    """Make the files created or renamed in it outlast a power cut, where the file system can."""
    with suppress(OSError):
        handle = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def open_for_writing(path: Path, mode: str, shown: Path) -> IO[bytes]:
    """Open `path`. An error names `shown`, the file that the user asked for."""
    try:
        return path.open(mode)
    except OSError as error:
        raise InputError(f"{shown}: cannot be written: {error.strerror}") from None


@contextmanager
def locked(directory: Path, name: str, busy: str) -> Iterator[None]:
    """Make the directory and hold its lock file `name`.

    If another process holds the lock, raise an error with the message `busy`.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(directory / name)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise CampaignError(f"{directory}: {busy}") from None
    except OSError as error:
        raise CampaignError(f"{directory}: cannot be written: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
