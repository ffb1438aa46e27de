"""Marks the work that others are said to have done, so that a hunt does not repeat it.

A searched list claims that certain moves have been run on each of its puzzles. The table `claims`
keeps those claims, even for puzzles that are not stored yet. Once a puzzle is stored, its claimed
moves are marked as done, under names that begin with "trusted ". So work that is taken on trust is
never mistaken for work that has run, and its marks can be taken back.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from cluehunt.campaign.marks import TRUSTED, Kept, Work, forget_counts, mark_done
from cluehunt.campaign.schema import IDS_PER_SIZE
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Job, works_on_expansions

_CLAIMS_ON_STORED = """
    SELECT claims.move, id, coalesce(family, id)
    FROM claims CROSS JOIN puzzles USING (key) LEFT JOIN members USING (id)"""


def has_claims(store: Store) -> bool:
    return store.sql("SELECT 1 FROM claims LIMIT 1").fetchone() is not None


# The functions below belong inside a transaction.


def mark_all(store: Store) -> None:
    """Marks every claimed move as done, for all the stored puzzles."""
    for rows in store.scan(_CLAIMS_ON_STORED):
        _mark(store, rows)


def mark(store: Store, keys: Iterable[bytes]) -> dict[Job, Indices]:
    """Marks the claimed moves of the stored puzzles `keys` as done, and returns the ids by job."""
    query = f"{_CLAIMS_ON_STORED} WHERE key = ?"
    return _mark(store, [row for key in keys for row in store.sql(query, (key,))])


def forget_marks(store: Store) -> None:
    store.sql(f"DELETE FROM done WHERE move LIKE '{TRUSTED}%'")
    forget_counts(store)


def _mark(store: Store, rows: list[tuple[str, int, int]]) -> dict[Job, Indices]:
    by_job: dict[Job, list[int]] = defaultdict(list)
    for move, own, family in rows:
        id_ = family if works_on_expansions(move) else own
        by_job[Job(move, id_ // IDS_PER_SIZE)].append(id_)
    marked = {job: np.unique(ids) for job, ids in by_job.items()}
    for job, ids in marked.items():
        mark_done(store, Work(TRUSTED + job.move, Kept(0)), ids)
    return marked
