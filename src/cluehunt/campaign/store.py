"""An open campaign: its puzzles, its settings and its totals.

Counters change in the same transaction as the rows that they count, so that a hunt never has to
count by scanning a table. The other modules of this package keep the remaining tables.

The table `sizes` holds the counters, in one row for each number of `clues`:

- `stored` counts the rows of that size in the table `puzzles`.
- `seeds` counts the stored puzzles that a seed list holds.
- `rediscovered` counts the stored puzzles that are not seeds, and that a known or searched list
  holds. The remaining stored puzzles are new.
- `listed` counts the distinct puzzles of the known and searched lists, whether stored or not.
- `multis` counts the rows of the table `multis` that have several solutions.
"""

import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, repeat
from typing import Any, NamedTuple

import numpy as np

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.families import Families
from cluehunt.campaign.schema import (
    IDS_PER_SIZE,
    OWN_FINDER,
    Standing,
    consecutive_runs,
    ids_of_size,
    standing_of,
)
from cluehunt.campaign.tallies import SIZE_TIMELINE, Tallies
from cluehunt.core.batch import KEY_BYTES, Batch, Indices, clue_counts, pack, unpack
from cluehunt.moves.table import Job

_ROWS_PER_FETCH, _FEW_ROWS = 1 << 15, 1 << 7
_KEYS_PER_QUERY = 256
# How long a writer that is closing waits for readers to finish, so that it can empty the log.
_READER_MILLISECONDS = 500
_INSTRUCTIONS_PER_POLL = 100_000
_COLUMNS = "id, key, clues, parent, move, found, standing"
_COUNTER_OF = {Standing.SEED: "seeds", Standing.KNOWN: "rediscovered"}


class Counts(NamedTuple):
    """How many puzzles of one size, or of one score, a campaign has."""

    stored: int = 0
    seeds: int = 0
    rediscovered: int = 0  # Found by a move, and held by a known or searched list.
    listed: int = 0  # Held by a known or searched list, whether stored or not.

    @property
    def new(self) -> int:
        return self.stored - self.seeds - self.rediscovered


class Row(NamedTuple):
    """A row of the table `puzzles`, or of `multis`."""

    id: int
    key: bytes
    clues: int
    parent: int | None
    move: str | None
    found: int
    standing: int
    solutions: int = 1

    @property
    def job(self) -> Job | None:
        """Returns the job that found the puzzle, or None if the puzzle has no parent."""
        if self.parent is None:
            return None
        return Job.on_size(str(self.move), self.parent // IDS_PER_SIZE)


def unpacked(keys: list[bytes]) -> Batch:
    """Returns the puzzles that the stored `keys` encode, or raises `Damage` if a key is malformed.

    The check is needed because the kernel must never be given a cell above 9.
    """
    if all(isinstance(key, bytes) and len(key) == KEY_BYTES for key in keys):
        puzzles = unpack(b"".join(keys))
        if puzzles.max(initial=0) <= 9:
            return puzzles
    raise Damage("a key is not a puzzle")


class Store:
    """An open campaign. `campaign.directory` opens one for reading or for writing."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.sql = connection.execute
        self.sql_many = connection.executemany
        self.tallies = Tallies(connection)
        self.families = Families(connection, self.tallies)

    @property
    def has_tallies(self) -> bool:
        """Returns whether the file itself holds the tables of `campaign.tallies`.

        A reader of a file from before version 5 gets slower views instead, which scan the puzzles.
        """
        query = "SELECT 1 FROM main.sqlite_master WHERE name = ?"
        return self.sql(query, (SIZE_TIMELINE.table,)).fetchone() is not None

    def close(self) -> None:
        self._connection.close()

    def empty_log(self) -> None:
        """Moves the write-ahead log into the database file, and truncates the log.

        Closing the connection does so too, but not while a reader has the campaign open.
        """
        self.sql(f"PRAGMA busy_timeout = {_READER_MILLISECONDS}")
        self.sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Runs the block in one transaction, which stores all of its changes or none."""
        with self._connection:
            self.sql("BEGIN IMMEDIATE")
            yield

    def sizes(self) -> dict[int, Counts]:
        """Returns the counts for each number of clues that has at least one stored puzzle."""
        return {clues: counts for clues, counts in self._all_sizes().items() if counts.stored}

    def setting(self, name: str) -> str | int | None:
        row = self.sql("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def puzzles(self, ids: Indices) -> Batch:
        """Returns the puzzles that have these ids, which must be in ascending order."""
        query = "SELECT key FROM puzzles WHERE id >= ? AND id < ? ORDER BY id"
        runs = (self.sql(query, (run.start, run.stop)) for run in consecutive_runs(ids))
        puzzles = unpacked([key for rows in runs for (key,) in rows])
        if len(puzzles) != len(ids):
            raise Damage("a puzzle is missing")
        return puzzles

    def row(self, id_: int) -> Row:
        if row := self.sql(f"SELECT {_COLUMNS} FROM puzzles WHERE id = ?", (id_,)).fetchone():
            return Row(*row)
        raise Damage("a puzzle is missing")

    def last_ids(self, clues: int, standing: Standing, count: int) -> list[int]:
        """Returns the ids of the `count` latest puzzles of a size and standing, newest first.

        The caller takes `count` from the counters, so finding fewer puzzles raises `Damage`.
        """
        ids, tests = ids_of_size(clues), "id BETWEEN ? AND ? AND standing = ?"
        query = f"SELECT id FROM puzzles WHERE {tests} ORDER BY id DESC LIMIT ?"
        rows = self.sql(query, (ids[0], ids[-1], standing.value, count)).fetchall()
        if len(rows) < count:
            raise Damage("a puzzle is missing")
        return [id_ for (id_,) in rows]

    def id_of(self, key: bytes) -> int | None:
        row = self.sql("SELECT id FROM puzzles WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def is_seed(self, key: bytes) -> bool:
        query = f"SELECT 1 FROM puzzles WHERE key = ? AND standing = {Standing.SEED}"
        return self.sql(query, (key,)).fetchone() is not None

    def unstored(self, keys: Sequence[bytes]) -> list[int]:
        """Returns the indices of the `keys` that are not stored, skipping any repeat of a key."""
        first = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
        stored = self.ids_by_key("puzzles", list(first))
        return sorted(at for key, at in first.items() if key not in stored)

    def ids_by_key(self, table: str, keys: Sequence[bytes]) -> dict[bytes, int]:
        """Maps each of the `keys` that is in `table` ("puzzles" or "multis") to its id."""
        ids: dict[bytes, int] = {}
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            part = keys[start : start + _KEYS_PER_QUERY]
            query = f"SELECT key, id FROM {table} WHERE key IN ({','.join('?' * len(part))})"
            ids.update(self.sql(query, part))
        return ids

    def next_ids(self, sizes: Sequence[int]) -> list[int]:
        """Returns the ids that new puzzles with these numbers of clues would get."""
        stored = {clues: counts.stored for clues, counts in self._all_sizes().items()}
        ids = {clues: count(clues * IDS_PER_SIZE + stored.get(clues, 0)) for clues in set(sizes)}
        return [next(ids[clues]) for clues in sizes]

    def scan(self, query: str, *values: object, few: bool = False) -> Iterator[list[Any]]:
        """Runs `query` with the parameters `values`, and yields its rows in lists.

        Set `few` to get short lists. Ctrl-C interrupts even a query that takes long to give a row.
        """
        # Python handles a signal only while it runs Python code, so SQLite is told to call a
        # trivial Python function at intervals.
        self._connection.set_progress_handler(lambda: 0, _INSTRUCTIONS_PER_POLL)
        rows = self.sql(query, values)
        while part := rows.fetchmany(_FEW_ROWS if few else _ROWS_PER_FETCH):
            yield part

    def efforts(self) -> list[tuple[Job, int, float]]:
        """Returns each job that has run, with its number of input puzzles and its CPU seconds."""
        query = "SELECT move, clues, runs, cpu_seconds FROM efforts ORDER BY clues DESC, move"
        return [(Job(move, clues), runs, time) for move, clues, runs, time in self.sql(query)]

    def yields(self) -> dict[Job, Counter[int]]:
        """Returns how many puzzles of each size each job was the first to find."""
        yields: dict[Job, Counter[int]] = defaultdict(Counter)
        for move, clues, size, finds in self.sql(
            "SELECT move, clues, found_clues, finds FROM yields"
        ):
            yields[Job(move, clues)][size] = finds
        return yields

    # The methods below must be called inside a transaction, with puzzles in subcanon form.

    def remember(self, name: str, value: str | int | None) -> None:
        """Stores `value` as the setting `name`."""
        self.sql("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", (name, value))

    def rename(self, name: str) -> None:
        """Sets the name that later finds get as their finder. Earlier finds keep theirs."""
        self.sql("INSERT OR IGNORE INTO finders (name) VALUES (?)", (name,))
        self.remember("name", name)

    def add_seeds(self, puzzles: Batch) -> list[Row]:
        """Stores those of `puzzles` that are not stored yet as seeds, and returns their rows.

        The caller must also put them into a seed list.
        """
        missing = puzzles[self.unstored(pack(puzzles).tolist())]
        return self._insert(missing, [None] * len(missing), None)

    def add_finds(self, job: Job, puzzles: Batch, parents: Sequence[int]) -> list[Row]:
        """Stores `puzzles` as finds of `job`, adds them to its yield, and returns their rows.

        The puzzles must be distinct, and not stored yet. `parents` has the id of each one's parent.
        """
        rows = self._insert(puzzles, parents, job.move)
        self.sql_many(
            "INSERT INTO yields (move, clues, found_clues, finds) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (move, clues, found_clues) DO UPDATE SET finds = finds + excluded.finds",
            ((*job, *sized) for sized in Counter(row.clues for row in rows).items()),
        )
        return rows

    def add_effort(self, job: Job, sources: int, cpu_seconds: float) -> None:
        """Adds to the totals of `job` that it ran on `sources` more puzzles, in `cpu_seconds`."""
        self.sql(
            "INSERT INTO efforts (move, clues, runs, cpu_seconds) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (move, clues) DO UPDATE"
            " SET runs = runs + excluded.runs, cpu_seconds = cpu_seconds + excluded.cpu_seconds",
            (*job, sources, cpu_seconds),
        )

    def count(self, clues: int, counter: str, change: int) -> None:
        """Adds `change` to the column `counter` of the table `sizes`, in the row for `clues`."""
        self.sql(
            f"INSERT INTO sizes (clues, {counter}) VALUES (?, ?)"
            f" ON CONFLICT (clues) DO UPDATE SET {counter} = {counter} + excluded.{counter}",
            (clues, change),
        )

    def count_standing(self, clues: int, standing: int, change: int) -> None:
        """Adds `change` to the counter of the puzzles that have `clues` clues and that `standing`.

        New puzzles have no counter, because their number follows from the other counters.
        """
        if counter := _COUNTER_OF.get(Standing(standing)):
            self.count(clues, counter, change)

    def _all_sizes(self) -> dict[int, Counts]:
        rows = self.sql("SELECT clues, stored, seeds, rediscovered, listed FROM sizes")
        return {clues: Counts(*counters) for clues, *counters in rows}

    def _insert(self, puzzles: Batch, parents: Sequence[int | None], move: str | None) -> list[Row]:
        if not len(puzzles):
            return []
        keys, sizes = pack(puzzles).tolist(), clue_counts(puzzles).tolist()
        ids = self.next_ids(sizes)
        standings = [(Standing.SEED if move is None else Standing.NEW).value] * len(keys)
        if move is not None and any(counts.listed for counts in self._all_sizes().values()):
            standings = list(map(self._standing, keys))
        now = int(time.time())
        columns = ids, keys, sizes, parents, repeat(move), repeat(now), standings
        finder = None if move is None else self.sql(f"SELECT {OWN_FINDER}").fetchone()[0]
        self.sql_many(
            f"INSERT INTO puzzles ({_COLUMNS}, finder) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            zip(*columns, repeat(finder), strict=False),
        )
        for (clues, standing), added in Counter(zip(sizes, standings, strict=True)).items():
            self.count(clues, "stored", added)
            self.count_standing(clues, standing, added)
        self.tallies.add(consecutive_runs(np.sort(ids)), SIZE_TIMELINE)
        return list(map(Row, *columns))

    def _standing(self, key: bytes) -> int:
        standing: int = self.sql(f"SELECT {standing_of(':key')}", {"key": key}).fetchone()[0]
        return standing
