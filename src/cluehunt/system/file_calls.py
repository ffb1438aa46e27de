"""The file operations that differ between operating systems. `files` and `locks` build on them.

A *draft* is a temporary file that is renamed over its target once it is complete. Its writer marks
it as in use, so that other processes can tell it from a draft that a killed writer left behind.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

if sys.platform == "win32":
    import msvcrt
    import time
    from itertools import count

    from cluehunt.errors import CluehuntError

    # The seconds to wait after each failed rename. Virus scanners and indexers open each new file
    # for a moment, and it cannot be renamed meanwhile.
    _PAUSES = 0.01, 0.05, 0.2, 0.5, 1, 2

    def mark_in_use(draft: IO[bytes]) -> None:
        """Does nothing. The draft is open, and Windows refuses to delete an open file."""

    def remove_unless_in_use(draft: Path) -> None:
        draft.unlink()

    def try_shared_lock(file: IO[bytes]) -> None:
        """Does nothing. The call tests for support of locks, which Windows has everywhere."""

    def is_locked_by_another(file: IO[bytes]) -> bool:
        """Returns whether another holder has locked `file`, by locking it for an instant.

        The lock is on the first byte, which can be locked even in an empty file.
        """
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except OSError as error:
            return isinstance(error, PermissionError)
        msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
        return False

    def rename_draft(file: IO[bytes], draft: Path, target: Path) -> None:
        """Closes `file` and renames `draft` to `target`. On Windows, neither may be open.

        If another program keeps `target` open through all the retries, the draft is saved as
        TARGET.unplaced, and a `CluehuntError` says so.
        """
        file.close()
        for pause in _PAUSES:
            with suppress(PermissionError):
                draft.replace(target)
                return
            time.sleep(pause)
        names = (Path(f"{target}.unplaced{number if number > 1 else ''}") for number in count(1))
        kept = draft.rename(next(name for name in names if not name.exists()))
        cause = "cannot be replaced while a program has it open"
        raise CluehuntError(f"{target}: {cause}; what was to replace it is in {kept}")

else:
    import fcntl

    def mark_in_use(draft: IO[bytes]) -> None:
        """Locks the draft, so that `remove_unless_in_use` leaves it alone.

        On a file system without locks this fails, but so does the lock that `remove_unless_in_use`
        needs, so the draft is still safe.
        """
        with suppress(OSError):
            fcntl.flock(draft, fcntl.LOCK_EX)

    def remove_unless_in_use(draft: Path) -> None:
        """Deletes `draft`, or raises `OSError` if it cannot be locked, as when it is in use."""
        with draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()

    def try_shared_lock(file: IO[bytes]) -> None:
        """Takes a shared lock on `file` until it is closed, without waiting.

        Raises `BlockingIOError` if another holder has an exclusive lock, and a different `OSError`
        if the file system has no locks.
        """
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)

    def is_locked_by_another(file: IO[bytes]) -> bool:
        """Returns whether another holder has an exclusive lock on `file`.

        The test takes a shared lock if it can, and that lock lasts until `file` is closed.
        """
        try:
            try_shared_lock(file)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def rename_draft(file: IO[bytes], draft: Path, target: Path) -> None:
        """Renames `draft` to `target`. `file` stays open, so the draft is locked throughout."""
        draft.replace(target)


def sync(handle: int) -> None:
    """Waits until the file with the descriptor `handle` is on the disk.

    On macOS, `fsync` leaves the data in the drive's cache, so F_FULLFSYNC is tried first.
    """
    if sys.platform == "darwin":
        with suppress(OSError):  # Network drives support only `fsync`.
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)
