"""Keeps a second machine out of a directory, where the file system's locks do not.

On a cluster's shared disk, a lock may hold only within one machine, as with Lustre's `localflock`.
So the writer also keeps a *claim*: a small file that names its machine, and that a thread renews
every second. Other machines stay out until the claim is removed, or has lapsed for want of renewal.
The cost is that after a kill they wait for a minute. The killed writer's own machine does not wait,
because its lock shows that the writer is gone.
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

LAPSE_SECONDS = 60.0
_RENEWAL_SECONDS = 1.0
_WATCH_SECONDS = 3.0  # Long enough to see a living writer renew its claim.


class Claim(NamedTuple):
    """What a claim's file says."""

    machine: str
    process: int
    token: str  # Random, so that a writer knows its own claim even if its machine is renamed.
    renewed: float  # In seconds since 1970, by the writer's clock.

    @property
    def is_foreign(self) -> bool:
        return self.machine != socket.gethostname()

    @property
    def seconds_left(self) -> float:
        """The time until it lapses. One dated far ahead has lapsed too, or it might never do so."""
        return LAPSE_SECONDS - abs(time.time() - self.renewed)


# Stands for a file that its writer has not filled yet, or that a power cut has emptied.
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
    """Raises an error that names the machine, if another holds a claim that has not lapsed."""
    if (claim := read_claim(path)) and claim.is_foreign and claim.seconds_left > 0:
        raise _in_use(path, claim)


@contextmanager
def claiming(path: Path) -> Iterator[None]:
    """Holds the claim `path` for the block. The caller holds the directory's lock."""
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
    """Creating the file is atomic, so of two machines that start together only one succeeds."""
    try:
        _create(path, token)
    except FileExistsError:
        left = read_claim(path)
        if left and not left.is_foreign:
            _replace(path, token)
        else:
            _take_over(path, token, left)


def _take_over(path: Path, token: str, left: Claim | None) -> None:
    """Takes the place of another machine's claim, if that has lapsed."""
    refuse_if_claimed_elsewhere(path)
    # The two clocks may disagree, so the date alone does not prove that the writer is dead.
    time.sleep(_WATCH_SECONDS)
    if (latest := read_claim(path)) and latest != left:
        raise _in_use(path, latest)
    _replace(path, token)
    # A third machine may be doing the same. The last one to write keeps the claim.
    time.sleep(_WATCH_SECONDS)
    if not _is_ours(latest := read_claim(path), token):
        raise _in_use(path, latest or _ILLEGIBLE)


def _keep_renewing(path: Path, token: str, stop: threading.Event) -> None:
    """Renews the claim until `stop` is set. A renewal that fails is left to the next one."""
    last_turn = time.time()
    while not stop.wait(_RENEWAL_SECONDS):
        with suppress(OSError):
            claim = read_claim(path)
            if _is_ours(claim, token) or claim is _ILLEGIBLE:
                _renew(path, token)
            elif claim or time.time() - last_turn > LAPSE_SECONDS:
                _abandon(path, claim)
            else:
                _create(path, token)  # It was deleted too soon for another machine to have done so.
        last_turn = time.time()


def _abandon(path: Path, claim: Claim | None) -> None:
    """Ends the process at once, after it was suspended for so long that it lost its claim.

    An orderly end would write over the other machine's work: SQLite, for one, copies its log into
    the database as it closes. Campaigns and ladders survive a kill, which is all that this is.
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
    """The old file is removed first, since it may belong to another account."""
    path.unlink(missing_ok=True)
    path.write_bytes(_contents(token))


def _renew(path: Path, token: str) -> None:
    """Writes in place, so that no reader finds the file empty and a full disk does not matter."""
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
