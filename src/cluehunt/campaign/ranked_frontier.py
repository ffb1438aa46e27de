"""The frontier of a campaign with stored scores: the best first, but spread out.

A hunt that only climbs fills up with near copies of one puzzle. So each puzzle has a number, its
crowd, that says how much similar work came before it. The crowd counts the earlier families that
have the same solution grid and as good a score, plus 4 for each earlier member of the puzzle's own
family. Among equal scores, the least crowded puzzles go first, and then the newest. A puzzle with a
crowd of 16 or more waits until all the less crowded ones are done, whatever their scores.

The waiting puzzles are sorted in a temporary table, which SQLite spills to disk. Most puzzles of a
hard campaign are late members of their families, so those are sorted only when their turn comes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from cluehunt.campaign.frontier import Frontier, Rank
from cluehunt.campaign.marks import store_count
from cluehunt.campaign.schema import ALL_SIZES, IDS_PER_SIZE
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Job, works_on_expansions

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
_OF_JOB = "FROM waiting WHERE move = ? AND clues = ?"
_IN_ORDER = "ORDER BY is_crowded, loss, crowd, age"


class RankedFrontier(Frontier):
    """A move on expansions runs only on the first member of each family.

    A puzzle that has no score yet counts as waiting, but is not handed out.
    """

    def __init__(self, store: Store, sizes: range = ALL_SIZES) -> None:
        super().__init__(store, sizes)
        # For each job: how many puzzles have left its backlog, but have not been handed out.
        self._moved: Counter[Job] = Counter()
        # For each job: the ranges of ids whose late members have yet to be sorted.
        self._late: dict[Job, list[range]] = defaultdict(list)
        self._copies: Counter[int] = Counter()
        self._counted_for: dict[Job, int] = {}  # The least score of each job's stored count.
        self._has_table = False

    def update(self, jobs: Iterable[Job], sizes: Mapping[int, Counts], least_score: int) -> None:
        super().update(jobs := list(jobs), sizes, least_score)
        for job in () if self.only_counts else jobs:
            if self._counted_for.get(job) != least_score:
                store_count(self._store, job, self._kept(least_score))
                self._counted_for[job] = least_score
        self._copies = self._store.families.copies_by_size()

    def waiting(self, job: Job) -> int:
        copies = self._copies[job.clues] if works_on_expansions(job.move) else 0
        return super().waiting(job) + self._moved[job] - copies

    def best(self, job: Job) -> Rank | None:
        self._sort_backlog(job)
        query = f"SELECT is_crowded, loss, crowd {_OF_JOB} {_IN_ORDER} LIMIT 1"
        while not (rank := self._store.sql(query, job).fetchone()) and (late := self._late[job]):
            ids = late.pop()
            late += filter(None, [ids[:-_LATE_AT_A_TIME]])
            self._sort(job, ids[-_LATE_AT_A_TIME:], range(_EARLY_COPIES, IDS_PER_SIZE))
        return tuple(rank) if rank else None

    def take(self, job: Job, most: int) -> Indices:
        """A batch stops at a worse score, as another size may have better puzzles waiting."""
        rank, sql = self.best(job) or (), self._store.sql
        level, values = f"{_OF_JOB} AND is_crowded = ? AND loss = ?", (*job, *rank[:2])
        rows = sql(f"SELECT crowd, age {level} {_IN_ORDER} LIMIT ?", (*values, most)).fetchall()
        sql(f"DELETE {level} AND (crowd, age) <= (?, ?)", (*values, *rows[-1]))
        self._moved[job] -= len(rows)
        return np.sort([-age for _, age in rows])

    def rank_of(self, id_: int) -> Rank:
        query = f"""SELECT {_CROWD} >= {_LARGE_CROWD}, -coalesce(score, 0), {_CROWD}
            FROM members JOIN families ON families.id = family WHERE members.id = ?"""
        return tuple(self._store.sql(query, (id_,)).fetchone())

    def admit(self, id_: int) -> None:
        for job, backlog in self._backlogs.items():
            # The puzzle may have had the move already, when it had another rater's score.
            if job.clues == id_ // IDS_PER_SIZE and not backlog.has_left_out(id_):
                self._sort_backlog(job)
                self._sort(job, range(id_, id_ + 1), range(1))

    def _sort_backlog(self, job: Job) -> None:
        if not self._has_table:
            self._store.sql(
                "CREATE TEMP TABLE IF NOT EXISTS waiting"
                " (move, clues, is_crowded, loss, crowd, age,"
                " PRIMARY KEY (move, clues, is_crowded, loss, crowd, age)) WITHOUT ROWID"
            )
            self._has_table = True
        ranges, late = self._backlogs[job].ranges, self._late[job]
        only_first = works_on_expansions(job.move)
        for ids in ranges:
            self._sort(job, ids, range(1 if only_first else _EARLY_COPIES))
            self._moved[job] += len(ids)
            if not only_first:
                touches = late and late[-1].stop == ids.start
                late.append(range(late.pop().start if touches else ids.start, ids.stop))
        ranges.clear()

    def _sort(self, job: Job, ids: range, copies: range) -> None:
        self._store.sql(_SORT, (*job, ids.start, ids.stop, copies.start, copies.stop))
