"""The tallies: small tables that count the puzzles by score, and the finds by time.

A status must be quick however many puzzles are stored, so it reads these tables and not the
puzzles. Each tally is defined by one query. Whoever adds rows, or changes their standings or their
scores, runs that query on just those rows in the same transaction, and adds the result to the
table. The cost is at most one row for each second in which a size or a score had a find.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import IDS_PER_SIZE, Standing


class Tally(NamedTuple):
    """A table whose rows each have some `keys` and some `counts`."""

    table: str
    keys: tuple[str, ...]  # The columns or expressions of its unique index.
    counts: tuple[str, ...]
    query: str  # It gives the table's rows for the puzzles whose ids pass the test `{ids}`.


_NEW_AND_LISTED = f"""sum(standing = {Standing.NEW}) AS new,
    sum(standing != {Standing.NEW}) AS listed"""

SIZE_TIMELINE = Tally(
    "size_timeline",
    ("clues", "found", "finder"),
    ("new", "listed"),
    f"""SELECT clues, found, finder, {_NEW_AND_LISTED}
    FROM puzzles WHERE id {{ids}} AND finder NOTNULL GROUP BY 1, 2, 3""",
)
SCORE_TIMELINE = Tally(
    "score_timeline",
    ("score", "found", "finder"),
    ("new", "listed"),
    f"""SELECT score, found, finder, {_NEW_AND_LISTED}
    FROM members CROSS JOIN families ON families.id = family
    CROSS JOIN puzzles ON puzzles.id = members.id
    WHERE members.id {{ids}} AND finder NOTNULL AND score NOTNULL GROUP BY 1, 2, 3""",
)
SCORE_TOTALS = Tally(
    "score_totals",
    ("clues", "ifnull(score, '')", "ifnull(hardness, '')"),
    ("families", "stored", "seeds", "known"),
    f"""SELECT members.id / {IDS_PER_SIZE} AS clues, score, hardness,
        sum(NOT copy) AS families, count(*) AS stored,
        sum(standing IS {Standing.SEED}) AS seeds, sum(standing IS {Standing.KNOWN}) AS known
    FROM members CROSS JOIN families ON families.id = family
    LEFT JOIN puzzles ON puzzles.id = members.id
    WHERE members.id {{ids}} GROUP BY 1, 2, 3""",
)
BY_SCORE = SCORE_TIMELINE, SCORE_TOTALS
TALLIES = SIZE_TIMELINE, *BY_SCORE
ALL_IDS = ">= 0"
COUNTED_GRIDS = "SELECT count(DISTINCT grid) FROM families"


class ScoreTotal(NamedTuple):
    """A row of the table `score_totals`. A family counts under the size of its first member."""

    clues: int
    score: float | None  # None while an outside rater has yet to give one.
    hardness: int | None  # Our own rating, where `score` is an outside rater's.
    families: int
    stored: int
    seeds: int
    known: int


class Tallies:
    """Keeps the tallies of an open campaign. Its methods that write belong inside a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    @cached_property
    def score_totals(self) -> list[ScoreTotal]:
        rows = list(map(ScoreTotal._make, self._sql("SELECT * FROM score_totals WHERE stored")))
        if not all(isinstance(value, int | float | None) for row in rows for value in row):
            raise Damage("a score is not a number")
        return rows

    @property
    def grids(self) -> int:
        """How many distinct solutions the rated puzzles have."""
        return int(self._sql("SELECT total(grids) FROM grid_total").fetchone()[0])

    def add_grid(self) -> None:
        self._sql("UPDATE grid_total SET grids = grids + 1")

    def add(self, ids: list[range], *tallies: Tally) -> None:
        """Counts the puzzles that have these ids, which the `tallies` have not counted yet."""
        for run in ids:
            self._count(tallies, "BETWEEN ? AND ?", (run.start, run.stop - 1), "+")

    @contextmanager
    def changing(self, ids: str, *values: object) -> Iterator[None]:
        """The block may change the puzzles whose ids pass a test in SQL, such as "= ?"."""
        self._count(TALLIES, ids, values, "-")
        yield
        self._count(TALLIES, ids, values, "+")

    def count_again(self, *tallies: Tally) -> None:
        """Fills the `tallies` anew and counts the grids again, after a change to many rows."""
        for tally in tallies:
            self._sql(f"DELETE FROM {tally.table}")
        self._count(tallies, ALL_IDS, (), "+")
        self._sql(f"UPDATE grid_total SET grids = ({COUNTED_GRIDS})")

    def _count(
        self, tallies: tuple[Tally, ...], ids: str, values: tuple[object, ...], sign: str
    ) -> None:
        """With the `sign` "-", the puzzles must have been counted, so that their rows exist."""
        vars(self).pop("score_totals", None)
        for table, keys, counts, query in tallies:
            changes = ", ".join(f"{name} = {name} {sign} excluded.{name}" for name in counts)
            self._sql(
                f"INSERT INTO {table} {query.format(ids=ids)}"
                f" ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {changes}",
                values,
            )
