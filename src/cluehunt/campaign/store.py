"""A campaign's puzzles, known lists, settings and totals: reading them, and adding to them.

Counters are kept beside the rows and change in the same transaction, so nothing is ever counted by
a scan. The marks of work done belong to `frontier`, and stored scores to `families`.
"""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import IDS_PER_SIZE, Novelty
from cluehunt.core.batch import KEY_BYTES, Batch, Indices, clue_counts, first_of_each, pack, unpack
from cluehunt.moves.table import Step
from cluehunt.objectives.objective import Scores

_ROWS_PER_FETCH, _FEW_ROWS = 1 << 15, 1 << 7
_READER_MILLISECONDS = 500  # How long the end of a hunt waits for a reader.
_STEPS_PER_POLL = 100_000
_COLUMNS = "id, key, clues, parent, move, found, standing"


class Counts(NamedTuple):
    """How many puzzles of one size, or of one score, a campaign has."""

    stored: int = 0
    seeds: int = 0
    rediscovered: int = 0  # Stored, and in a known list.
    listed: int = 0  # In a known list, whether stored or not.

    @property
    def new(self) -> int:
        return self.stored - self.seeds - self.rediscovered


@dataclass(frozen=True)
class Work:
    """A batch that has run, with the results that the campaign keeps."""

    step: Step
    sources: int  # How many puzzles it finished.
    cpu_seconds: float
    puzzles: Batch
    parents: Indices  # For each result, the id of its source.
    scores: Scores


class Added(NamedTuple):
    """A result that the campaign did not have before."""

    key: bytes
    clues: int
    score: int
    novelty: Novelty
    id: int


class Row(NamedTuple):
    """A row of the table `puzzles`, or of `multis`."""

    id: int
    key: bytes
    clues: int
    parent: int | None
    move: str | None
    found: int
    novelty: int
    solutions: int = 1


def unpacked(keys: list[bytes]) -> Batch:
    """The puzzles of stored keys. They are checked, as the kernel must never see a cell above 9."""
    if all(isinstance(key, bytes) and len(key) == KEY_BYTES for key in keys):
        puzzles = unpack(b"".join(keys))
        if puzzles.max(initial=0) <= 9:
            return puzzles
    raise Damage("a key is not a puzzle")


def consecutive_runs(ids: Indices) -> list[range]:
    """The same ids as ranges: 3, 4, 5, 9 become range(3, 6) and range(9, 10)."""
    runs = np.split(ids, np.flatnonzero(np.diff(ids) != 1) + 1)
    return [range(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]


class Store:
    """An open campaign. `campaign.directory` opens one for reading or for writing."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.sql = connection.execute
        self.sql_many = connection.executemany

    def close(self) -> None:
        self._connection.close()

    def empty_log(self) -> None:
        """Move the log into the database. Closing does so too, but not while a reader is there."""
        self.sql(f"PRAGMA busy_timeout = {_READER_MILLISECONDS}")
        self.sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All the changes of the block are stored, or none is."""
        with self._connection:
            self.sql("BEGIN IMMEDIATE")
            yield

    def sizes(self) -> dict[int, Counts]:
        """The counts of each size of which some puzzle is stored."""
        return {clues: counts for clues, counts in self._all_sizes().items() if counts.stored}

    def setting(self, name: str) -> str | int | None:
        row = self.sql("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def puzzles(self, ids: Indices) -> Batch:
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

    def id_of(self, key: bytes) -> int | None:
        row = self.sql("SELECT id FROM puzzles WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def scan(self, query: str, *values: object, few: bool = False) -> Iterator[list[Any]]:
        """A query's rows in parts, small ones if `few`. However long it takes, Ctrl-C stops it."""
        # Python sees a signal only while it runs some Python, so SQLite calls some now and then.
        self._connection.set_progress_handler(lambda: 0, _STEPS_PER_POLL)
        rows = self.sql(query, values)
        while part := rows.fetchmany(_FEW_ROWS if few else _ROWS_PER_FETCH):
            yield part

    def efforts(self) -> list[tuple[Step, int, float]]:
        """Each step that has run, with its number of sources and its CPU seconds."""
        query = "SELECT move, clues, runs, cpu_seconds FROM efforts ORDER BY clues DESC, move"
        return [(Step(move, clues), runs, time) for move, clues, runs, time in self.sql(query)]

    def yields(self, step: Step) -> dict[int, int]:
        """How many puzzles of each size a step was the first to find."""
        query = "SELECT found_clues, finds FROM yields WHERE move = ? AND clues = ? ORDER BY 1 DESC"
        return dict(self.sql(query, step))

    # The methods below belong inside a transaction. Their puzzles are in subcanon form.

    def remember(self, name: str, value: str | int | None) -> None:
        self.sql("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", (name, value))

    def add_seeds(self, puzzles: Batch) -> dict[int, int]:
        """Returns the id of each that was not there, by its index. A stored find stays a find."""
        rows = self._insert(puzzles, [None] * len(puzzles), None)
        for _, key, _, _, _ in rows:
            self.demote(key, Novelty.SEED)
        return {at: id_ for at, _, _, _, id_ in rows}

    def add_known(self, puzzles: Batch) -> None:
        listed: Counter[int] = Counter()
        for key, clues in zip(pack(puzzles).tolist(), clue_counts(puzzles).tolist(), strict=True):
            if self.sql("INSERT OR IGNORE INTO known (key) VALUES (?)", (key,)).rowcount:
                listed[clues] += 1
                self.demote(key, Novelty.KNOWN)
        for clues, count in listed.items():
            self.count(clues, "listed", count)

    def add_work(self, work: Work) -> list[Added]:
        """Store a batch's results and what it cost. Returns those that were not there."""
        first = first_of_each(work.puzzles)
        scores = work.scores[first].tolist()
        rows = self._insert(work.puzzles[first], work.parents[first].tolist(), work.step.move)
        added = [Added(key, clues, scores[at], kind, id_) for at, key, clues, kind, id_ in rows]
        self._add_to_totals(work, added)
        return added

    def _all_sizes(self) -> dict[int, Counts]:
        rows = self.sql("SELECT clues, stored, seeds, rediscovered, listed FROM sizes")
        return {clues: Counts(*counters) for clues, *counters in rows}

    def _insert(
        self, puzzles: Batch, parents: list[int | None], move: str | None
    ) -> list[tuple[int, bytes, int, Novelty, int]]:
        """Add the puzzles that are not there. For each: its index, key, size, novelty and id."""
        query = (
            f"INSERT INTO puzzles ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, {Novelty.NEW})"
            " ON CONFLICT (key) DO NOTHING"
        )
        sizes, now, inserted = self._all_sizes(), int(time.time()), []
        added: Counter[int] = Counter()
        rows = zip(pack(puzzles).tolist(), clue_counts(puzzles).tolist(), parents, strict=True)
        for at, (key, clues, parent) in enumerate(rows):
            before = sizes.get(clues) or Counts()
            id_ = clues * IDS_PER_SIZE + before.stored + added[clues]
            if self.sql(query, (id_, key, clues, parent, move, now)).rowcount:
                added[clues] += 1
                novelty = self._look_up(key) if before.listed else Novelty.NEW
                inserted.append((at, key, clues, novelty, id_))
        for clues, count in added.items():
            self.count(clues, "stored", count)
        return inserted

    def _look_up(self, key: bytes) -> Novelty:
        """Hold a puzzle that has just been stored against the known lists."""
        if self.sql("SELECT 1 FROM known WHERE key = ?", (key,)).fetchone() is None:
            return Novelty.NEW
        self.demote(key, Novelty.KNOWN)
        return Novelty.KNOWN

    def demote(self, key: bytes, novelty: Novelty) -> None:
        """A stored puzzle goes from new to known to seed, and never back."""
        query = "SELECT id, clues, standing FROM puzzles WHERE key = ? AND standing < ?"
        for id_, clues, before in self.sql(query, (key, novelty.value)).fetchall():
            self.sql("UPDATE puzzles SET standing = ? WHERE id = ?", (novelty.value, id_))
            self.count(clues, "seeds" if novelty is Novelty.SEED else "rediscovered", 1)
            if before == Novelty.KNOWN:
                self.count(clues, "rediscovered", -1)

    def count(self, clues: int, counter: str, change: int) -> None:
        """Change a counter of the table `sizes`."""
        self.sql(
            f"INSERT INTO sizes (clues, {counter}) VALUES (?, ?)"
            f" ON CONFLICT (clues) DO UPDATE SET {counter} = {counter} + excluded.{counter}",
            (clues, change),
        )

    def add_effort(self, step: Step, sources: int, cpu_seconds: float) -> None:
        self.sql(
            "INSERT INTO efforts (move, clues, runs, cpu_seconds) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (move, clues) DO UPDATE"
            " SET runs = runs + excluded.runs, cpu_seconds = cpu_seconds + excluded.cpu_seconds",
            (*step, sources, cpu_seconds),
        )

    def _add_to_totals(self, work: Work, added: list[Added]) -> None:
        self.add_effort(work.step, work.sources, work.cpu_seconds)
        for clues, finds in Counter(puzzle.clues for puzzle in added).items():
            self.sql(
                "INSERT INTO yields (move, clues, found_clues, finds) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (move, clues, found_clues)"
                " DO UPDATE SET finds = finds + excluded.finds",
                (*work.step, clues, finds),
            )
