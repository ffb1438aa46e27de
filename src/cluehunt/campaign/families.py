"""The scores of a campaign whose objective does not go by size.

A family is the puzzles that are sure to score alike, so that they are rated once: in a hard hunt,
those with one expansion. Under an outside rater each puzzle is a family of its own. A family has
the id of its first member.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.schema import Novelty
from cluehunt.campaign.store import Store

_MOST_CROWD = 64  # A family's rivals are counted no further.


class Rating(NamedTuple):
    """What is stored of a family that has been rated."""

    score: float
    grid: bytes  # The key of its solution.


@dataclass
class Level:
    """What the campaign holds with one score."""

    families: int = 0
    stored: int = 0
    seeds: int = 0
    known: int = 0

    def add(self, novelty: int, count: int = 1) -> None:
        self.stored += count
        self.seeds += count * (novelty == Novelty.SEED)
        self.known += count * (novelty == Novelty.KNOWN)


class Member(NamedTuple):
    """A puzzle that has just been stored."""

    id: int
    novelty: int
    family: bytes


class Families:
    """The tables `families` and `members`. Their totals are counted once, and then kept up."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def levels(self) -> dict[float | None, Level]:
        """By score. The puzzles that have none yet are under None."""
        sql, levels = self._store.sql, defaultdict[float | None, Level](Level)
        query = "SELECT score, count(*), sum(members) FROM families GROUP BY score"
        for score, families, stored in sql(query):
            levels[score] = Level(families, stored)
        stored = sum(counts.stored for counts in self._store.sizes().values())
        if stored != sum(level.stored for level in levels.values()):
            raise Damage("a puzzle has no score")
        if not all(isinstance(score, int | float | None) for score in levels):
            raise Damage("a score is not a number")
        for score, seeds, known in sql(
            f"SELECT score, sum(standing = {Novelty.SEED}), sum(standing = {Novelty.KNOWN})"
            " FROM puzzles CROSS JOIN members USING (id) JOIN families ON families.id = family"
            f" WHERE standing != {Novelty.NEW} GROUP BY score"
        ):
            levels[score].seeds, levels[score].known = seeds, known
        return levels

    @cached_property
    def grids(self) -> int:
        """How many distinct solutions the rated puzzles have."""
        count: int = self._store.sql("SELECT count(DISTINCT grid) FROM families").fetchone()[0]
        return count

    def best_scores(self, most: int) -> list[float]:
        return heapq.nlargest(most, (score for score in self.levels if score is not None))

    def best(self, most: int) -> list[tuple[int, float]]:
        """The id and score of the best families: new before known before seeds, then the latest."""
        least = (self.best_scores(most) or [0])[-1]
        return self._store.sql(
            "SELECT id, score FROM families JOIN puzzles USING (id) WHERE score >= ?"
            " ORDER BY score DESC, standing, found DESC, id LIMIT ?",
            (least, most),
        ).fetchall()

    def score_of(self, id_: int) -> float | None:
        return self._score("id", id_)

    def scores_by_key(self, keys: Iterable[bytes]) -> list[float | None]:
        return [self._score("key", key) for key in keys]

    def ratings(self, keys: Iterable[bytes]) -> dict[bytes, Rating]:
        """Of those families that are stored."""
        query, sql = "SELECT score, grid FROM families WHERE key = ?", self._store.sql
        return {key: Rating(*row) for key in keys if (row := sql(query, (key,)).fetchone())}

    def unrated(self) -> list[int]:
        return [id_ for (id_,) in self._store.sql("SELECT id FROM families WHERE score ISNULL")]

    # The methods below belong inside a transaction.

    def add(self, members: Sequence[Member], ratings: Mapping[bytes, Rating]) -> None:
        """A new family that has no rating here is left unrated."""
        by_family: dict[bytes, list[Member]] = defaultdict(list)
        for member in members:
            by_family[member.family].append(member)
        sql, rows = self._store.sql, []
        for key, joining in by_family.items():
            row = sql("SELECT id, score, members FROM families WHERE key = ?", (key,)).fetchone()
            id_, score, before = row or self._found(joining[0].id, key, ratings.get(key))
            sql("UPDATE families SET members = ? WHERE id = ?", (before + len(joining), id_))
            rows += [(one.id, id_, copy) for copy, one in enumerate(joining, before)]
            if self._is_counting:
                self.levels[score].families += not before
                for novelty, count in Counter(one.novelty for one in joining).items():
                    self.levels[score].add(novelty, count)
        self._store.sql_many("INSERT INTO members (id, family, copy) VALUES (?, ?, ?)", rows)

    def rate(self, id_: int, novelty: int, rating: Rating) -> None:
        """Give a rating to an unrated family, which has one member."""
        for score, change in ((None, -1), (rating.score, 1)):
            self.levels[score].families += change
            self.levels[score].add(novelty, change)
        query = "UPDATE families SET score = ?, grid = ?, crowd = ? WHERE id = ?"
        self._store.sql(query, (*rating, self._crowd(rating), id_))

    @property
    def _is_counting(self) -> bool:
        return "levels" in vars(self)

    def _score(self, column: str, value: int | bytes) -> float | None:
        row = self._store.sql(
            "SELECT score FROM puzzles JOIN members USING (id)"
            f" JOIN families ON families.id = family WHERE puzzles.{column} = ?",
            (value,),
        ).fetchone()
        if not row or not isinstance(score := row[0], int | float | None):
            raise Damage("a puzzle has no score")
        return score

    def _found(self, id_: int, key: bytes, rating: Rating | None) -> tuple[int, float | None, int]:
        score, grid, crowd = (*rating, self._crowd(rating)) if rating else (None, None, 0)
        query = "INSERT INTO families (id, key, score, grid, crowd, members) VALUES (?,?,?,?,?,0)"
        self._store.sql(query, (id_, key, score, grid, crowd))
        return id_, score, 0

    def _crowd(self, rating: Rating) -> int:
        """How many stored families have this solution, and this score or a better one."""
        query = "SELECT score FROM families WHERE grid = ? ORDER BY score DESC LIMIT ?"
        rivals = self._store.sql(query, (rating.grid, _MOST_CROWD)).fetchall()
        if not rivals and "grids" in vars(self):
            self.grids += 1
        return sum(score >= rating.score for (score,) in rivals)
