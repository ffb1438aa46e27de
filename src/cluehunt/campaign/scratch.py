"""Says where SQLite puts the temporary files in which it sorts, and holds a merge's tables."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cluehunt.sets.spill import SpillArea


@contextmanager
def scratch_files_in(area: SpillArea) -> Iterator[None]:
    """Uses the area's directory during the block, which must begin before a campaign is opened.

    SQLite has only one such setting for the whole process. It reads the variable SQLITE_TMPDIR just
    once, when it is loaded, so the setting can be changed only by this deprecated pragma.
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
