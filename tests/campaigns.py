"""Small campaigns, and ways to look into and spoil them."""

import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import cluehunt
from cluehunt.campaign.audit import wrong_tallies
from cluehunt.campaign.directory import read, writing
from cluehunt.campaign.tallies import TALLIES
from cluehunt.core.batch import as_batch, pack, to_strings
from cluehunt.results.verify import faults_in_tables
from helpers import DATA, SEEDS

SAMPLES = DATA / "campaigns"
SMALL = {"seeds": SEEDS[:12], "moves": "39:2,38:1,twins", "min_clues": 38}
FIRST_38, FIRST_39 = 38 * 10**12, 39 * 10**12


def exported(directory, **options):
    return to_strings(cluehunt.export_campaign(directory, **options))


def query(directory, sql, *values):
    with closing(sqlite3.connect(directory / "campaign.sqlite")) as connection, connection:
        return connection.execute(sql, values).fetchall()


def runs(directory):
    if not (directory / "campaign.sqlite").exists():
        return 0
    return sum(move.runs for move in cluehunt.campaign_status(directory).moves.values())


def faults(directory):
    """What `verify` finds in the tables, without its slow test of the puzzles."""
    return read(
        directory, lambda store: list(faults_in_tables(store)) or list(wrong_tallies(store))
    )


def key_of(puzzle):
    return pack(as_batch(puzzle, allow_clashes=True)).tobytes()


def change_times(directory, found):
    """Sets each puzzle's time to the value of an expression in SQL."""

    def change(store, _):
        store.sql(f"UPDATE puzzles SET found = {found}")
        store.tallies.count_again(*TALLIES)

    with writing(directory, change):
        pass


def set_runs(directory, *runs):
    """Each run is when it began, when it ended, and its CPU seconds."""
    query(directory, "DELETE FROM runs")
    query(directory, "DELETE FROM run_progress")
    for began, ended, cpu_seconds in runs:
        values = began, ended, ended, cpu_seconds
        query(directory, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, 1)", *values)


def long_hunt(directory, seeds=SEEDS[:30]):
    """Makes a campaign that seems to have hunted on two cores for the past hour, with work left.

    The finds of each size grow as the square root of the time.
    """
    cluehunt.run_hunt(directory, **SMALL | {"seeds": seeds})
    cluehunt.run_hunt(directory, seconds=0)
    end = int(time.time())
    set_runs(directory, (end - 3600, end, 7200))
    size = "FROM sizes WHERE sizes.clues = puzzles.clues"
    share = f"(SELECT max(id % {10**12} + 1.0 - seeds, 0) / (stored - seeds) {size})"
    change_times(directory, f"{end - 3600} + CAST(3590 * {share} * {share} AS INTEGER)")


def copied(source, directory):
    return shutil.copytree(source, directory, dirs_exist_ok=True)


def can_unshare(*arguments):
    """Whether this user may have Linux namespaces of their own."""
    command = ["unshare", *arguments]
    return shutil.which("unshare") and not subprocess.run(command, capture_output=True).returncode
