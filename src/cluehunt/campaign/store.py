"""Everything that reads or changes a campaign's tables."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cluehunt.campaign.schema import IDS_PER_SIZE, KNOWN, NEW, SEED, Damage
from cluehunt.core.batch import KEY_BYTES, Batch, Indices, clue_counts, first_of_each, pack, unpack

_ROWS_PER_FETCH = 1 << 16
_STEPS_PER_POLL = 100_000


class Size(NamedTuple):
    """The counters of one number of clues."""

    stored: int = 0
    seeds: int = 0
    rediscovered: int = 0  # Found, and in a known list.
    listed: int = 0  # In a known list, found or not.

    @property
    def new(self) -> int:
        return self.stored - self.seeds - self.rediscovered


@dataclass(frozen=True)
class Work:
    """A finished batch: one move on puzzles of one size."""

    move: str
    clues: int
    min_clues: int  # In a low campaign, the fewest blanks: see `Goal.merit`.
    finished: Indices  # Ids, ascending.
    cpu_seconds: float
    puzzles: Batch  # Those of the sizes that are kept.
    parents: Indices


class Stored(NamedTuple):
    key: bytes
    clues: int
    standing: int


class Row(NamedTuple):
    """A row of the table of puzzles."""

    id: int
    key: bytes
    clues: int
    parent: int | None
    move: str | None
    found: int
    standing: int


def ids_of_size(clues: int, count: int = IDS_PER_SIZE) -> range:
    return range(clues * IDS_PER_SIZE, clues * IDS_PER_SIZE + count)


def unpacked(keys: list[bytes]) -> Batch:
    """SQLite keeps no checksums, and the kernel must never see a cell above 9."""
    if all(isinstance(key, bytes) and len(key) == KEY_BYTES for key in keys):
        puzzles = unpack(b"".join(keys))
        if puzzles.max(initial=0) <= 9:
            return puzzles
    raise Damage("a key is not a puzzle")


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._sql = connection.execute

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[None]:
        with self._connection:
            self._sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield

    def sizes(self) -> dict[int, Size]:
        rows = self._sql("SELECT clues, stored, seeds, rediscovered, listed FROM sizes")
        return {clues: Size(*counters) for clues, *counters in rows}

    def setting(self, name: str) -> str | int | None:
        row = self._sql("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def puzzles(self, ids: range) -> Batch:
        query = "SELECT key FROM puzzles WHERE id >= ? AND id < ? ORDER BY id"
        puzzles = unpacked([key for (key,) in self._sql(query, (ids.start, ids.stop))])
        if len(puzzles) != len(ids):
            raise Damage("a puzzle is missing")
        return puzzles

    def row(self, id_: int) -> Row:
        if row := self._sql("SELECT * FROM puzzles WHERE id = ?", (id_,)).fetchone():
            return Row(*row)
        raise Damage("a puzzle is missing")

    def id_of(self, key: bytes) -> int | None:
        row = self._sql("SELECT id FROM puzzles WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def scan(self, query: str) -> Iterator[list[Any]]:
        """A query's rows, in parts. However long it takes, Ctrl-C stops it."""
        # Python sees a signal only while it runs some Python.
        self._connection.set_progress_handler(lambda: 0, _STEPS_PER_POLL)
        rows = self._sql(query)
        while part := rows.fetchmany(_ROWS_PER_FETCH):
            yield part

    def sorted_puzzles(self, clues: int | None, only_new: bool) -> Iterator[Batch]:
        # All sizes come in order from the index; one size is a range of ids, which SQLite sorts.
        ids = None if clues is None else ids_of_size(clues)
        tests = [f"id >= {ids.start} AND id < {ids.stop}"] if ids else ["1"]
        tests += [f"standing = {NEW}"] if only_new else []
        rows = self._sql(f"SELECT key FROM puzzles WHERE {' AND '.join(tests)} ORDER BY key")
        while part := rows.fetchmany(_ROWS_PER_FETCH):
            yield unpacked([key for (key,) in part])

    def done(self, move: str, clues: int, min_clues: int) -> list[range]:
        """The ids that have had a move which kept all finds down to `min_clues`, by first id."""
        ids = ids_of_size(clues)
        rows = self._sql(
            "SELECT start, stop FROM done WHERE move = ? AND min_clues <= ?"
            " AND start >= ? AND start < ? ORDER BY start",
            (move, min_clues, ids.start, ids.stop),
        )
        return [range(*row) for row in rows]

    def efforts(self) -> list[tuple[str, int, int, float]]:
        query = "SELECT move, clues, runs, cpu_seconds FROM efforts ORDER BY clues DESC, move"
        return self._sql(query).fetchall()

    def yields(self, move: str, clues: int) -> dict[int, int]:
        query = "SELECT found_clues, finds FROM yields WHERE move = ? AND clues = ? ORDER BY 1 DESC"
        return dict(self._sql(query, (move, clues)))

    # The methods below belong inside a transaction. Their puzzles are in subcanon form.

    def remember(self, name: str, value: str | int | None) -> None:
        self._sql("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def add_seeds(self, puzzles: Batch) -> None:
        self._insert(puzzles, [None] * len(puzzles), None)
        for key in pack(puzzles).tolist():
            self._raise_standing(key, SEED)

    def add_known(self, puzzles: Batch) -> None:
        for key, clues in zip(pack(puzzles).tolist(), clue_counts(puzzles).tolist(), strict=True):
            if self._sql("INSERT OR IGNORE INTO known VALUES (?)", (key,)).rowcount:
                self._count(clues, "listed", 1)
                self._raise_standing(key, KNOWN)

    def add_work(self, work: Work) -> list[Stored]:
        """Store a batch's finds and mark it done. Returns the puzzles that were not there."""
        first = first_of_each(work.puzzles)
        stored = self._insert(work.puzzles[first], work.parents[first].tolist(), work.move)
        for run in np.split(work.finished, np.flatnonzero(np.diff(work.finished) != 1) + 1):
            if len(run):
                self._mark_done(work.move, work.min_clues, int(run[0]), int(run[-1]) + 1)
        self._account(work, stored)
        return stored

    def _insert(self, puzzles: Batch, parents: list[int | None], move: str | None) -> list[Stored]:
        sizes, now, stored = self.sizes(), int(time.time()), []
        added: Counter[int] = Counter()
        rows = zip(pack(puzzles).tolist(), clue_counts(puzzles).tolist(), parents, strict=True)
        for key, clues, parent in rows:
            size = sizes.get(clues) or Size()
            id_ = clues * IDS_PER_SIZE + size.stored + added[clues]
            if self._sql(
                "INSERT INTO puzzles VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO NOTHING",
                (id_, key, clues, parent, move, now, NEW),
            ).rowcount:
                added[clues] += 1
                known = size.listed and self._is_known(key)
                if known:
                    self._raise_standing(key, KNOWN)
                stored.append(Stored(key, clues, KNOWN if known else NEW))
        for clues, count in added.items():
            self._count(clues, "stored", count)
        return stored

    def _is_known(self, key: bytes) -> bool:
        return self._sql("SELECT 1 FROM known WHERE key = ?", (key,)).fetchone() is not None

    def _raise_standing(self, key: bytes, standing: int) -> None:
        """A stored puzzle goes from new to known to seed, never back, and keeps its parent."""
        query = "SELECT id, clues, standing FROM puzzles WHERE key = ? AND standing < ?"
        for id_, clues, before in self._sql(query, (key, standing)).fetchall():
            self._sql("UPDATE puzzles SET standing = ? WHERE id = ?", (standing, id_))
            self._count(clues, "seeds" if standing == SEED else "rediscovered", 1)
            if before == KNOWN:
                self._count(clues, "rediscovered", -1)

    def _count(self, clues: int, counter: str, change: int) -> None:
        self._sql(
            f"INSERT INTO sizes (clues, {counter}) VALUES (?, ?)"
            f" ON CONFLICT (clues) DO UPDATE SET {counter} = {counter} + excluded.{counter}",
            (clues, change),
        )

    def _mark_done(self, move: str, min_clues: int, start: int, stop: int) -> None:
        """Add a range, joined with those that it touches; a batch may be reported twice."""
        lane = "FROM done WHERE move = ? AND min_clues = ?"
        while row := self._sql(
            f"SELECT start, stop {lane} AND start <= ? ORDER BY start DESC LIMIT 1",
            (move, min_clues, stop),
        ).fetchone():
            if row[1] < start:
                break
            self._sql(f"DELETE {lane} AND start = ?", (move, min_clues, row[0]))
            start, stop = min(start, row[0]), max(stop, row[1])
        self._sql("INSERT INTO done VALUES (?, ?, ?, ?)", (move, min_clues, start, stop))

    def _account(self, work: Work, stored: list[Stored]) -> None:
        self._sql(
            "INSERT INTO efforts VALUES (?, ?, ?, ?) ON CONFLICT (move, clues) DO UPDATE"
            " SET runs = runs + excluded.runs, cpu_seconds = cpu_seconds + excluded.cpu_seconds",
            (work.move, work.clues, len(work.finished), work.cpu_seconds),
        )
        for clues, finds in Counter(puzzle.clues for puzzle in stored).items():
            self._sql(
                "INSERT INTO yields VALUES (?, ?, ?, ?) ON CONFLICT (move, clues, found_clues)"
                " DO UPDATE SET finds = finds + excluded.finds",
                (work.move, work.clues, clues, finds),
            )
