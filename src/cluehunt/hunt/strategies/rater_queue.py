"""A priority queue of the stored puzzles that wait for an outside rater.

The rater may take a second for a puzzle, so it sees only a small part of what the moves find.
cluehunt's own rating is far quicker, so the hardest puzzles by that rating go first. Ties are
broken by a hint: the best score that any rater has given the puzzle, or else its parent's score. In
a hunt for EP or ED, the puzzles that start with a single come after all others.

The queue is a temporary table, which SQLite spills to disk.
"""

from collections.abc import Sequence

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.campaign.layouts import are_off_their_patterns, keeps_to_patterns
from cluehunt.campaign.outside_ratings import present_ratings
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Indices
from cluehunt.core.hardness import expansions

_ORDER = "has_hard_start", "hardness", "hint", "id"
_ADD = """
    INSERT OR IGNORE INTO rater_queue
    SELECT ?, coalesce(hardness, 0), coalesce(
        (SELECT max(score) FROM outside_ratings WHERE id = own.id),
        (SELECT score FROM puzzles JOIN families ON families.id = parent WHERE puzzles.id = own.id),
        0), id
    FROM families AS own WHERE id = ?"""


class RaterQueue:
    """The queue for one run. `field` is the rater's number that is sought: "er", "ep" or "ed"."""

    def __init__(self, store: Store, field: str) -> None:
        self._store, self._field = store, field
        columns = ", ".join(_ORDER)
        store.sql(
            f"CREATE TEMP TABLE rater_queue ({columns}, PRIMARY KEY ({columns})) WITHOUT ROWID"
        )
        with store.transaction():
            for rows in store.scan("SELECT id FROM families WHERE score ISNULL"):
                self.add([id_ for (id_,) in rows])
            if keeps_to_patterns(store):
                self._add_scores_of_other_morphs()

    def _add_scores_of_other_morphs(self) -> None:
        """Queues again each puzzle whose score is for a morph that does not lie on the pattern.

        A rater may score each morph differently. An older release or a merge may leave such scores.
        """
        for part in present_ratings(self._store, are_ranked=True):
            is_off = are_off_their_patterns([one.puzzle for one in part.values()], self._store)
            self.add(np.compress(is_off, list(part)).tolist())

    def add(self, ids: Sequence[int]) -> None:
        ids = sorted(ids)
        self._store.sql_many(_ADD, zip(self._have_hard_starts(ids), ids, strict=True))

    def greatest_hardness(self) -> int:
        """Returns cluehunt's own score for the next puzzle in the queue, or 0 if none waits."""
        query = f"SELECT hardness FROM rater_queue ORDER BY {' DESC, '.join(_ORDER)} DESC LIMIT 1"
        return next((hardness for (hardness,) in self._store.sql(query).fetchall()), 0)

    def hardness_of(self, id_: int) -> int:
        query = "SELECT coalesce(hardness, 0) FROM families WHERE id = ?"
        hardness: int = self._store.sql(query, (id_,)).fetchone()[0]
        return hardness

    def take(self, most: int, least_hardness: int) -> Indices:
        """Removes up to `most` of the most promising puzzles, and returns their ascending ids.

        A puzzle stays in the queue if cluehunt's own score for it is below `least_hardness`.
        """
        return self._take(most, "DESC", least_hardness)

    def take_easiest(self) -> Indices:
        return self._take(1, "ASC", 0)

    def _take(self, most: int, direction: str, least_hardness: int) -> Indices:
        order, sql = ", ".join(f"{column} {direction}" for column in _ORDER), self._store.sql
        rows = sql(f"SELECT * FROM rater_queue ORDER BY {order} LIMIT ?", (most,)).fetchall()
        rows = [row for row in rows if row[1] >= least_hardness]
        delete = f"DELETE FROM rater_queue WHERE ({', '.join(_ORDER)}) = (?, ?, ?, ?)"
        self._store.sql_many(delete, rows)
        return np.sort(np.array([row[-1] for row in rows], np.intp))

    def _have_hard_starts(self, ids: list[int]) -> list[bool]:
        """Returns whether each puzzle has no single to start with. In a hunt for ER, all are True.

        A puzzle that starts with a single has a low EP and ED, however hard the rest of it is.
        """
        if self._field == "er" or not ids:
            return [True] * len(ids)
        puzzles = self._store.puzzles(np.array(ids))
        has_no_single: list[bool] = (expansions(puzzles, CancelToken()) == puzzles).all(1).tolist()
        return has_no_single
