"""The frontier of a campaign with stored scores: the best first, but spread out.

A hunt that only climbs fills up with near copies of one puzzle. So a puzzle has a crowd: the
families on its solution grid that came before its own and score as well, and a few more for each
earlier member of its own. Among equal scores the least crowded go first, and then the newest. Those
with a large crowd wait until no other puzzle does.

What waits is sorted in a temporary table, which SQLite spills to disk. Most puzzles of a hard
campaign are late members of their families, so those are sorted only when their turn comes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from cluehunt.campaign.frontier import Frontier, Rank
from cluehunt.campaign.schema import IDS_PER_SIZE, ids_of_size
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Step, move_named

_LARGE_CROWD = 16
_CROWD_PER_COPY = 4
_EARLY_COPIES = _LARGE_CROWD // _CROWD_PER_COPY  # Any later member has a large crowd.
_LATE_AT_A_TIME = 4096

_CROWD = f"crowd + {_CROWD_PER_COPY} * copy"
_SORT = f"""
    INSERT OR IGNORE INTO waiting
    SELECT ?, ?, {_CROWD} >= {_LARGE_CROWD}, -score, {_CROWD}, -members.id
    FROM members CROSS JOIN families ON families.id = family
    WHERE members.id >= ? AND members.id < ? AND copy >= ? AND copy < ? AND score NOTNULL"""
_OF_STEP = "FROM waiting WHERE move = ? AND clues = ?"
_IN_ORDER = "ORDER BY is_crowded, loss, crowd, age"


class RankedFrontier(Frontier):
    """A move on expansions runs only on the first member of each family.

    A puzzle that has no score yet counts as waiting, but is not handed out.
    """

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._moved: Counter[Step] = Counter()  # Out of the backlog, and not handed out.
        self._late: dict[Step, list[range]] = defaultdict(list)  # Whose late members are unsorted.
        self._copies: Counter[int] = Counter()  # By size: the members that are not the first.
        self._counted: Counter[int] = Counter()  # By size: the puzzles looked at for that.
        self._has_table = False

    def update(self, steps: Iterable[Step], sizes: Mapping[int, Counts], least_score: int) -> None:
        super().update(steps, sizes, least_score)
        query = "SELECT count(*) FROM members WHERE id >= ? AND id < ? AND copy"
        for clues, counts in sizes.items():
            if ids := ids_of_size(clues, counts.stored)[self._counted[clues] :]:
                self._copies[clues] += self._store.sql(query, (ids.start, ids.stop)).fetchone()[0]
                self._counted[clues] = counts.stored

    def waiting(self, step: Step) -> int:
        copies = self._copies[step.clues] * move_named(step.move).works_on_expansions
        return super().waiting(step) + self._moved[step] - copies

    def best(self, step: Step) -> Rank | None:
        self._sort_backlog(step)
        query = f"SELECT is_crowded, loss, crowd {_OF_STEP} {_IN_ORDER} LIMIT 1"
        while not (rank := self._store.sql(query, step).fetchone()) and (late := self._late[step]):
            ids = late.pop()
            late += filter(None, [ids[:-_LATE_AT_A_TIME]])
            self._sort(step, ids[-_LATE_AT_A_TIME:], range(_EARLY_COPIES, IDS_PER_SIZE))
        return tuple(rank) if rank else None

    def take(self, step: Step, most: int) -> Indices:
        """A batch stops at a worse score, as another size may have better puzzles waiting."""
        rank, sql = self.best(step) or (), self._store.sql
        level, values = f"{_OF_STEP} AND is_crowded = ? AND loss = ?", (*step, *rank[:2])
        rows = sql(f"SELECT crowd, age {level} {_IN_ORDER} LIMIT ?", (*values, most)).fetchall()
        sql(f"DELETE {level} AND (crowd, age) <= (?, ?)", (*values, *rows[-1]))
        self._moved[step] -= len(rows)
        return np.sort([-age for _, age in rows])

    def rank_of(self, id_: int) -> Rank:
        query = f"""SELECT {_CROWD} >= {_LARGE_CROWD}, -coalesce(score, 0), {_CROWD}
            FROM members JOIN families ON families.id = family WHERE members.id = ?"""
        return tuple(self._store.sql(query, (id_,)).fetchone())

    def admit(self, id_: int) -> None:
        """Take in a puzzle that has just been given its score."""
        for step in self._backlogs:
            if step.clues == id_ // IDS_PER_SIZE:
                self._sort_backlog(step)
                self._sort(step, range(id_, id_ + 1), range(1))

    def _sort_backlog(self, step: Step) -> None:
        if not self._has_table:
            self._store.sql(
                "CREATE TEMP TABLE IF NOT EXISTS waiting"
                " (move, clues, is_crowded, loss, crowd, age,"
                " PRIMARY KEY (move, clues, is_crowded, loss, crowd, age)) WITHOUT ROWID"
            )
            self._has_table = True
        ranges, late = self._backlogs[step].ranges, self._late[step]
        only_first = move_named(step.move).works_on_expansions
        for ids in ranges:
            self._sort(step, ids, range(1 if only_first else _EARLY_COPIES))
            self._moved[step] += len(ids)
            if not only_first:
                touches = late and late[-1].stop == ids.start
                late.append(range(late.pop().start if touches else ids.start, ids.stop))
        ranges.clear()

    def _sort(self, step: Step, ids: range, copies: range) -> None:
        self._store.sql(_SORT, (*step, ids.start, ids.stop, copies.start, copies.stop))
