"""The campaign's file: its tables, its version, and opening it. docs/campaigns.md describes it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cluehunt.errors import CampaignError, CluehuntError, InputError

DATABASE = "campaign.sqlite"
APPLICATION_ID = int.from_bytes(b"CLUE")
VERSION = 1

# An id is the number of clues, then a serial number from 0 without gaps. So each size is one range
# of the table, in the order found, and work done is a few ranges instead of a mark on each row.
IDS_PER_SIZE = 10**12

TABLES = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE puzzles (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    clues INTEGER NOT NULL,
    parent INTEGER REFERENCES puzzles,
    move TEXT,
    found INTEGER NOT NULL,
    standing INTEGER NOT NULL
);
CREATE TABLE known (key BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE sizes (
    clues INTEGER PRIMARY KEY,
    stored INTEGER NOT NULL DEFAULT 0,
    seeds INTEGER NOT NULL DEFAULT 0,
    rediscovered INTEGER NOT NULL DEFAULT 0,
    listed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE done (
    move TEXT NOT NULL,
    min_clues INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    PRIMARY KEY (move, min_clues, start)
) WITHOUT ROWID;
CREATE TABLE efforts (
    move TEXT NOT NULL,
    clues INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    cpu_seconds REAL NOT NULL,
    PRIMARY KEY (move, clues)
) WITHOUT ROWID;
CREATE TABLE yields (
    move TEXT NOT NULL,
    clues INTEGER NOT NULL,
    found_clues INTEGER NOT NULL,
    finds INTEGER NOT NULL,
    PRIMARY KEY (move, clues, found_clues)
) WITHOUT ROWID;
CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
"""

# The values of puzzles.standing.
NEW, KNOWN, SEED = range(3)

# SQLite keeps no checksums, and lets a column hold any type. So each opening reads the small tables
# whole: these columns hold whole numbers, from 0 up to a bound.
_BOUNDS = {
    "sizes": {"clues": 81} | dict.fromkeys(["stored", "seeds", "rediscovered", "listed"], 10**12),
    "done": {"min_clues": 81, "start": 82 * IDS_PER_SIZE, "stop": 82 * IDS_PER_SIZE},
    "efforts": {"clues": 81, "runs": 10**18},
    "yields": {"clues": 81, "found_clues": 81, "finds": IDS_PER_SIZE},
}
_OTHER_RULES = {
    "done": ["typeof(move) = 'text'"],
    "efforts": ["typeof(move) = 'text'", "cpu_seconds BETWEEN 0 AND 1e18"],
    "yields": ["typeof(move) = 'text'", "found_clues IN (SELECT clues FROM sizes WHERE stored)"],
}

_DAMAGE_CODES = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_DAMAGE_WORDS = "UTF-8", "unsupported file format"  # These come with no code of their own.
_BUSY_SECONDS = 60
_CACHE_KIB = 256 * 1024


class Damage(sqlite3.DatabaseError):
    """Rows that no hunt would have written."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class DamagedError(CampaignError):
    """The file cannot be read as it was written."""


def create(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript(f"BEGIN; {TABLES} COMMIT;")
    return connection


def connect(directory: Path, *, writing: bool) -> sqlite3.Connection:
    """Open an existing campaign. A file that is not one is left as it is."""
    path = directory / DATABASE
    if not path.is_file():
        cause = f"it has no {DATABASE}" if directory.exists() else "there is no such directory"
        raise CampaignError(f"{directory}: not a campaign: {cause}")
    connection = _open(path, writing)
    try:
        _check_identity(connection, path)
        _check_tables(connection)
        _check_counters(connection)
        if writing:
            # With a write-ahead log, NORMAL never corrupts: a power cut loses the last commits.
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        else:
            connection.execute("PRAGMA query_only = ON")
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def explained(directory: Path) -> Iterator[None]:
    """Turn SQLite's errors into ours."""
    try:
        yield
    except sqlite3.Error as error:
        path, code = directory / DATABASE, getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE_CODES or any(words in str(error) for words in _DAMAGE_WORDS):
            cause = f"damaged, or not a campaign ({error}); restore it from a copy"
            raise DamagedError(f"{path}: {cause}") from None
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        raise CluehuntError(f"{path}: {error}; what was stored before is intact") from error


@contextmanager
def as_damage(cause: str) -> Iterator[None]:
    """Around the use of stored values, which were checked when they were stored."""
    try:
        yield
    except (InputError, ValueError, TypeError, OverflowError, OSError):
        raise Damage(cause) from None


def _open(path: Path, writing: bool) -> sqlite3.Connection:
    # Readers open for writing too, as only then does the last one to close remove the log's files.
    # In a read-only directory SQLite cannot make those files, and has to be told to do without.
    frozen = not writing and not os.access(path.parent, os.W_OK)
    frozen = frozen and not path.with_name(f"{DATABASE}-wal").exists()
    uri = f"{path.resolve().as_uri()}?{'immutable=1' if frozen else 'mode=rw'}"
    return sqlite3.connect(uri, _BUSY_SECONDS, isolation_level=None, uri=True)


def _check_identity(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise CampaignError(f"{path}: not a campaign: it is empty, or another program's database")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        cause = f"its format is version {version}, and this cluehunt reads up to {VERSION}"
        raise CampaignError(f"{path}: {cause}; upgrade cluehunt")


def _check_tables(connection: sqlite3.Connection) -> None:
    """Users may add tables and indexes of their own."""
    query = (
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table'"
    )
    with closing(create(Path(":memory:"))) as model:
        expected = set(model.execute(query))
    try:
        is_whole = expected <= set(connection.execute(query))
    except UnicodeDecodeError:  # SQLite's message quotes the damaged text.
        is_whole = False
    if not is_whole:
        raise Damage("its tables are not a campaign's")


def _check_counters(connection: sqlite3.Connection) -> None:
    for table, bounds in _BOUNDS.items():
        rules = [
            f"typeof({column}) = 'integer' AND {column} BETWEEN 0 AND {most}"
            for column, most in bounds.items()
        ]
        sound = " AND ".join(rules + _OTHER_RULES.get(table, []))
        if connection.execute(f"SELECT 1 FROM {table} WHERE ({sound}) IS NOT 1").fetchone():
            raise Damage(f"its table {table} holds an impossible value")
