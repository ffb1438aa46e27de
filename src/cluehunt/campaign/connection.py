"""Opens a campaign's file in SQLite. A file that is not a sound campaign is left as it is.

A reader must not create any file: the disk may be full or read-only, and a write-ahead log that
belongs to another account would lock the campaign's owner out. So a reader uses the log only if
there already is one. Otherwise it opens the database as `immutable`, which takes no locks, and
`directory.read` starts again if a hunt has changed the file in the meantime.
"""

import os
import re
import sqlite3
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from cluehunt.campaign import migrations
from cluehunt.campaign.damage import Damage, check_counters
from cluehunt.campaign.schema import APPLICATION_ID, DATABASE
from cluehunt.errors import CampaignError
from cluehunt.system.locks import require_locks

MOST_CACHE = 256 << 20
_BUSY_SECONDS = 60
# A reader checks only this many rows of each table of counters when it opens a campaign, because a
# hard campaign may have millions of marks of work done.
_ROWS_THAT_READERS_CHECK = 10_000
_KEPT_LOG_BYTES = 64 << 20  # A log that grew while a reader held it is cut back to this size.
_FULL_SYNCS = "PRAGMA fullfsync = ON"  # Makes macOS empty the drive's own cache too.
_NO_ROOM = sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL
_WITHOUT_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"


def create(path: Path, cache: int = MOST_CACHE) -> sqlite3.Connection:
    """Makes an empty campaign in a new file. SQLite may keep `cache` bytes of it in memory."""
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute(_FULL_SYNCS)
    _set_cache(connection, cache)
    migrations.migrate(connection, path.parent)
    return connection


def connect_writer(directory: Path, cache: int) -> sqlite3.Connection:
    """Opens a campaign of any version, and migrates it. The caller holds the directory's lock."""
    _remove_foreign_log(directory)
    return _open(directory, "mode=rw", partial(_set_up_writer, cache))


def connect_reader(directory: Path, *, with_log: bool, is_foreign: bool) -> sqlite3.Connection:
    """Opens a campaign of any version for reading. All queries see it as it is at this moment.

    `with_log` says whether there is a write-ahead log to read. `is_foreign` says that another
    machine wrote that log, in which case the log's index file is left untouched.
    """
    if not with_log:
        return _open(directory, "immutable=1", _set_up_reader)
    if not has_log_index(directory):
        return _open(directory, f"mode=ro&vfs={_WITHOUT_LOCKS}", _set_up_lone_reader)
    require_locks(directory / f"{DATABASE}-wal")
    try:
        if not is_foreign:
            return _open(directory, "mode=ro", _set_up_reader)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _NO_ROOM:
            raise
    # The log is another machine's, or there is no room on the disk to rebuild its index after a
    # crash. With `readonly_shm`, SQLite rebuilds the index in memory.
    return _open(directory, "mode=ro&readonly_shm=1", _set_up_reader)


def connect_file_alone(directory: Path) -> sqlite3.Connection:
    """Opens the file for reading as it is on the disk, without its log and with no checks."""
    return _open(directory, "immutable=1", lambda *_: None)


def has_log_index(directory: Path) -> bool:
    """Returns whether the index file of the write-ahead log exists.

    A running hunt always has this file, but a copy of a crashed campaign may lack it.
    """
    return (directory / f"{DATABASE}-shm").exists()


def log_bytes(directory: Path) -> int:
    """Returns the size of the write-ahead log, which has the latest commits, or 0 if absent."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return (directory / f"{DATABASE}-wal").stat().st_size
    return 0


def _open(
    directory: Path, options: str, set_up: Callable[[sqlite3.Connection, Path], None]
) -> sqlite3.Connection:
    path = directory / DATABASE
    # SQLite refuses a host in the URI, so the host of a Windows share goes into its path.
    uri = re.sub("^file://(?!/)", "file:////", f"{path.resolve().as_uri()}?{options}")
    connection = sqlite3.connect(uri, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)
    try:
        set_up(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def _remove_foreign_log(directory: Path) -> None:
    """Deletes the log's index, and the log if it is empty, where this account cannot write them.

    A SQLite client that ran under another account may have left those files behind.
    """
    for suffix in ["-shm"] if log_bytes(directory) else ["-shm", "-wal"]:
        path = directory / f"{DATABASE}{suffix}"
        if not os.access(path, os.W_OK) and os.access(directory / DATABASE, os.W_OK):
            path.unlink(missing_ok=True)


def _set_cache(connection: sqlite3.Connection, size: int) -> None:
    connection.execute(f"PRAGMA cache_size = -{max(size >> 10, 1)}")


def _set_up_writer(cache: int, connection: sqlite3.Connection, path: Path) -> None:
    _check(connection, path)
    connection.execute(_FULL_SYNCS)
    # With a write-ahead log, `synchronous = NORMAL` never corrupts the file. A power cut only loses
    # the last commits.
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute(f"PRAGMA journal_size_limit = {_KEPT_LOG_BYTES}")
    _set_cache(connection, cache)
    migrations.migrate(connection, path.parent)
    check_counters(connection)


def _set_up_reader(connection: sqlite3.Connection, path: Path) -> None:
    # Begin the transaction first, so that a hunt's migration cannot change what this reader sees.
    connection.execute("BEGIN")
    _check(connection, path)
    migrations.show_as_latest(connection, path.parent)
    check_counters(connection, _ROWS_THAT_READERS_CHECK)
    connection.execute("PRAGMA query_only = ON")


def _set_up_lone_reader(connection: sqlite3.Connection, path: Path) -> None:
    """Sets up a reader of a campaign whose write-ahead log has no index file.

    In the exclusive locking mode, SQLite keeps the index in memory and makes no file for it. When
    the connection closes, SQLite removes the log if it holds no commit, which loses nothing.
    """
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    _set_up_reader(connection, path)


def _check(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise CampaignError(f"{path}: not a campaign: it is empty, or another program's database")
    version, latest = migrations.version_of(connection), migrations.latest_version()
    if version > latest:
        cause = f"its format is version {version}, and this cluehunt reads up to {latest}"
        raise CampaignError(f"{path}: {cause}; upgrade cluehunt")
    if version < 1 or not _has_tables(connection, migrations.layout_at(version)):
        raise Damage("its tables are not a campaign's")


def _has_tables(connection: sqlite3.Connection, expected: migrations.Layout) -> bool:
    """Returns whether the file has all the `expected` tables and columns. Users may add more."""
    try:
        found = migrations.layout_of(connection)
    except UnicodeDecodeError:  # SQLite's error message quotes damaged text that is not UTF-8.
        return False
    return all(found.get(table, {}).keys() >= columns.keys() for table, columns in expected.items())
