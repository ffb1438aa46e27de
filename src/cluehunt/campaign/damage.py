"""Detects that a campaign's file is damaged, and reports it to the user.

SQLite keeps no checksums, and lets a column hold a value of any type. So any code that reads a
value that no hunt would have written raises `Damage`. `explained` turns that exception, and
SQLite's own reports of damage, into one message for the user.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cluehunt.campaign.schema import DATABASE, IDS_PER_SIZE
from cluehunt.errors import CampaignError, CluehuntError, InputError

_COUNTERS = "stored", "seeds", "rediscovered", "listed", "multis"
# These tables are checked whenever a campaign is opened. Each column that is named must hold whole
# numbers from 0 up to the bound given.
_BOUNDS = {
    "sizes": {"clues": 81} | dict.fromkeys(_COUNTERS, IDS_PER_SIZE),
    "done": {"min_clues": 10**13, "start": 82 * IDS_PER_SIZE, "stop": 82 * IDS_PER_SIZE},
    "done_totals": {"min_clues": 10**13, "puzzles": IDS_PER_SIZE},
    "efforts": {"clues": 81, "runs": 10**18},
    "yields": {"clues": 81, "found_clues": 81, "finds": IDS_PER_SIZE},
}
_OTHER_RULES = {
    "done": ["typeof(move) = 'text'"],
    "efforts": ["typeof(move) = 'text'", "cpu_seconds BETWEEN 0 AND 1e18"],
    "yields": ["typeof(move) = 'text'", "found_clues IN (SELECT clues FROM sizes WHERE stored)"],
}

_DAMAGE_CODES = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
# Text that identifies the reports of damage that have no error code of their own.
_DAMAGE_WORDS = "UTF-8", "unsupported file format"
_FAILED_WRITES = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE
_NO_SCRATCH = "the temporary directory is full; make room there, or name another as `tmp`"


class Damage(sqlite3.DatabaseError):
    """The file holds something that no hunt would have written."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class DamagedError(CampaignError):
    """The error that users get when a campaign's file cannot be read as it was written."""


@contextmanager
def explained(directory: Path, *, is_reading: bool = False) -> Iterator[None]:
    """Turns SQLite's errors, and `Damage`, into errors that name the file and the cure."""
    try:
        yield
    except sqlite3.Error as error:
        path, code = directory / DATABASE, getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE_CODES or any(words in str(error) for words in _DAMAGE_WORDS):
            cause = f"damaged, or not a campaign ({error}); restore a backup into a new directory"
            raise DamagedError(f"{path}: {cause}") from None
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        cause = f"{path}: {error}; what was stored before is intact"
        if getattr(error, "sqlite_errorcode", 0) in _FAILED_WRITES:
            # A reader writes only temporary files, so those are what failed. For a writer, SQLite
            # does not say whether it was the campaign or a temporary file.
            cause = _NO_SCRATCH if is_reading else f"{cause}\nif that disk has room, {_NO_SCRATCH}"
        raise CluehuntError(cause) from error


@contextmanager
def as_damage(cause: str) -> Iterator[None]:
    """Turns an error that a bad value raises in the block into `Damage`, with the message `cause`.

    Every value was checked when it was stored, so a bad one means that the file is damaged.
    """
    try:
        yield
    except (InputError, ValueError, TypeError, OverflowError, OSError):
        raise Damage(cause) from None


def check_counters(connection: sqlite3.Connection, most_rows: int = -1) -> None:
    """Raises `Damage` if a table of counters or marks holds an impossible value.

    It checks the first `most_rows` rows of each table, or by default every row.
    """
    for table, bounds in _BOUNDS.items():
        rules = [
            f"typeof({column}) = 'integer' AND {column} BETWEEN 0 AND {most}"
            for column, most in bounds.items()
        ]
        sound = " AND ".join(rules + _OTHER_RULES.get(table, []))
        rows = f"(SELECT * FROM {table} LIMIT {most_rows})"
        if connection.execute(f"SELECT 1 FROM {rows} WHERE ({sound}) IS NOT 1").fetchone():
            raise Damage(f"its table {table} holds an impossible value")
