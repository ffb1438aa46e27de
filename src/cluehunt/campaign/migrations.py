"""Brings a campaign up to the latest version of the schema, in the file or only for one reader.

A writer migrates the file by applying each version that it lacks. A new campaign is made in the
same way, starting from version 1. A reader changes nothing. It gets temporary views that show the
old tables as the migration would leave them.
"""

import re
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TypeAlias

from cluehunt.campaign.versions import VERSIONS
from cluehunt.campaign.versions.change import Change, OldCampaign, Version

# Maps each table to its columns, in order, and each column to its default value as SQL.
Layout: TypeAlias = dict[str, dict[str, str]]
# Maps each table of some version to the SQL that gives its rows: a table's name or a subquery.
Sources: TypeAlias = Mapping[str, str]


def latest_version() -> int:
    return len(VERSIONS)


def version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(connection: sqlite3.Connection, directory: Path) -> None:
    """Applies every missing version in one transaction, so that a crash changes nothing."""
    if not (missing := VERSIONS[version_of(connection) :]):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        changes = [_apply(connection, directory, version) for version in missing]
        connection.execute(f"PRAGMA user_version = {latest_version()}")
    if any(change.erases_a_secret for change in changes):
        # Free pages may still hold copies of the erased values. VACUUM drops those pages.
        connection.execute("VACUUM")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def show_as_latest(connection: sqlite3.Connection, directory: Path) -> None:
    """Lets a reader query an old campaign as if it had been migrated. The file is not written."""
    stored = version_of(connection)
    sources = in_file = _in_file(layout_at(stored))
    for number, version in enumerate(VERSIONS[stored:], stored + 1):
        change = _describe(connection, directory, version, sources)
        sources = {table: _source(table, change, number, sources) for table in layout_at(number)}
    for table, source in sources.items():
        if source != in_file.get(table):
            # The view hides any table of that name, as SQLite looks at temporary objects first.
            connection.execute(f"CREATE TEMP VIEW {table} AS SELECT * FROM {source}")


def layout_at(version: int) -> Layout:
    """Returns the tables that a campaign of that version has."""
    return _layout_after(tuple(VERSIONS[:version]))


def layout_of(connection: sqlite3.Connection) -> Layout:
    layout: Layout = {}
    for table, column, default in connection.execute(
        "SELECT t.name, c.name, c.dflt_value FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' ORDER BY c.cid"
    ):
        layout.setdefault(table, {})[column] = default or "NULL"
    return layout


@cache
def _layout_after(versions: tuple[Version, ...]) -> Layout:
    empty = OldCampaign(Path("/"), lambda _: [])
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
        for version in versions:
            for statement in version(empty).statements:
                model.execute(statement)
        return layout_of(model)


def _in_file(layout: Layout) -> Sources:
    return {table: f"main.{table}" for table in layout}


def _reading(query: str, sources: Sources) -> str:
    """Returns `query` with each name such as `old.puzzles` replaced by that table's source."""
    return re.sub(r"\bold\.(\w+)", lambda name: sources[name[1]], query)


def _describe(
    connection: sqlite3.Connection, directory: Path, version: Version, sources: Sources
) -> Change:
    return version(
        OldCampaign(
            directory, lambda query: connection.execute(_reading(query, sources)).fetchall()
        )
    )


def _apply(connection: sqlite3.Connection, directory: Path, version: Version) -> Change:
    """Applies one version's change to the file, and returns the change.

    The new rows are first copied into temporary tables, because the change's statements may drop
    the tables that the rows come from.
    """
    sources, execute = _in_file(layout_of(connection)), connection.execute
    change = _describe(connection, directory, version, sources)
    if change.erases_a_secret:
        execute("PRAGMA secure_delete = ON")
    for table, query in change.rows.items():
        execute(f"CREATE TEMP TABLE new_{table} AS {_reading(query, sources)}")
    for statement in change.statements:
        execute(statement)
    for table in change.rows:
        execute(f"DELETE FROM {table}")
        execute(f"INSERT INTO {table} SELECT * FROM temp.new_{table}")
        execute(f"DROP TABLE temp.new_{table}")
    for table, values in change.values.items():
        columns, expressions = ", ".join(values), ", ".join(values.values())
        execute(
            f"UPDATE {table} SET ({columns}) = ({expressions})"
            f" WHERE ({columns}) IS NOT ({expressions})"
        )
    return change


def _source(table: str, change: Change, version: int, before: Sources) -> str:
    """Returns SQL for the rows that `table` would have after `change`, which leads to `version`.

    `before` has the sources of the previous version's tables.
    """
    columns, had = layout_at(version)[table], layout_at(version - 1).get(table, {})
    if query := change.rows.get(table):
        # The first, empty SELECT is there to name the columns.
        names = ", ".join(f"NULL AS {name}" for name in columns)
        return f"(SELECT {names} WHERE 0 UNION ALL {_reading(query, before)})"
    if columns == had and table not in change.values:
        return before[table]
    kept = {name: name if name in had else default for name, default in columns.items()}
    values = kept | dict(change.values.get(table, {}))
    selection = ", ".join(f"{value} AS {name}" for name, value in values.items())
    return f"(SELECT {selection} {f'FROM {before[table]}' if had else 'WHERE 0'})"
