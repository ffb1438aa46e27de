"""The frontier of a campaign with stored scores: the best first, but spread out.

A hunt that always takes the best score fills up with near copies of one puzzle. So each puzzle has
a number, its crowd, that says how many similar puzzles came before it. A family is a set of puzzles
that are sure to score alike, such as those with one expansion. The crowd counts the earlier
families that have the same solution grid and at least as good a score, plus 4 for each earlier
member of the puzzle's own family. Among equal scores, the least crowded puzzles go first, and then
the newest. A puzzle with a crowd of 16 or more waits until all those with a crowd below 16 have
been handed out, whatever their scores.

The waiting puzzles are sorted in a temporary table, which SQLite spills to disk. Most puzzles of a
hard campaign are *late members*, the fifth or later of their family, whose crowd is always 16 or
more. They enter the table only when a job has nothing else in it, a few thousand ids at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from cluehunt.campaign.frontier import Frontier, Rank
from cluehunt.campaign.marks import cache_count
from cluehunt.campaign.schema import ALL_SIZES, IDS_PER_SIZE
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.batch import Indices
from cluehunt.moves.table import Job, works_on_expansions

_LARGE_CROWD = 16
_CROWD_PER_COPY = 4
# This many members of each family are sorted into the table of waiting puzzles at once. Later
# members always have a large crowd, so they are sorted only when a job has nothing else to do.
_EARLY_MEMBERS = _LARGE_CROWD // _CROWD_PER_COPY
_LATE_AT_A_TIME = 4096

_CROWD = f"crowd + {_CROWD_PER_COPY} * copy"
# Adds a range of ids to the temporary table `waiting`. Its column `loss` is the negated score and
# `age` is the negated id, so that ascending order puts the best and the newest puzzles first.
_SORT = f"""
    INSERT OR IGNORE INTO waiting
    SELECT ?, ?, {_CROWD} >= {_LARGE_CROWD}, -score, {_CROWD}, -members.id
    FROM members CROSS JOIN families ON families.id = family
    WHERE members.id >= ? AND members.id < ? AND copy >= ? AND copy < ? AND score NOTNULL"""
_OF_JOB = "FROM waiting WHERE move = ? AND clues = ?"
_IN_ORDER = "ORDER BY is_crowded, loss, crowd, age"


class RankedFrontier(Frontier):
    """A frontier that hands out puzzles by score and by crowd.

    A move on expansions gets only the first member of each family. A puzzle that has no score yet
    counts as waiting, but is not handed out.
    """

    def __init__(self, store: Store, sizes: range = ALL_SIZES) -> None:
        super().__init__(store, sizes)
        # For each job: how many puzzles have left its backlog, but have not been handed out.
        self._moved: Counter[Job] = Counter()
        # For each job: the ranges of ids whose late members have yet to be sorted.
        self._late: dict[Job, list[range]] = defaultdict(list)
        self._copies: Counter[int] = Counter()
        # For each job: the least score for which its count in `done_totals` was stored.
        self._counted_for: dict[Job, int] = {}
        self._has_table = False

    def update(self, jobs: Iterable[Job], sizes: Mapping[int, Counts], least_score: int) -> None:
        super().update(jobs := list(jobs), sizes, least_score)
        for job in () if self.only_counts else jobs:
            if self._counted_for.get(job) != least_score:
                cache_count(self._store, job, self._kept(least_score))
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
            self._sort(job, ids[-_LATE_AT_A_TIME:], range(_EARLY_MEMBERS, IDS_PER_SIZE))
        return tuple(rank) if rank else None

    def take(self, job: Job, most: int) -> Indices:
        """Hands out the ids of up to `most` of the best puzzles, in ascending order.

        The batch ends where the score gets worse, because another size may have better puzzles
        waiting.
        """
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
        """Empties the job's backlog into the table `waiting`, but sets the late members aside."""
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
            self._sort(job, ids, range(1 if only_first else _EARLY_MEMBERS))
            self._moved[job] += len(ids)
            if not only_first:
                touches = late and late[-1].stop == ids.start
                late.append(range(late.pop().start if touches else ids.start, ids.stop))
        ranges.clear()

    def _sort(self, job: Job, ids: range, copies: range) -> None:
        """Adds to the table `waiting` the scored `ids` whose column `copy` is in `copies`."""
        self._store.sql(_SORT, (*job, ids.start, ids.stop, copies.start, copies.stop))
