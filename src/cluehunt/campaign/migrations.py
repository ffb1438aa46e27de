"""The steps from each version of the schema to the next.

A new campaign is made in version 1 and taken through every step, as an old one is when a hunt opens
it. A reader changes nothing. It sees an old campaign through temporary views, in which the tables
that came later are empty and the columns that came later hold their defaults.

So a step only adds tables, columns and indexes, and an empty table or a default must be a true
description of an older campaign. A step calls `execute`, as `executescript` would commit midway.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import TypeAlias

from cluehunt.campaign.schema import FIRST_VERSION

# For each table: its columns in order, with their defaults as SQL.
Layout: TypeAlias = dict[str, dict[str, str]]


def _add_walks(connection: sqlite3.Connection) -> None:
    for statement in (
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
    ):
        connection.execute(statement)


def _add_families_and_lists(connection: sqlite3.Connection) -> None:
    for statement in (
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
    ):
        connection.execute(statement)


# The first leads from version 1 to version 2. A step that has been released never changes.
MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_add_walks, _add_families_and_lists]


def latest_version() -> int:
    return 1 + len(MIGRATIONS)


def version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def create_tables(connection: sqlite3.Connection, version: int) -> None:
    """Make an empty database into an empty campaign of that version."""
    connection.executescript(f"BEGIN; {FIRST_VERSION} COMMIT;")
    migrate(connection, version)


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Bring a campaign up to that version in one transaction, so that a crash changes nothing."""
    if steps := MIGRATIONS[version_of(connection) - 1 : version - 1]:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for step in steps:
                step(connection)
            connection.execute(f"PRAGMA user_version = {version}")


def show_as_latest(connection: sqlite3.Connection) -> None:
    """Let a reader query an old campaign as if it had been migrated. The file is not written."""
    if (version := version_of(connection)) == latest_version():
        return
    then = layout_at(version)
    for table, columns in layout_at(latest_version()).items():
        if columns != then.get(table):
            # SQLite looks for a name among the temporary objects first.
            connection.execute(f"CREATE TEMP VIEW {table} AS {_stand_in(table, columns, then)}")


def layout_at(version: int) -> Layout:
    """The tables that a campaign of that version has."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
        create_tables(model, version)
        return layout_of(model)


def layout_of(connection: sqlite3.Connection) -> Layout:
    layout: Layout = {}
    for table, column, default in connection.execute(
        "SELECT t.name, c.name, c.dflt_value FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' ORDER BY c.cid"
    ):
        layout.setdefault(table, {})[column] = default or "NULL"
    return layout


def _stand_in(table: str, columns: dict[str, str], then: Layout) -> str:
    """A query that gives the old rows of a table in its latest columns."""
    had = then.get(table, {})
    values = (name if name in had else f"{default} AS {name}" for name, default in columns.items())
    return f"SELECT {', '.join(values)} {f'FROM main.{table}' if had else 'WHERE 0'}"
