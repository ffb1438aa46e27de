"""Mends the values that an earlier release stored and could not read back.

Given a NumPy integer for `min_clues` or `max_clues`, release fe7ba32 stored its bytes. A hunt puts
the number in their place. A reader changes nothing, and sees the number through a temporary view.
"""

import sqlite3

# For each table: the column that may hold such bytes, and the other columns.
_PLACES = {"done": ("min_clues", "move, start, stop"), "settings": ("value", "name")}


def repair(connection: sqlite3.Connection) -> None:
    for table in _tables_to_repair(connection):
        column, _ = _PLACES[table]
        connection.execute(f"UPDATE {table} SET {column} = as_number({column})")


def show_as_repaired(connection: sqlite3.Connection) -> None:
    for table in _tables_to_repair(connection):
        column, others = _PLACES[table]
        query = f"SELECT as_number({column}) AS {column}, {others} FROM main.{table}"
        connection.execute(f"CREATE TEMP VIEW {table} AS {query}")


def _tables_to_repair(connection: sqlite3.Connection) -> list[str]:
    connection.create_function("as_number", 1, _as_number, deterministic=True)
    return [
        table
        for table, (column, _) in _PLACES.items()
        if connection.execute(
            f"SELECT 1 FROM {table} WHERE typeof({column}) = 'blob'"
            f" AND typeof(as_number({column})) = 'integer'"
        ).fetchone()
    ]


def _as_number(value: str | float | bytes | None) -> str | float | bytes | None:
    """The number of clues that the bytes stand for. Any other value stays as it is."""
    if isinstance(value, bytes) and len(value) in (1, 2, 4, 8) and not any(value[1:]):
        return value[0]
    return value
