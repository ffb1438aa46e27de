"""The table `runs`: when each run of a hunt began and ended, and how much CPU time it used.

A run's pace changes when workers come and go, or when other programs take the cores. So the table
`run_progress` holds samples from the course of each run. `run` is the id in `runs`, `time` is a
Unix time in seconds, and `cpu_seconds` is the CPU time that the run had used by then.
"""

import sqlite3
import time
from contextlib import suppress

from cluehunt.campaign.schema import OWN_FINDER
from cluehunt.campaign.store import Store

# Samples in `run_progress` are at least 2 seconds apart, and at least 1/250 of the run's length so
# far. So they thin out as a run goes on, and a week's run has about 2,000.
_LEAST_STEP_SECONDS, _STEPS_SO_FAR = 2, 250


class Run:
    """One run, whose row is added when this object is made.

    Every commit moves the column `active` forward. So a run that was killed, and therefore has no
    time in `ended`, still shows how long it worked.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        now = self._began = self._noted = time.time()
        query = (
            f"INSERT INTO runs (began, active, cpu_seconds, finder) VALUES (?, ?, 0, {OWN_FINDER})"
        )
        self._id = store.sql(query, (now, now)).lastrowid

    def add_work(self, cpu_seconds: float) -> None:
        """Adds `cpu_seconds` to the run. Call this inside the transaction that stores that work."""
        query = "UPDATE runs SET active = ?, cpu_seconds = cpu_seconds + ? WHERE id = ?"
        self._store.sql(query, (now := time.time(), cpu_seconds, self._id))
        if now - self._noted >= max(_LEAST_STEP_SECONDS, (now - self._began) / _STEPS_SO_FAR):
            self._noted, row = now, "SELECT id, active, cpu_seconds FROM runs WHERE id = ?"
            self._store.sql(f"INSERT INTO run_progress {row}", (self._id,))

    def close(self) -> None:
        # If the disk is full, the error that stopped the hunt is the one to report.
        with suppress(sqlite3.Error):
            self._store.sql("UPDATE runs SET ended = ? WHERE id = ?", (time.time(), self._id))


def has_open_run(store: Store) -> bool:
    return store.sql("SELECT 1 FROM runs WHERE ended ISNULL").fetchone() is not None


def close_runs(store: Store) -> None:
    """Ends each killed run at its last commit. The caller must hold the campaign's lock."""
    store.sql("UPDATE runs SET ended = active WHERE ended ISNULL")
