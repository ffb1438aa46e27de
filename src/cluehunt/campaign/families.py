"""The stored scores of a campaign whose objective does not go by size.

A family is a set of puzzles that are sure to score alike, so that it is rated only once. In a hard
hunt, the puzzles with one expansion are a family. Under an outside rater each puzzle is a family of
its own. A family has the id of its first member.
"""

import heapq
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import Standing

_MOST_CROWD = 64  # A family's crowd is not counted beyond this.


class Rating(NamedTuple):
    """What is known of a family's score."""

    score: float | None  # None while an outside rater has yet to give one.
    grid: bytes | None = None  # The key of the family's solution, where scores are stored.
    is_explainer: bool = False  # Whether an outside score is on the scale of Sudoku Explainer.

    def reaches(self, least_score: int) -> bool:
        """A family that has no score yet counts as reaching any, so that it is kept."""
        return self.score is None or self.score >= least_score


UNRATED = Rating(None)


@dataclass
class ScoreTotals:
    """What the campaign holds with one score."""

    families: int = 0
    stored: int = 0
    seeds: int = 0
    known: int = 0

    def add(self, standing: int, count: int) -> None:
        self.stored += count
        if standing == Standing.SEED:
            self.seeds += count
        elif standing == Standing.KNOWN:
            self.known += count


class Member(NamedTuple):
    """A puzzle that has just been stored, with the key of its family."""

    id: int
    standing: int
    family: bytes


class Families:
    """The tables `families`, `members` and `outside_ratings`.

    The totals are counted by a scan when they are first asked for, and are kept up to date after
    it.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql, self._sql_many = connection.execute, connection.executemany

    @cached_property
    def totals(self) -> dict[float | None, ScoreTotals]:
        """The totals of each score. The puzzles that have no score yet are under None."""
        totals = defaultdict[float | None, ScoreTotals](ScoreTotals)
        query = "SELECT score, count(*), sum(members) FROM families GROUP BY score"
        for score, families, stored in self._sql(query):
            totals[score] = ScoreTotals(families, stored)
        [(stored,)] = self._sql("SELECT total(stored) FROM sizes")
        if stored != sum(one.stored for one in totals.values()):
            raise Damage("a puzzle has no score")
        if not all(isinstance(score, int | float | None) for score in totals):
            raise Damage("a score is not a number")
        for score, seeds, known in self._sql(
            f"SELECT score, sum(standing = {Standing.SEED}), sum(standing = {Standing.KNOWN})"
            " FROM puzzles CROSS JOIN members USING (id) JOIN families ON families.id = family"
            f" WHERE standing != {Standing.NEW} GROUP BY score"
        ):
            totals[score].seeds, totals[score].known = seeds, known
        return totals

    @cached_property
    def grids(self) -> int:
        """How many distinct solutions the rated puzzles have."""
        count: int = self._sql("SELECT count(DISTINCT grid) FROM families").fetchone()[0]
        return count

    def best_scores(self, most: int) -> list[float]:
        return heapq.nlargest(most, (score for score in self.totals if score is not None))

    def best(self, most: int) -> list[tuple[int, float]]:
        """Returns the id and the score of each of the `most` best families.

        Among equal scores, new puzzles come before known ones and seeds, and then the latest first.
        """
        least = (self.best_scores(most) or [0])[-1]
        return self._sql(
            "SELECT id, score FROM families JOIN puzzles USING (id) WHERE score >= ?"
            " ORDER BY score DESC, standing, found DESC, id LIMIT ?",
            (least, most),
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
        """Returns the id and the key of a puzzle's family, or its own if it has no family."""
        family: tuple[int, bytes] = self._sql(
            "SELECT coalesce(family, puzzles.id), coalesce(families.key, puzzles.key) FROM puzzles"
            " LEFT JOIN members USING (id) LEFT JOIN families ON families.id = family"
            " WHERE puzzles.id = ?",
            (id_,),
        ).fetchone()
        return family

    def ratings(self, keys: Iterable[bytes]) -> dict[bytes, Rating]:
        """Returns the rating of each of these families that is stored."""
        query, sql = "SELECT score, grid FROM families WHERE key = ?", self._sql
        return {key: Rating(*row) for key in keys if (row := sql(query, (key,)).fetchone())}

    def unrated(self) -> list[int]:
        return [id_ for (id_,) in self._sql("SELECT id FROM families WHERE score ISNULL")]

    # The methods below belong inside a transaction.

    def add(self, members: Sequence[Member], ratings: Mapping[bytes, Rating]) -> None:
        """Adds puzzles to their families. `ratings` must have each family that is not stored."""
        by_family: dict[bytes, list[Member]] = defaultdict(list)
        for member in members:
            by_family[member.family].append(member)
        sql, rows = self._sql, []
        for key, joining in by_family.items():
            row = sql("SELECT id, score, members FROM families WHERE key = ?", (key,)).fetchone()
            id_, score, before = row or self._create(joining[0].id, key, ratings[key])
            sql("UPDATE families SET members = ? WHERE id = ?", (before + len(joining), id_))
            rows += [(one.id, id_, copy) for copy, one in enumerate(joining, before)]
            self._count(score, 0 if before else 1, Counter(one.standing for one in joining))
        self._sql_many("INSERT INTO members (id, family, copy) VALUES (?, ?, ?)", rows)

    def add_outside_rating(self, id_: int, standing: int, rating: Rating, program: str) -> None:
        """Stores the score that `program` gave to an unrated family, which has one member."""
        query = "INSERT OR IGNORE INTO outside_ratings VALUES (?, ?, ?, ?)"
        self._sql(query, (id_, program, rating.score, rating.is_explainer))
        self.set_rating(id_, standing, rating)

    def set_rating(self, id_: int, standing: int, rating: Rating) -> None:
        """Sets the score by which an unrated family is ranked from now on."""
        self._count(None, -1, {standing: -1})
        self._count(rating.score, 1, {standing: 1})
        query = "UPDATE families SET score = ?, grid = ?, crowd = ? WHERE id = ?"
        self._sql(query, (rating.score, rating.grid, self._join_crowd(rating), id_))

    def _count(self, score: float | None, families: int, by_standing: Mapping[int, int]) -> None:
        """Keeps the totals up to date, if they have been counted."""
        if "totals" in vars(self):
            self.totals[score].families += families
            for standing, count in by_standing.items():
                self.totals[score].add(standing, count)

    def _create(self, id_: int, key: bytes, rating: Rating) -> tuple[int, float | None, int]:
        query = "INSERT INTO families (id, key, score, grid, crowd, members) VALUES (?,?,?,?,?,0)"
        self._sql(query, (id_, key, rating.score, rating.grid, self._join_crowd(rating)))
        return id_, rating.score, 0

    def _join_crowd(self, rating: Rating) -> int:
        """Returns how many stored families have the same solution, and as good a score or better.

        It also counts the solution, if that is new to the campaign.
        """
        if rating.score is None:
            return 0
        query = "SELECT score FROM families WHERE grid = ? ORDER BY score DESC LIMIT ?"
        rivals = self._sql(query, (rating.grid, _MOST_CROWD)).fetchall()
        if not rivals and "grids" in vars(self):
            self.grids += 1
        return sum(score >= rating.score for (score,) in rivals)
