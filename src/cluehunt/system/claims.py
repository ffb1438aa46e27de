"""Keeps a second machine out of a directory, where the file system's locks do not.

On a cluster's shared disk, a lock may hold only within one machine, as with Lustre's `localflock`.
So the process that writes to the directory also keeps a *claim*, which is a lease: a small file
that names the writer's machine, and whose timestamp a thread renews every second. Other machines
stay out until the claim is removed, or lapses after a minute without renewal. The cost is that they
must wait out that minute if the writer is killed. The killed writer's own machine does not wait,
because there the released lock shows that the writer is gone.
"""

import json
import math
import os
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from cluehunt.errors import CampaignError

# A claim expires when it has not been renewed for this long.
LAPSE_SECONDS = 60.0
_RENEWAL_SECONDS = 1.0
_WATCH_SECONDS = 3.0  # How long a takeover watches the file. A live writer renews it sooner.


class Claim(NamedTuple):
    """The contents of a claim file: which process on which machine holds the claim."""

    machine: str
    process: int
    token: str  # Random, so that a writer knows its own claim even if its machine is renamed.
    renewed: float  # In seconds since 1970, by the writer's clock.

    @property
    def is_foreign(self) -> bool:
        return self.machine != socket.gethostname()

    @property
    def seconds_left(self) -> float:
        """Returns the time until the claim lapses, which is negative once it has lapsed.

        A timestamp far in the future counts as lapsed too. Otherwise a wrong clock could block the
        directory indefinitely.
        """
        return LAPSE_SECONDS - abs(time.time() - self.renewed)


# Stands for a claim file that cannot be read or parsed, for example because its writer has not
# filled it yet, or because a power cut has emptied it.
_ILLEGIBLE = Claim("", 0, "", 0)


def read_claim(path: Path) -> Claim | None:
    """Returns the claim in the file `path`, or None if there is no such file."""
    try:
        machine, process, token, renewed = json.loads(path.read_bytes())
        return Claim(str(machine), int(process), str(token), float(renewed))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (PermissionError, ValueError, TypeError):
        return _ILLEGIBLE


def refuse_if_claimed_elsewhere(path: Path) -> None:
    """Raises `CampaignError` if another machine holds the claim `path` and it has not lapsed."""
    if (claim := read_claim(path)) and claim.is_foreign and claim.seconds_left > 0:
        raise _in_use(path, claim)


@contextmanager
def claiming(path: Path) -> Iterator[None]:
    """Takes the claim file `path`, renews it during the `with` block, and then removes it.

    The caller must already hold the directory's lock. Raises `CampaignError` if another machine
    holds the claim.
    """
    path, token, stop = path.absolute(), os.urandom(8).hex(), threading.Event()
    renewer = threading.Thread(target=_keep_renewing, args=(path, token, stop), daemon=True)
    try:
        _take(path, token)
        renewer.start()
        yield
    finally:
        stop.set()
        if renewer.is_alive():
            renewer.join()
        with suppress(OSError):
            if _is_ours(read_claim(path), token):
                path.unlink()


def _take(path: Path, token: str) -> None:
    """Creates the claim file, or replaces one that a dead writer left behind.

    Creating the file is atomic, so of two machines that start together only one succeeds. A claim
    from this machine can be replaced at once: we hold the lock, so its writer is gone.
    """
    try:
        _create(path, token)
    except FileExistsError:
        left = read_claim(path)
        if left and not left.is_foreign:
            _replace(path, token)
        else:
            _take_over(path, token, left)


def _take_over(path: Path, token: str, left: Claim | None) -> None:
    """Replaces `left`, another machine's claim, or raises `CampaignError` if it is still live."""
    refuse_if_claimed_elsewhere(path)
    # The two machines' clocks may disagree, so an old timestamp does not prove that the writer is
    # dead. We also wait to see whether the claim is renewed.
    time.sleep(_WATCH_SECONDS)
    if (latest := read_claim(path)) and latest != left:
        raise _in_use(path, latest)
    _replace(path, token)
    # A third machine may be doing the same. The last one to write keeps the claim.
    time.sleep(_WATCH_SECONDS)
    if not _is_ours(latest := read_claim(path), token):
        raise _in_use(path, latest or _ILLEGIBLE)


def _keep_renewing(path: Path, token: str, stop: threading.Event) -> None:
    """Renews the claim until `stop` is set. If a renewal fails, the next turn tries again."""
    last_turn = time.time()
    while not stop.wait(_RENEWAL_SECONDS):
        with suppress(OSError):
            claim = read_claim(path)
            if _is_ours(claim, token) or claim is _ILLEGIBLE:
                _renew(path, token)
            elif claim or time.time() - last_turn > LAPSE_SECONDS:
                _abandon(path, claim)
            else:
                # The file was deleted, but our claim had not lapsed, so no other machine can have
                # taken over.
                _create(path, token)
        last_turn = time.time()


def _abandon(path: Path, claim: Claim | None) -> None:
    """Ends the process at once, after it was suspended for so long that it lost its claim.

    A clean shutdown would overwrite the other machine's work. For example, SQLite copies its
    write-ahead log into the database when it closes. Exiting like this is the same as being killed,
    which campaigns and ladders survive.
    """
    taker = f"the machine {claim.machine}" if claim else "another machine"
    message = f"cluehunt: {path.parent}: {taker} took it over while this process was suspended"
    try:
        print(message, file=sys.stderr, flush=True)
    finally:
        os._exit(1)


def _create(path: Path, token: str) -> None:
    file = path.open("xb")
    try:
        with file:
            file.write(_contents(token))
    except BaseException:
        path.unlink()
        raise


def _replace(path: Path, token: str) -> None:
    """Writes a new claim file. The old file is removed first, as another user may own it."""
    # Windows does not remove a file that a reader has open, but lets us write over it.
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()
    path.write_bytes(_contents(token))


def _renew(path: Path, token: str) -> None:
    """Updates the claim in place, so that no reader finds it empty and a full disk does no harm."""
    with path.open("r+b") as file:
        file.write(_contents(token))
        file.truncate()


def _contents(token: str) -> bytes:
    claim = Claim(socket.gethostname(), os.getpid(), token, time.time())
    return f"{json.dumps(claim):<200}\n".encode()  # The padding keeps each renewal the same size.


def _is_ours(claim: Claim | None, token: str) -> bool:
    return claim is not None and claim.token == token


def _in_use(path: Path, claim: Claim) -> CampaignError:
    if claim is _ILLEGIBLE:
        return CampaignError(f"{path.parent}: another machine has just begun to use it")
    seconds = math.ceil(claim.seconds_left if claim.seconds_left > 0 else LAPSE_SECONDS)
    return CampaignError(
        f"{path.parent}: it is in use on the machine {claim.machine}, by process {claim.process},"
        " and two machines cannot use it at once; run this command there, or stop that process"
        f" first. If it was killed, try again in {seconds} s"
    )
