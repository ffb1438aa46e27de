"""The stored scores of a campaign whose objective does not go by size.

A family is a set of puzzles that are sure to score alike, so that it is rated only once. In a hard
hunt, the puzzles with the same expansion are a family. Under an outside rater each puzzle is a
family of its own.

The table `families` has a row for each family, under the `id` of its first member. Besides the
`key` and the fields of a `Rating`, the row holds the number of `members`, and the `crowd`: how many
earlier families have the same solution and at least as good a score, up to 64.

The table `members` has a row for each puzzle. `id` is the puzzle's id, `family` is its family's id,
and `copy` is the number of members that joined the family before it, so 0 for the first.
"""

import heapq
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import ALL_SIZES, Standing, consecutive_runs
from cluehunt.campaign.tallies import BY_SCORE, Tallies

_MOST_CROWD = 64  # A family's crowd is not counted beyond this.


class Rating(NamedTuple):
    """What is known of a family's score."""

    score: float | None  # None while an outside rater has yet to give one.
    grid: bytes | None = None  # The key of the family's solution, where scores are stored.
    hardness: int | None = None  # Our own rating, where `score` is an outside rater's.

    def reaches(self, least_score: int) -> bool:
        """Returns whether the score is at least `least_score`, or is still unknown.

        A family with no score passes, so that it is kept until it has been rated.
        """
        return self.score is None or self.score >= least_score


@dataclass
class ScoreTotals:
    """How many families and puzzles of one score the campaign holds."""

    families: int = 0
    stored: int = 0
    seeds: int = 0
    known: int = 0

    @property
    def new(self) -> int:
        return self.stored - self.seeds - self.known


class Member(NamedTuple):
    """A puzzle that has just been stored, with the key of its family."""

    id: int
    family: bytes


class Families:
    """The tables `families` and `members`. Every change to them is counted in the tallies."""

    def __init__(self, connection: sqlite3.Connection, tallies: Tallies) -> None:
        self._sql, self._sql_many = connection.execute, connection.executemany
        self._tallies = tallies

    def totals(self) -> dict[float | None, ScoreTotals]:
        """Returns the totals of each score. The puzzles that have no score yet are under None."""
        totals = defaultdict[float | None, ScoreTotals](ScoreTotals)
        for row in self._tallies.score_totals:
            total = totals[row.score]
            total.families += row.families
            total.stored += row.stored
            total.seeds += row.seeds
            total.known += row.known
        [(stored,)] = self._sql("SELECT total(stored) FROM sizes")
        if stored != sum(one.stored for one in totals.values()):
            raise Damage("a puzzle has no score")
        return totals

    def counts_by_score(self, sizes: range) -> dict[float, int]:
        """Returns how many families have each score.

        If `sizes` leaves out any size, it returns how many puzzles of those sizes have each score
        instead.
        """
        counts: dict[float, int] = defaultdict(int)
        for row in self._tallies.score_totals:
            if row.clues in sizes and row.score is not None:
                counts[row.score] += row.families if sizes == ALL_SIZES else row.stored
        return counts

    def counts_by_hardness(self, sizes: range) -> dict[int, int]:
        """Counts the puzzles of `sizes` by our own rating, under an outside rater."""
        counts: dict[int, int] = defaultdict(int)
        for row in self._tallies.score_totals:
            if row.clues in sizes and row.hardness is not None:
                counts[row.hardness] += row.stored
        return counts

    def copies_by_size(self) -> Counter[int]:
        """Returns how many puzzles of each size are not the first member of their family."""
        copies = Counter[int]()
        for row in self._tallies.score_totals:
            copies[row.clues] += row.stored - row.families
        return copies

    def best_scores(self, most: int) -> list[float]:
        return heapq.nlargest(most, self.counts_by_score(ALL_SIZES))

    def new_puzzle(self, score: float) -> int:
        """Returns the id of a puzzle that has `score` and is in no list. One must exist."""
        row = self._sql(
            "SELECT puzzles.id FROM families CROSS JOIN members ON family = families.id"
            " CROSS JOIN puzzles ON puzzles.id = members.id"
            f" WHERE score = ? AND standing = {Standing.NEW} ORDER BY families.id LIMIT 1",
            (score,),
        ).fetchone()
        if not row:
            raise Damage("a puzzle is missing")
        return int(row[0])

    def best(self, most: int, worst: Standing = Standing.SEED) -> list[tuple[int, float]]:
        """Returns the id and the score of each of the `most` best families, the best first.

        A family has the standing and the time of its first member. Among equal scores, new families
        come first, then known ones and then seeds, and within each standing the latest come first.
        Families whose standing comes after `worst` in that order are left out.
        """
        return self._sql(
            "SELECT id, score FROM families JOIN puzzles USING (id) WHERE score NOTNULL"
            " AND standing <= ? ORDER BY score DESC, standing, found DESC, id LIMIT ?",
            (worst.value, most),
        ).fetchall()

    def score_of(self, key: bytes) -> float | None:
        """Returns the score of the stored puzzle that has this key."""
        row = self._sql(
            "SELECT score FROM puzzles JOIN members USING (id)"
            " JOIN families ON families.id = family WHERE puzzles.key = ?",
            (key,),
        ).fetchone()
        if not row or not isinstance(score := row[0], int | float | None):
            raise Damage("a puzzle has no score")
        return score

    def family_of(self, id_: int) -> tuple[int, bytes]:
        """Returns the id and key of a puzzle's family, or the puzzle's own if it has none."""
        family: tuple[int, bytes] = self._sql(
            "SELECT coalesce(family, puzzles.id), coalesce(families.key, puzzles.key) FROM puzzles"
            " LEFT JOIN members USING (id) LEFT JOIN families ON families.id = family"
            " WHERE puzzles.id = ?",
            (id_,),
        ).fetchone()
        return family

    def ratings(self, keys: Iterable[bytes]) -> dict[bytes, Rating]:
        """Maps each of the family `keys` that is stored to its rating."""
        query, sql = "SELECT score, grid, hardness FROM families WHERE key = ?", self._sql
        return {key: Rating(*row) for key in keys if (row := sql(query, (key,)).fetchone())}

    # The methods below belong inside a transaction.

    def add(self, members: Sequence[Member], ratings: Mapping[bytes, Rating]) -> None:
        """Adds `members` to their families, and creates the families that are not stored yet.

        `ratings` must have the rating of each of those new families, under its key.
        """
        by_family: dict[bytes, list[Member]] = defaultdict(list)
        for member in members:
            by_family[member.family].append(member)
        sql, rows = self._sql, []
        for key, joining in by_family.items():
            row = sql("SELECT id, members FROM families WHERE key = ?", (key,)).fetchone()
            id_, before = row or self._create(joining[0].id, key, ratings[key])
            sql("UPDATE families SET members = ? WHERE id = ?", (before + len(joining), id_))
            rows += [(one.id, id_, copy) for copy, one in enumerate(joining, before)]
        self._sql_many("INSERT INTO members (id, family, copy) VALUES (?, ?, ?)", rows)
        self._tallies.add(consecutive_runs(np.sort([one.id for one in members])), *BY_SCORE)

    def set_rating(self, id_: int, rating: Rating) -> None:
        """Sets the score that ranks the family `id_`, which must have only one member."""
        [(before, crowd)] = self._sql("SELECT score, crowd FROM families WHERE id = ?", (id_,))
        crowd = self._join_crowd(rating) if before is None else crowd
        query = "UPDATE families SET score = ?, grid = ?, crowd = ? WHERE id = ?"
        with self._tallies.changing("= ?", id_):
            self._sql(query, (rating.score, rating.grid, crowd, id_))

    def set_hardness(self, id_: int, hardness: int) -> None:
        """Stores our own rating for the one-member family `id_`, under an outside rater."""
        with self._tallies.changing("= ?", id_):
            self._sql("UPDATE families SET hardness = ? WHERE id = ?", (hardness, id_))

    def split(self) -> None:
        """Makes each puzzle an unrated family of its own, with its old score as its hardness.

        This is done when a hard campaign is given its first outside rater.
        """
        self._sql(
            "CREATE TEMP TABLE own_scores AS"
            " SELECT members.id, score FROM members JOIN families ON families.id = family"
        )
        self._sql("DELETE FROM families")
        self._sql(
            "INSERT INTO families (id, key, crowd, members, hardness)"
            " SELECT id, key, 0, 1, score FROM own_scores JOIN puzzles USING (id)"
        )
        self._sql("UPDATE members SET family = id, copy = 0")
        self._sql("DROP TABLE own_scores")
        self._tallies.count_again(*BY_SCORE)

    def forget_scores(self) -> None:
        """Makes every family unrated, for when the rater or the number that ranks changes."""
        self._sql("UPDATE families SET score = NULL, grid = NULL, crowd = 0 WHERE score NOTNULL")
        self._tallies.count_again(*BY_SCORE)

    def _create(self, id_: int, key: bytes, rating: Rating) -> tuple[int, int]:
        self._sql(
            "INSERT INTO families (id, key, score, grid, hardness, crowd, members)"
            " VALUES (?, ?, ?, ?, ?, ?, 0)",
            (id_, key, *rating, self._join_crowd(rating)),
        )
        return id_, 0

    def _join_crowd(self, rating: Rating) -> int:
        """Returns how many stored families have the solution of `rating`, and at least its score.

        If no stored family has that solution, it also adds one to the tally of distinct solutions.
        """
        if rating.score is None:
            return 0
        query = "SELECT score FROM families WHERE grid = ? ORDER BY score DESC LIMIT ?"
        rivals = self._sql(query, (rating.grid, _MOST_CROWD)).fetchall()
        if not rivals:
            self._tallies.add_grid()
        return sum(score >= rating.score for (score,) in rivals)
