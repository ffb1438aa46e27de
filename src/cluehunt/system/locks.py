"""Lets one process at a time write to a directory, on one machine or on several.

A lock on an empty file keeps out the other processes of this machine, and the operating system
releases it when its holder dies. A second file beside it, the *claim*, names the holder's machine
and keeps out other machines: see `claims`.
"""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cluehunt.errors import CampaignError, CluehuntError
from cluehunt.system.claims import claiming, read_claim, refuse_if_claimed_elsewhere
from cluehunt.system.file_calls import is_locked_by_another, try_shared_lock

CLAIM_SUFFIX = ".claim"  # The claim of `campaign.lock` is `campaign.lock.claim`.
# The error numbers that mean that a file system has no locks. Lustre without its `flock` option
# gives ENOSYS, and NFS without its lock service gives ENOLCK.
_NO_LOCKS = errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP
# How long a writer waits for the lock. `is_locked` holds the lock for an instant, and that must not
# make a writer fail.
_PATIENCE_SECONDS = 0.25


@contextmanager
def locked(directory: Path, name: str, busy: str) -> Iterator[None]:
    """Creates `directory` if need be, and holds the lock file `name` in it, and that file's claim.

    Raises `CampaignError` if the directory is in use or cannot be locked. The message is `busy` if
    another process of this machine holds the lock.
    """
    from filelock import FileLock, Timeout

    # filelock's fallback is a marker file, which a killed process would leave behind for good.
    lock = FileLock(directory / name, timeout=_PATIENCE_SECONDS, fallback_to_soft=False)
    claim = directory / f"{name}{CLAIM_SUFFIX}"
    with ExitStack() as stack:
        try:
            directory.mkdir(parents=True, exist_ok=True)
            refuse_if_claimed_elsewhere(claim)
            stack.enter_context(lock)
        except Timeout:
            raise CampaignError(f"{directory}: {busy}") from None
        except OSError as error:
            _refuse_if_without_locks(directory, error)
            raise CampaignError(f"{directory}: cannot be written: {error.strerror}") from None
        try:
            stack.enter_context(claiming(claim))
        except OSError as error:
            # A failure here, such as a full disk, is not the fault of the user's input.
            raise CluehuntError(f"{claim}: {error.strerror}") from None
        yield


def is_locked(path: Path) -> bool:
    """Returns whether a process of this machine holds the lock file `path`. Creates no file."""
    try:
        file = path.open("rb")
    except OSError:
        return False
    with file:
        return is_locked_by_another(file)


def was_left_by_another_machine(directory: Path, name: str) -> bool:
    """Returns whether another machine last held the lock `name`, and has let its claim lapse.

    The holder may only be suspended, so a reader must leave its files exactly as they are. If the
    claim has not lapsed, this raises a `CampaignError` that names the machine.
    """
    path = directory / f"{name}{CLAIM_SUFFIX}"
    refuse_if_claimed_elsewhere(path)
    return (claim := read_claim(path)) is not None and claim.is_foreign


def require_locks(path: Path) -> None:
    """Raises an error if the file `path` exists, and is on a file system without locks."""
    with suppress(FileNotFoundError, PermissionError), path.open("rb") as file:
        try:
            try_shared_lock(file)
        except OSError as error:
            _refuse_if_without_locks(path.parent, error)


def _refuse_if_without_locks(directory: Path, error: OSError) -> None:
    if error.errno in _NO_LOCKS:
        raise CampaignError(
            f"{directory}: its file system has no locks ({error.strerror}), so it cannot be used"
            " safely there; keep it on a local disk, or have the file system mounted with locks"
        ) from None
