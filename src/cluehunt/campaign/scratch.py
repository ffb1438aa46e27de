"""Chooses the directory for SQLite's temporary files, which hold its sorts and a merge's tables."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cluehunt.sets.spill import SpillArea


@contextmanager
def scratch_files_in(area: SpillArea) -> Iterator[None]:
    """Makes SQLite keep its temporary files in `area.tmp`, if that is given, during the block.

    Enter the block before opening a campaign. SQLite has only one such setting for the whole
    process. It reads the variable SQLITE_TMPDIR just once, when it is loaded, so afterwards the
    setting can be changed only by the deprecated pragma `temp_store_directory`.
    """
    if area.tmp is None:
        yield
        return
    with closing(sqlite3.connect(":memory:")) as connection:
        quoted = str(Path(area.tmp).resolve()).replace("'", "''")
        connection.execute(f"PRAGMA temp_store_directory = '{quoted}'")
        try:
            yield
        finally:
            connection.execute("PRAGMA temp_store_directory = ''")
