"""Opens a campaign's file in SQLite. A file that is not a sound campaign is left as it is.

A reader must make no file: the disk may be full or read-only, and a log that belongs to another
account would lock the owner out. So it joins the log only if one is there. Otherwise it reads the
database as `immutable`, with no locks, and `directory.read` starts again if a hunt changed it.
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
_ROWS_THAT_READERS_CHECK = 10_000  # A hard campaign may have millions of marks of work done.
_KEPT_LOG_BYTES = 64 << 20  # A log that a reader has let grow shrinks back to this.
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
    """Opens a campaign of any version. All queries then see it as it was at this moment.

    If the log `is_foreign`, another machine wrote it, and its index is left untouched.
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
    # After a crash the log's index must be rebuilt. With no room on disk, SQLite does so in memory.
    return _open(directory, "mode=ro&readonly_shm=1", _set_up_reader)


def connect_file_alone(directory: Path) -> sqlite3.Connection:
    """Opens the file for reading as it is on the disk, without its log and with no checks."""
    return _open(directory, "immutable=1", lambda *_: None)


def has_log_index(directory: Path) -> bool:
    """A running hunt always has this file. A copy of a crashed campaign may lack it."""
    return (directory / f"{DATABASE}-shm").exists()


def log_bytes(directory: Path) -> int:
    """The size of the write-ahead log, which holds the latest commits. It is 0 if there is none."""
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
    """Another account's SQLite client may have left an empty log, and its index, unwritable."""
    for suffix in ["-shm"] if log_bytes(directory) else ["-shm", "-wal"]:
        path = directory / f"{DATABASE}{suffix}"
        if not os.access(path, os.W_OK) and os.access(directory / DATABASE, os.W_OK):
            path.unlink(missing_ok=True)


def _set_cache(connection: sqlite3.Connection, size: int) -> None:
    connection.execute(f"PRAGMA cache_size = -{max(size >> 10, 1)}")


def _set_up_writer(cache: int, connection: sqlite3.Connection, path: Path) -> None:
    _check(connection, path)
    connection.execute(_FULL_SYNCS)
    # With a write-ahead log, NORMAL never corrupts: a power cut only loses the last commits.
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute(f"PRAGMA journal_size_limit = {_KEPT_LOG_BYTES}")
    _set_cache(connection, cache)
    migrations.migrate(connection, path.parent)
    check_counters(connection)


def _set_up_reader(connection: sqlite3.Connection, path: Path) -> None:
    # The transaction comes first, so that a hunt cannot migrate the file under the reader's eyes.
    connection.execute("BEGIN")
    _check(connection, path)
    migrations.show_as_latest(connection, path.parent)
    check_counters(connection, _ROWS_THAT_READERS_CHECK)
    connection.execute("PRAGMA query_only = ON")


def _set_up_lone_reader(connection: sqlite3.Connection, path: Path) -> None:
    """In this locking mode SQLite keeps the log's index in memory, and makes no file for it.

    As it closes, SQLite removes a log that holds no commit at all. Nothing is lost by that.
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
    """Whether the file has at least the `expected` tables and columns. Users may add their own."""
    try:
        found = migrations.layout_of(connection)
    except UnicodeDecodeError:  # SQLite's own error message quotes the damaged text.
        return False
    return all(found.get(table, {}).keys() >= columns.keys() for table, columns in expected.items())
