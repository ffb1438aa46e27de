"""Keeps a campaign's file close behind its write-ahead log, and detects a log of another file.

People copy `campaign.sqlite` without its log. So a hunt runs a checkpoint, which moves the log into
the file, every few seconds, and such a copy then lacks little.

People also copy a backup over the file of a crashed campaign, and SQLite would silently apply the
old log to it. So after each checkpoint, a small marker file records the current run and the time of
its latest commit. If the campaign's file does not have that commit, the log does not belong to it.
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

_MARKER = f"{DATABASE}-marker"
_CHECKPOINT_SECONDS = 5
_WORRYING_LOG_BYTES = 1 << 30
# The values that the marker holds. VACUUM INTO gives its copy another `schema_version`, so even a
# backup that has the latest commit is told apart from the original.
_POSITION = "SELECT schema_version, began, active FROM pragma_schema_version, runs"

_log = logging.getLogger("cluehunt")


class LogKeeper:
    """Runs the checkpoints of a hunt, and warns if its write-ahead log grows very large.

    The hunt calls `tend` at least twice a second, between its transactions.
    """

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
        """Moves the log into the file, and returns whether all of it was moved.

        A reader in mid-query holds part of the log back. The marker is then left as it was.
        """
        [(_, pages, pages_moved)] = self._store.sql("PRAGMA wal_checkpoint(PASSIVE)")
        if is_whole := bool(pages == pages_moved >= 0):
            [position] = self._store.sql(f"{_POSITION} ORDER BY id DESC LIMIT 1")
            with suppress(OSError):  # On a full disk, the next commit reports the error.
                (self._directory / _MARKER).write_text(json.dumps(position), "ascii")
        return is_whole


def remove_marker(directory: Path) -> None:
    try:
        (directory / _MARKER).unlink(missing_ok=True)
    except PermissionError:
        # Windows does not remove a file that a reader has open. An empty marker counts as none.
        (directory / _MARKER).write_bytes(b"")


def refuse_log_of_another_copy(directory: Path) -> None:
    """Raises an error if the log was written for another copy of the campaign's file."""
    try:
        version, began, active = json.loads((directory / _MARKER).read_bytes())
    except (OSError, ValueError, TypeError):
        return  # There is no marker to go by. A merge writes none, and a crash may leave it empty.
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
