"""The calls on files that differ between systems. `files` builds its promises from them."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

if sys.platform == "win32":
    import time
    from itertools import count

    from cluehunt.errors import CluehuntError

    # Virus scanners and indexers open each new file for a moment.
    _PAUSES = 0.01, 0.05, 0.2, 0.5, 1, 2

    def mark_in_use(draft: IO[bytes]) -> None:
        """Being open is enough: Windows deletes no open file."""

    def remove_unless_in_use(draft: Path) -> None:
        draft.unlink()

    def try_shared_lock(file: IO[bytes]) -> None:
        """Windows has locks on all its file systems, so there is nothing to find out."""

    def is_locked_by_another(file: IO[bytes]) -> bool:
        """A lock on the first byte keeps all others from reading it, even in an empty file."""
        try:
            file.read(1)
        except PermissionError:
            return True
        return False

    def rename_draft(file: IO[bytes], draft: Path, target: Path) -> None:
        """Neither file may be open. If another program holds the target, the work is kept."""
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
        """Lock it. A file system without locks refuses, but then it refuses the remover too."""
        with suppress(OSError):
            fcntl.flock(draft, fcntl.LOCK_EX)

    def remove_unless_in_use(draft: Path) -> None:
        with draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()

    def try_shared_lock(file: IO[bytes]) -> None:
        """Lock it until it is closed. A file system without locks raises `OSError`."""
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)

    def is_locked_by_another(file: IO[bytes]) -> bool:
        """If it is not, then it is locked from now until it is closed."""
        try:
            try_shared_lock(file)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def rename_draft(file: IO[bytes], draft: Path, target: Path) -> None:
        """The file stays open, and so locked, until it has its name."""
        draft.replace(target)


def sync(handle: int) -> None:
    """Wait until the file is on the disk. On macOS, `fsync` leaves it in the drive's cache."""
    if sys.platform == "darwin":
        with suppress(OSError):  # Network drives have only the weaker call.
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)
