"""Versions 1 to 3 of the schema. Each only adds tables, columns and indexes."""

from cluehunt.campaign.schema import APPLICATION_ID
from cluehunt.campaign.versions.change import Change, OldCampaign


def version_1(old: OldCampaign) -> Change:
    """Creates the tables that a hunt for many clues, or for few, needs."""
    statements = (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE puzzles (
            id INTEGER PRIMARY KEY,
            key BLOB NOT NULL UNIQUE,
            clues INTEGER NOT NULL,
            parent INTEGER REFERENCES puzzles,
            move TEXT,
            found INTEGER NOT NULL,
            standing INTEGER NOT NULL
        )""",
        "CREATE TABLE known (key BLOB PRIMARY KEY) WITHOUT ROWID",
        """CREATE TABLE sizes (
            clues INTEGER PRIMARY KEY,
            stored INTEGER NOT NULL DEFAULT 0,
            seeds INTEGER NOT NULL DEFAULT 0,
            rediscovered INTEGER NOT NULL DEFAULT 0,
            listed INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE done (
            move TEXT NOT NULL,
            min_clues INTEGER NOT NULL,
            start INTEGER NOT NULL,
            stop INTEGER NOT NULL,
            PRIMARY KEY (move, min_clues, start)
        ) WITHOUT ROWID""",
        """CREATE TABLE efforts (
            move TEXT NOT NULL,
            clues INTEGER NOT NULL,
            runs INTEGER NOT NULL,
            cpu_seconds REAL NOT NULL,
            PRIMARY KEY (move, clues)
        ) WITHOUT ROWID""",
        """CREATE TABLE yields (
            move TEXT NOT NULL,
            clues INTEGER NOT NULL,
            found_clues INTEGER NOT NULL,
            finds INTEGER NOT NULL,
            PRIMARY KEY (move, clues, found_clues)
        ) WITHOUT ROWID""",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID",
    )
    return Change(statements)


def version_2(old: OldCampaign) -> Change:
    """Adds the walks, and the multis that they pass through."""
    statements = (
        "ALTER TABLE sizes ADD COLUMN multis INTEGER NOT NULL DEFAULT 0",
        """CREATE TABLE multis (
            id INTEGER PRIMARY KEY,
            key BLOB NOT NULL UNIQUE,
            clues INTEGER NOT NULL,
            solutions INTEGER NOT NULL,
            parent INTEGER,
            move TEXT NOT NULL,
            found INTEGER NOT NULL
        )""",
        """CREATE TABLE walks (
            id INTEGER PRIMARY KEY,
            from_seeds INTEGER NOT NULL,
            level REAL NOT NULL,
            steps INTEGER NOT NULL,
            promise REAL NOT NULL,
            waiting INTEGER NOT NULL
        )""",
        """CREATE TABLE walk_journal (
            id INTEGER PRIMARY KEY,
            walk INTEGER NOT NULL REFERENCES walks,
            added BLOB NOT NULL,
            stepped BLOB NOT NULL
        )""",
        "CREATE INDEX walk_journal_by_walk ON walk_journal (walk)",
        "CREATE TABLE walked (first INTEGER PRIMARY KEY, fingerprints BLOB NOT NULL)",
    )
    return Change(statements)


def version_3(old: OldCampaign) -> Change:
    """Adds stored scores, layouts, tags, and the lists that other hunters have searched."""
    statements = (
        # `score` has no type, so that an outside rater's 11.0 stays 11.0 and its 7 stays 7.
        """CREATE TABLE families (
            id INTEGER PRIMARY KEY REFERENCES puzzles,
            key BLOB NOT NULL UNIQUE,
            score,
            grid BLOB,
            crowd INTEGER NOT NULL,
            members INTEGER NOT NULL
        )""",
        "CREATE INDEX families_by_grid ON families (grid, score)",
        """CREATE TABLE members (
            id INTEGER PRIMARY KEY REFERENCES puzzles,
            family INTEGER NOT NULL REFERENCES families,
            copy INTEGER NOT NULL
        )""",
        "CREATE TABLE layouts (pattern BLOB PRIMARY KEY, seed BLOB NOT NULL) WITHOUT ROWID",
        "CREATE TABLE tags (key BLOB PRIMARY KEY, tag BLOB NOT NULL) WITHOUT ROWID",
        """CREATE TABLE searched (
            key BLOB NOT NULL,
            move TEXT NOT NULL,
            PRIMARY KEY (key, move)
        ) WITHOUT ROWID""",
        """CREATE TABLE lists (
            name TEXT NOT NULL,
            moves TEXT NOT NULL,
            puzzles INTEGER NOT NULL,
            PRIMARY KEY (name, moves, puzzles)
        ) WITHOUT ROWID""",
    )
    return Change(statements)
