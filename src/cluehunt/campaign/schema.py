"""The tables of a campaign, as version 1 had them. `migrations` leads from there to today's.

docs/campaigns.md says what each column means. Users query these tables, so the meanings stay.
"""

from enum import IntEnum

DATABASE = "campaign.sqlite"
APPLICATION_ID = int.from_bytes(b"CLUE")

# An id is the number of clues, then a serial number from 0 without gaps. So each size is one range
# of the table, in the order found, and work done is a few ranges instead of a mark on each row.
IDS_PER_SIZE = 10**12
FIRST_MULTI_ID = 100 * IDS_PER_SIZE  # Beyond every size, so that a parent may be either kind.

FIRST_VERSION = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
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


class Novelty(IntEnum):
    """Whether a stored puzzle is a discovery. This is the column `standing`."""

    NEW = 0
    KNOWN = 1  # It was found, but a known list has it.
    SEED = 2


def ids_of_size(clues: int, count: int = IDS_PER_SIZE) -> range:
    """The ids of the first `count` puzzles of a size."""
    return range(clues * IDS_PER_SIZE, clues * IDS_PER_SIZE + count)
