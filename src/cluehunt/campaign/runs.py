"""The table `runs`: when each run of a hunt began and ended, and how much CPU time it used."""

import sqlite3
import time
from contextlib import suppress

from cluehunt.campaign.schema import OWN_FINDER
from cluehunt.campaign.store import Store


class Run:
    """One run, whose row is added when this object is made.

    Every commit moves the column `active` forward. So a run that was killed, and therefore has no
    time in `ended`, still shows how long it worked.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        now = time.time()
        query = (
            f"INSERT INTO runs (began, active, cpu_seconds, finder) VALUES (?, ?, 0, {OWN_FINDER})"
        )
        self._id = store.sql(query, (now, now)).lastrowid

    def add_work(self, cpu_seconds: float) -> None:
        """This belongs inside the transaction that stores the work."""
        query = "UPDATE runs SET active = ?, cpu_seconds = cpu_seconds + ? WHERE id = ?"
        self._store.sql(query, (time.time(), cpu_seconds, self._id))

    def close(self) -> None:
        # If the disk is full, the error that stopped the hunt is the one to report.
        with suppress(sqlite3.Error):
            self._store.sql("UPDATE runs SET ended = ? WHERE id = ?", (time.time(), self._id))


def has_open_run(store: Store) -> bool:
    return store.sql("SELECT 1 FROM runs WHERE ended ISNULL").fetchone() is not None


def close_runs(store: Store) -> None:
    """Lets each run that was killed end at its last commit. The caller holds the lock."""
    store.sql("UPDATE runs SET ended = active WHERE ended ISNULL")
