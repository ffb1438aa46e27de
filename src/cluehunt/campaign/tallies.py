"""The tallies: small tables that count the puzzles by score, and the finds by time.

A status must be quick however many puzzles are stored, so it reads these tables and not the
puzzles. Each tally is defined by one query. Code that adds puzzles, or changes their standings or
their scores, runs that query on just those puzzles in the same transaction, and adds the result to
the table. A timeline costs at most one row for each second in which a finder had a find of some
size or score.

- `size_timeline` counts the finds with `clues` clues that the `finder` made in the second `found`,
  a Unix time. `new` counts those that no list holds, and `listed` counts those that a list holds.
- `score_timeline` is the same, with a `score` in place of `clues`. It leaves out the finds that
  have no score yet.
- `score_totals` counts a hard campaign's puzzles by `clues`, `score` and `hardness`. `hardness` is
  our own rating where `score` is an outside rater's, and otherwise NULL. `stored` counts all those
  puzzles, `families` those that are the first of their family, `seeds` the seeds, and `known` the
  other puzzles that a known or searched list holds.
- `grid_total` has one row, whose `grids` counts the distinct solutions of the rated puzzles.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import IDS_PER_SIZE, Standing


class Tally(NamedTuple):
    """The definition of a tally: a table whose rows hold `counts` for each value of `keys`."""

    table: str
    keys: tuple[str, ...]  # The columns or expressions of its unique index.
    counts: tuple[str, ...]
    # Gives the table's rows for the puzzles whose ids pass an SQL test, which replaces `{ids}`.
    query: str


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
        """Returns how many distinct solutions the rated puzzles have."""
        return int(self._sql("SELECT total(grids) FROM grid_total").fetchone()[0])

    def add_grid(self) -> None:
        self._sql("UPDATE grid_total SET grids = grids + 1")

    def add(self, ids: list[range], *tallies: Tally) -> None:
        """Adds the puzzles in the ranges `ids` to the `tallies`, which have not counted them."""
        for run in ids:
            self._count(tallies, "BETWEEN ? AND ?", (run.start, run.stop - 1), "+")

    @contextmanager
    def changing(self, ids: str, *values: object) -> Iterator[None]:
        """Keeps the tallies correct while the block changes some puzzles' standings or scores.

        It subtracts those puzzles before the block, and adds them back afterwards. `ids` is an SQL
        test that selects their ids, such as "= ?", and `values` are its parameters.
        """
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
        """Adds the puzzles that pass the test `ids`, or subtracts them if `sign` is "-".

        Only puzzles that were counted may be subtracted, because a missing row would be inserted
        with positive counts.
        """
        vars(self).pop("score_totals", None)
        for table, keys, counts, query in tallies:
            changes = ", ".join(f"{name} = {name} {sign} excluded.{name}" for name in counts)
            self._sql(
                f"INSERT INTO {table} {query.format(ids=ids)}"
                f" ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {changes}",
                values,
            )
