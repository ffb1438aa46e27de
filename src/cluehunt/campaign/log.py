"""Keeps a campaign's file and its write-ahead log in step, and notices when they have been parted.

People copy `campaign.sqlite` alone. So a hunt moves its log into the file every few seconds, and a
copy then lacks little. People also copy a backup over the file of a crashed campaign, and SQLite
would apply the old log to it without a word. So after each such checkpoint, a small marker file
says how far the campaign's file has come. A file that is behind its marker is not the log's own.
"""

import json
import logging
import math
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from cluehunt.campaign.connection import connect_file_alone, log_bytes
from cluehunt.campaign.schema import DATABASE
from cluehunt.campaign.store import Store
from cluehunt.errors import CampaignError

MARKER = f"{DATABASE}-marker"
_CHECKPOINT_SECONDS = 5
_WORRYING_LOG_BYTES = 1 << 30
# VACUUM INTO gives its copy another schema version, so even a backup of this moment differs.
_POSITION = "SELECT schema_version, began, active FROM pragma_schema_version, runs"

_log = logging.getLogger("cluehunt")


class LogKeeper:
    """A running hunt calls `tend` at least twice a second, between its transactions."""

    def __init__(self, directory: Path, store: Store) -> None:
        self._directory, self._store = directory, store
        self._checkpoint_due = -math.inf
        # Storing a long known list makes a long log too, which is no cause for worry.
        self._worrying_size = _WORRYING_LOG_BYTES + log_bytes(directory)
        self.tend()

    def tend(self) -> None:
        if time.monotonic() >= self._checkpoint_due and self._checkpoint():
            self._checkpoint_due = time.monotonic() + _CHECKPOINT_SECONDS
        if log_bytes(self._directory) > self._worrying_size:
            _log.warning(
                "the campaign's log has passed %d MB, and grows as long as any program keeps a"
                " query on it open; close that program",
                self._worrying_size >> 20,
            )
            self._worrying_size *= 2

    def _checkpoint(self) -> bool:
        """Returns whether all of the log was moved. A reader in mid-query holds part of it back."""
        [(_, pages, pages_moved)] = self._store.sql("PRAGMA wal_checkpoint(PASSIVE)")
        if is_whole := bool(pages == pages_moved >= 0):
            [position] = self._store.sql(f"{_POSITION} ORDER BY id DESC LIMIT 1")
            with suppress(OSError):  # On a full disk, the next commit reports the error.
                (self._directory / MARKER).write_text(json.dumps(position), "ascii")
        return is_whole


def refuse_log_of_another_copy(directory: Path) -> None:
    """Raises an error if the log was written for another copy of the campaign's file."""
    try:
        version, began, active = json.loads((directory / MARKER).read_bytes())
    except (OSError, ValueError, TypeError):
        return  # A merge writes no marker, and a crash may have left this one empty.
    try:
        with closing(connect_file_alone(directory)) as file:
            has_runs = file.execute("SELECT 1 FROM sqlite_master WHERE name = 'runs'").fetchone()
            query = f"{_POSITION} WHERE schema_version = ? AND began = ? AND active >= ?"
            if has_runs and file.execute(query, (version, began, active)).fetchone():
                return
    except sqlite3.DatabaseError:
        return  # In the middle of a checkpoint, the file cannot be read without its own log.
    raise CampaignError(
        f"{directory / DATABASE}: the log beside it belongs to another copy of the campaign;"
        " move this file alone into a new directory, and use that"
    )
