"""Opens a campaign's file in SQLite. A file that is not a sound campaign is left as it is."""

import os
import sqlite3
from pathlib import Path

from cluehunt.campaign import migrations
from cluehunt.campaign.damage import Damage, check_counters
from cluehunt.campaign.schema import APPLICATION_ID, DATABASE
from cluehunt.errors import CampaignError

_BUSY_SECONDS = 60
_CACHE_KIB = 256 * 1024


def create(path: Path) -> sqlite3.Connection:
    """Make an empty campaign in a new file."""
    connection = sqlite3.connect(path, isolation_level=None)
    migrations.create_tables(connection, migrations.latest_version())
    return connection


def connect(directory: Path, *, writing: bool) -> sqlite3.Connection:
    """Open a campaign of any version. A writer migrates it; a reader gets one unchanging view."""
    path = directory / DATABASE
    if not path.is_file():
        cause = f"it has no {DATABASE}" if directory.exists() else "there is no such directory"
        raise CampaignError(f"{directory}: not a campaign: {cause}")
    connection = _open(path, writing)
    try:
        (_set_up_writer if writing else _set_up_reader)(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def _open(path: Path, writing: bool) -> sqlite3.Connection:
    # Readers open for writing too, as only then does the last one to close remove the log's files.
    # In a read-only directory SQLite cannot make those files, and has to be told to do without.
    frozen = not writing and not os.access(path.parent, os.W_OK)
    frozen = frozen and not path.with_name(f"{DATABASE}-wal").exists()
    uri = f"{path.resolve().as_uri()}?{'immutable=1' if frozen else 'mode=rw'}"
    return sqlite3.connect(uri, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)


def _set_up_writer(connection: sqlite3.Connection, path: Path) -> None:
    _check(connection, path)
    # With a write-ahead log, NORMAL never corrupts: a power cut only loses the last commits.
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    migrations.migrate(connection, migrations.latest_version())
    check_counters(connection)


def _set_up_reader(connection: sqlite3.Connection, path: Path) -> None:
    # The transaction comes first, so that a hunt cannot migrate the file under the reader's eyes.
    connection.execute("BEGIN")
    _check(connection, path)
    migrations.show_as_latest(connection)
    check_counters(connection)
    connection.execute("PRAGMA query_only = ON")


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
    """Whether it has at least those tables and columns. Users may add their own."""
    try:
        found = migrations.layout_of(connection)
    except UnicodeDecodeError:  # SQLite's own error message quotes the damaged text.
        return False
    return all(found.get(table, {}).keys() >= columns.keys() for table, columns in expected.items())
