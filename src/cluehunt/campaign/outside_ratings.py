"""The table `outside_ratings`: what each program has said of each puzzle, and of which morph.

Programs disagree, so a campaign ranks its puzzles by one number of one program: the latest that a
hunt was given. The table `families` has a copy of that number. The scores of other programs stay
here, and count again if a later hunt goes back to one of them.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.store import Store
from cluehunt.core.outside_score import OUTSIDE_FIELDS, OutsideScore

_COLUMNS = "rated, program, outside.score, ep, ed, is_explainer"
_TABLE = "outside_ratings AS outside"


class Ranking(NamedTuple):
    """The name of a campaign's rater, and the one of its numbers that ranks the puzzles."""

    program: str
    field: str

    @classmethod
    def load(cls, store: Store) -> Self | None:
        """Returns None if the campaign has no outside rater."""
        program, field = store.setting("rater"), store.setting("rank_by") or "er"
        if field not in OUTSIDE_FIELDS:
            raise Damage("its settings are not a hunt's")
        return cls(str(program), str(field)) if program else None

    def save(self, store: Store) -> None:
        store.remember("rater", self.program)
        store.remember("rank_by", self.field)


class RatedPuzzle(NamedTuple):
    """A score belongs to the very string that was rated, because another morph may get another."""

    puzzle: str
    program: str
    score: OutsideScore

    @classmethod
    def of_row(cls, puzzle: str, program: str, *numbers: float) -> Self:
        er, ep, ed, is_explainer = numbers
        if not (isinstance(puzzle, str) and isinstance(er, int | float)):
            raise Damage("a score is not a number")
        return cls(puzzle, program, OutsideScore(er, ep, ed, bool(is_explainer)))


def add_rating(store: Store, id_: int, rated: RatedPuzzle) -> None:
    """Replaces any earlier score by the same program. This belongs inside a transaction."""
    store.sql(
        "INSERT OR REPLACE INTO outside_ratings (id, rated, program, score, ep, ed, is_explainer)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (id_, rated.puzzle, rated.program, *rated.score),
    )


def ratings_of(store: Store, keys: list[bytes]) -> list[RatedPuzzle | None]:
    """Returns what the campaign's present rater has said of each stored puzzle."""
    query = f"SELECT {_COLUMNS} FROM puzzles JOIN {_TABLE} USING (id) WHERE key = ? AND program = ?"
    program = store.setting("rater")
    rows = (store.sql(query, (key, program)).fetchone() for key in keys)
    return [RatedPuzzle.of_row(*row) if row else None for row in rows]


def present_ratings(store: Store, *, are_ranked: bool) -> Iterator[dict[int, RatedPuzzle]]:
    """Yields, in parts and by id, the present rater's scores of ranked puzzles, or of the rest."""
    for rows in store.scan(
        f"SELECT id, {_COLUMNS} FROM {_TABLE} JOIN families USING (id)"
        " WHERE program = ? AND (families.score NOTNULL) = ? ORDER BY id",
        store.setting("rater"),
        are_ranked,
    ):
        yield {id_: RatedPuzzle.of_row(*rest) for id_, *rest in rows}
