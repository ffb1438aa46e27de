"""The table `outside_ratings`: the scores from outside programs, and the morphs they rated.

Programs disagree, so a campaign ranks its puzzles by one number of one program, which is the rater
that a hunt was given most recently. The table `families` has a copy of that number. The scores of
other programs stay here, and count again if a later hunt goes back to one of them.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.store import Store
from cluehunt.core.outside_score import OUTSIDE_FIELDS, OutsideScore

_COLUMNS = "rated, program, outside.score, ep, ed, is_explainer"
_TABLE = "outside_ratings AS outside"


class Ranking(NamedTuple):
    """The name of a campaign's rater, and which number ranks the puzzles: "er", "ep" or "ed"."""

    program: str
    field: str

    @classmethod
    def load(cls, store: Store) -> Self | None:
        """Returns the campaign's ranking, or None if it has no outside rater."""
        program, field = store.setting("rater"), store.setting("rank_by") or "er"
        if field not in OUTSIDE_FIELDS:
            raise Damage("its settings are not a hunt's")
        return cls(str(program), str(field)) if program else None

    def save(self, store: Store) -> None:
        store.remember("rater", self.program)
        store.remember("rank_by", self.field)


class RatedPuzzle(NamedTuple):
    """An outside score, with the program that gave it and the exact morph that was rated.

    The morph is kept because another morph of the same puzzle may get another score.
    """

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
    """Stores a puzzle's score, replacing any by the same program. Call this in a transaction."""
    store.sql(
        "INSERT OR REPLACE INTO outside_ratings (id, rated, program, score, ep, ed, is_explainer)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (id_, rated.puzzle, rated.program, *rated.score),
    )


def ratings_of(store: Store, keys: list[bytes]) -> list[RatedPuzzle | None]:
    """Returns the current rater's score of each puzzle in `keys`, or None if it is unrated."""
    query = f"SELECT {_COLUMNS} FROM puzzles JOIN {_TABLE} USING (id) WHERE key = ? AND program = ?"
    program = store.setting("rater")
    rows = (store.sql(query, (key, program)).fetchone() for key in keys)
    return [RatedPuzzle.of_row(*row) if row else None for row in rows]


def present_ratings(store: Store, *, are_ranked: bool) -> Iterator[dict[int, RatedPuzzle]]:
    """Yields the current rater's scores in dictionaries, by the puzzles' ids.

    If `are_ranked` is true, it covers the puzzles that have a score in the table `families`, and
    otherwise those that do not.
    """
    for rows in store.scan(
        f"SELECT id, {_COLUMNS} FROM {_TABLE} JOIN families USING (id)"
        " WHERE program = ? AND (families.score NOTNULL) = ? ORDER BY id",
        store.setting("rater"),
        are_ranked,
    ):
        yield {id_: RatedPuzzle.of_row(*rest) for id_, *rest in rows}
