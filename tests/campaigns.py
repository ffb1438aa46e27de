"""Small campaigns, and ways to look into and spoil them."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import cluehunt
from cluehunt.campaign.directory import read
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
    return read(directory, lambda store: list(faults_in_tables(store)))


def key_of(puzzle):
    return pack(as_batch(puzzle, allow_clashes=True)).tobytes()


def copied(source, directory):
    return shutil.copytree(source, directory, dirs_exist_ok=True)


def can_unshare(*arguments):
    """Whether this user may have Linux namespaces of their own."""
    command = ["unshare", *arguments]
    return shutil.which("unshare") and not subprocess.run(command, capture_output=True).returncode
