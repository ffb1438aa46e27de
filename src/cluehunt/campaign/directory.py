"""Opens a campaign's directory, for any number of readers and for one writer at a time."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from cluehunt.campaign.connection import (
    MOST_CACHE,
    connect_reader,
    connect_writer,
    create,
    has_log_index,
    log_bytes,
)
from cluehunt.campaign.damage import Damage, explained
from cluehunt.campaign.log import refuse_log_of_another_copy, remove_marker
from cluehunt.campaign.runs import close_runs, has_open_run
from cluehunt.campaign.schema import DATABASE, RECORDS
from cluehunt.campaign.store import Store
from cluehunt.errors import CampaignError
from cluehunt.system.files import sync_directory
from cluehunt.system.locks import CLAIM_SUFFIX, is_locked, locked, was_left_by_another_machine

_LOCK = "campaign.lock"
_DRAFT = f"{DATABASE}.draft"
# A new campaign may be made in a directory that holds only `_HARMLESS` files. `_LEFTOVERS` are what
# a hunt or a merge leaves if it is killed before its first commit. The rest are the lock's claim,
# and files that file managers and file systems put anywhere.
_LEFTOVERS = _LOCK, _DRAFT, f"{_DRAFT}-journal", RECORDS, f".{RECORDS}.*.tmp"
_HARMLESS = *_LEFTOVERS, _LOCK + CLAIM_SUFFIX, ".DS_Store", "desktop.ini", "lost+found"
# A file of up to this size has all its pages checked before anything is written to it.
_CHECKED_BYTES = 64 << 20
_QUICK_CHECK = "PRAGMA quick_check(1)"
_MOST_READINGS = 10
# A write-ahead log of this size holds no commit, and SQLite cannot index it read-only.
_LOG_HEADER_BYTES = 32
CUT_SHORT = (
    f"its last hunt did not end, and {DATABASE}-wal is not here, so the finds of that hunt's last"
    " few seconds may be missing; `cluehunt merge COPY DIR` makes a whole copy"
)

Result = TypeVar("Result")

_log = logging.getLogger("cluehunt")


def exists(directory: Path) -> bool:
    return (directory / DATABASE).exists()


def read(directory: Path, work: Callable[[Store], Result]) -> Result:
    """Calls `work` on one consistent view of the campaign, and returns its result.

    This works even while a hunt runs. But if there is no write-ahead log with an index, the reader
    holds no locks, and a hunt that starts may change the file while it is being read. The result or
    exception of `work` is then thrown away and `work` is called again, so it must be safe to
    repeat.
    """
    for _ in range(_MOST_READINGS):
        stamp, with_log = _stamp(directory), log_bytes(directory) > _LOG_HEADER_BYTES
        is_foreign = was_left_by_another_machine(directory, _LOCK)
        has_locks = with_log and has_log_index(directory) and not is_foreign
        if with_log:
            refuse_log_of_another_copy(directory)
        try:
            with explained(directory, is_reading=True):
                connection = connect_reader(directory, with_log=with_log, is_foreign=is_foreign)
                with closing(Store(connection)) as store:
                    result = work(store)
        except Exception:
            if log_bytes(directory) if has_locks else _stamp(directory) == stamp:
                raise
        else:
            if has_locks or _stamp(directory) == stamp:
                return result
    raise CampaignError(f"{directory}: it changed each time that it was read; try again")


def is_cut_short(directory: Path) -> bool:
    """Returns whether the last hunt did not end, and the log with its last commits is missing."""
    return not log_bytes(directory) and read(directory, has_open_run) and not log_bytes(directory)


def is_running(directory: Path, store: Store) -> bool:
    """Returns whether a hunt is at work on the campaign.

    A killed hunt also leaves its run open, so the lock must be held as well.
    """
    return has_open_run(store) and is_locked(directory / _LOCK)


def warn_if_cut_short(directory: Path) -> None:
    if is_cut_short(directory):
        _log.warning("%s: %s", directory, CUT_SHORT)


@contextmanager
def writing(
    directory: Path, prepare: Callable[[Store, bool], None], cache: int = MOST_CACHE
) -> Iterator[Store]:
    """Locks the campaign, creates or migrates it if need be, and yields its store for writing.

    Before yielding, it calls `prepare(store, is_new)` in one transaction. If that call fails, a new
    campaign is not created. SQLite may keep `cache` bytes of the file in memory.
    """
    _check_usable(directory)
    busy = "another hunt is running there; stop it first, or watch it with `cluehunt status`"
    with explained(directory), locked(directory, _LOCK, busy):
        is_new = not exists(directory)
        if is_new:
            _create(directory, prepare, cache)
        remove_marker(directory)
        with closing(Store(connect_writer(directory, cache))) as store:
            if not is_new:
                with store.transaction():
                    close_runs(store)
                    prepare(store, False)
            try:
                yield store
            finally:
                with suppress(sqlite3.Error):  # On a full disk, the log simply stays.
                    store.empty_log()
                if not log_bytes(directory):
                    remove_marker(directory)


def _stamp(directory: Path) -> tuple[int, int, int]:
    """Returns values that change whenever the campaign's file is written."""
    if not (path := directory / DATABASE).is_file():
        cause = f"it has no {DATABASE}" if directory.exists() else "there is no such directory"
        raise CampaignError(f"{directory}: not a campaign: {cause}")
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _check_usable(directory: Path) -> None:
    """Raises an error if `directory` holds a damaged campaign, or files that are no campaign."""
    if exists(directory):
        warn_if_cut_short(directory)
        return read(directory, partial(_check_pages, directory / DATABASE))
    if directory.exists() and not directory.is_dir():
        raise CampaignError(f"{directory}: not a campaign: it is a file; name a directory")
    if directory.exists() and not all(map(_is_harmless, directory.iterdir())):
        cause = "it holds other files; name a new or empty directory"
        raise CampaignError(f"{directory}: not a campaign: {cause}")


def _is_harmless(path: Path) -> bool:
    return any(map(path.match, _HARMLESS))


def _check_pages(path: Path, store: Store) -> None:
    """Runs SQLite's `quick_check` on a small file. A large one is checked only as it is read."""
    if path.stat().st_size <= _CHECKED_BYTES and list(store.scan(_QUICK_CHECK)) != [[("ok",)]]:
        raise Damage("some of its pages are malformed")


def _create(directory: Path, prepare: Callable[[Store, bool], None], cache: int) -> None:
    """Builds a new campaign under a temporary name, and renames it once `prepare` has committed.

    So a crash never leaves a campaign that lacks its seeds.
    """
    draft = directory / _DRAFT
    for leftover in (draft, directory / f"{_DRAFT}-journal"):
        leftover.unlink(missing_ok=True)
    with closing(Store(create(draft, cache))) as store, store.transaction():
        prepare(store, True)
    draft.rename(directory / DATABASE)
    sync_directory(directory)
