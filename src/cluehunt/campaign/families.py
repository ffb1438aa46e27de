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
from typing import NamedTuple, TypeVar

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import ALL_SIZES, IDS_PER_SIZE, Standing

_MOST_CROWD = 64  # A family's crowd is not counted beyond this.

Number = TypeVar("Number", int, float)


class Rating(NamedTuple):
    """What is known of a family's score."""

    score: float | None  # None while an outside rater has yet to give one.
    grid: bytes | None = None  # The key of the family's solution, where scores are stored.
    hardness: int | None = None  # Our own rating, where `score` is an outside rater's.

    def reaches(self, least_score: int) -> bool:
        """A family that has no score yet counts as reaching any, so that it is kept."""
        return self.score is None or self.score >= least_score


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


def _within(sizes: range, counts: Mapping[tuple[int, Number | None], int]) -> dict[Number, int]:
    """Takes counts by size and score, and adds up those of the given sizes."""
    by_score: dict[Number, int] = defaultdict(int)
    for (clues, score), count in counts.items():
        if clues in sizes and score is not None and count:
            by_score[score] += count
    return by_score


class Families:
    """The tables `families` and `members`.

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

    @cached_property
    def _by_size_and_score(self) -> Counter[tuple[int, float | None]]:
        query = f"""SELECT members.id / {IDS_PER_SIZE}, score, count(*)
            FROM members JOIN families ON families.id = family GROUP BY 1, 2"""
        return Counter({(clues, score): count for clues, score, count in self._sql(query)})

    def counts_by_score(self, sizes: range) -> dict[float, int]:
        """Returns how many families have each score. For only some `sizes`, it counts puzzles."""
        if sizes == ALL_SIZES:
            return {score: one.families for score, one in self.totals.items() if score is not None}
        return _within(sizes, self._by_size_and_score)

    @cached_property
    def _by_size_and_hardness(self) -> Counter[tuple[int, int | None]]:
        query = f"SELECT id / {IDS_PER_SIZE}, hardness, count(*) FROM families GROUP BY 1, 2"
        return Counter({(clues, hardness): count for clues, hardness, count in self._sql(query)})

    def counts_by_hardness(self, sizes: range) -> dict[int, int]:
        """Under an outside rater, counts the puzzles of those sizes by our own scores."""
        return _within(sizes, self._by_size_and_hardness)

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
        query, sql = "SELECT score, grid, hardness FROM families WHERE key = ?", self._sql
        return {key: Rating(*row) for key in keys if (row := sql(query, (key,)).fetchone())}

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
            self._count_sizes(score, (one.id for one in joining), 1)
        self._sql_many("INSERT INTO members (id, family, copy) VALUES (?, ?, ?)", rows)

    def set_rating(self, id_: int, standing: int, rating: Rating) -> None:
        """Sets the score by which a family of one member is ranked from now on."""
        [(before, crowd)] = self._sql("SELECT score, crowd FROM families WHERE id = ?", (id_,))
        for score, change in ((before, -1), (rating.score, 1)):
            self._count(score, change, {standing: change})
            self._count_sizes(score, [id_], change)
        crowd = self._join_crowd(rating) if before is None else crowd
        query = "UPDATE families SET score = ?, grid = ?, crowd = ? WHERE id = ?"
        self._sql(query, (rating.score, rating.grid, crowd, id_))

    def split(self) -> None:
        """Makes each puzzle an unrated family of its own, with its old score as its hardness."""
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
        self._forget_totals()

    def forget_scores(self) -> None:
        """Makes every family unrated. It is for a campaign that goes by an outside rater."""
        self._sql("UPDATE families SET score = NULL, grid = NULL, crowd = 0 WHERE score NOTNULL")
        self._forget_totals()

    def _forget_totals(self) -> None:
        for name in ("totals", "grids", "_by_size_and_score", "_by_size_and_hardness"):
            vars(self).pop(name, None)

    def _count_sizes(self, score: float | None, ids: Iterable[int], change: int) -> None:
        for id_ in ids if "_by_size_and_score" in vars(self) else ():
            self._by_size_and_score[id_ // IDS_PER_SIZE, score] += change

    def _count(self, score: float | None, families: int, by_standing: Mapping[int, int]) -> None:
        """Keeps the totals up to date, if they have been counted."""
        if "totals" in vars(self):
            self.totals[score].families += families
            for standing, count in by_standing.items():
                self.totals[score].add(standing, count)
            if not self.totals[score].families:
                del self.totals[score]

    def _create(self, id_: int, key: bytes, rating: Rating) -> tuple[int, float | None, int]:
        self._sql(
            "INSERT INTO families (id, key, score, grid, hardness, crowd, members)"
            " VALUES (?, ?, ?, ?, ?, ?, 0)",
            (id_, key, *rating, self._join_crowd(rating)),
        )
        if "_by_size_and_hardness" in vars(self):
            self._by_size_and_hardness[id_ // IDS_PER_SIZE, rating.hardness] += 1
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
