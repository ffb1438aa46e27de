"""The frontier: for each step, the stored puzzles that it has yet to run on, the best first.

What waits is never stored. The table `done` holds the ranges of ids that have had each move, and
the frontier is all the rest. So a batch that was handed out and lost simply waits again when the
campaign is next opened.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeAlias

import numpy as np

from cluehunt.campaign.schema import IDS_PER_SIZE, ids_of_size
from cluehunt.campaign.store import Counts, Store, consecutive_runs
from cluehunt.core.batch import Indices
from cluehunt.moves.table import WALK, Step, is_stored_move, move_named
from cluehunt.moves.tridagon import SUFFIX

Rank: TypeAlias = tuple[float, ...]  # The least goes first.
TRUSTED = "trusted "  # Before a move in `done`: someone else is said to have run it.


@cache
def covers(wider: str, move: str) -> bool:
    """Whether a puzzle that has had the first move has no need of the second."""
    # The walk's marks say only where no other walk is to start.
    plain = move_named(move.removesuffix(SUFFIX))
    return wider == move or (wider != WALK.move and move_named(wider).covers(plain))


def mark_done(store: Store, move: str, least_score: int, ids: Indices) -> None:
    """Add ascending ids, joined with any range that they touch: a batch may run twice."""
    sql, work, same_work = (
        store.sql,
        (move, least_score),
        "FROM done WHERE move = ? AND min_clues = ?",
    )
    last_before = f"SELECT start, stop {same_work} AND start <= ? ORDER BY start DESC LIMIT 1"
    for run in consecutive_runs(ids):
        start, stop = run.start, run.stop
        while (row := sql(last_before, (*work, stop)).fetchone()) and row[1] >= start:
            sql(f"DELETE {same_work} AND start = ?", (*work, row[0]))
            start, stop = min(start, row[0]), max(stop, row[1])
        sql(
            "INSERT INTO done (move, min_clues, start, stop) VALUES (?, ?, ?, ?)",
            (*work, start, stop),
        )


class _Backlog:
    """The ids of one size that have not had one move, as ascending ranges."""

    def __init__(self, clues: int, done: list[range]) -> None:
        self.ranges: list[range] = []
        self._end = ids_of_size(clues).start  # The ids from here on have not been looked at.
        for ids in done:
            self.leave_out(ids)

    def leave_out(self, ids: range) -> None:
        """Look at the ids up to the end of those given, and add only the ones before them."""
        self.extend_to(ids.start)
        self._end = max(self._end, ids.stop)

    def extend_to(self, stop: int) -> None:
        """Add the ids before `stop` that have not been looked at."""
        if stop > self._end:
            touches = self.ranges and self.ranges[-1].stop == self._end
            self.ranges.append(range(self.ranges.pop().start if touches else self._end, stop))
            self._end = stop


class Frontier(ABC):
    """Hands out each puzzle that waits for a step once. A subclass gives the order."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._backlogs: dict[Step, _Backlog] = {}
        self._marked: dict[int, list[str]] | None = None

    @abstractmethod
    def take(self, step: Step, most: int) -> Indices:
        """The ids, ascending, of the best puzzles that wait for the step. Some must be waiting."""

    @abstractmethod
    def best(self, step: Step) -> Rank | None:
        """The rank of the puzzle that the step would take next, or None if it can take none."""

    @abstractmethod
    def rank_of(self, id_: int) -> Rank: ...

    def update(self, steps: Iterable[Step], sizes: Mapping[int, Counts], least_score: int) -> None:
        """Take in the puzzles stored since the last call, and any step that is new."""
        for step in steps:
            # Within a hunt the least score can only rise, so what was done stays done.
            if step not in self._backlogs:
                self._backlogs[step] = _Backlog(step.clues, self.done(step, least_score))
            if counts := sizes.get(step.clues):
                self._backlogs[step].extend_to(ids_of_size(step.clues, counts.stored).stop)

    def waiting(self, step: Step) -> int:
        """How many puzzles wait for the step, and have not been handed out."""
        return sum(map(len, self._backlogs[step].ranges))

    def done(self, step: Step, least_score: int) -> list[range]:
        """The ids that have had the step, or a wider one, in runs that kept `least_score` or more.

        The ranges are in the order of their starts, and may overlap.
        """
        ids, marked = ids_of_size(step.clues), self.marked_moves(step.clues)
        moves = [
            move for move in {step.move, *marked} if covers(move.removeprefix(TRUSTED), step.move)
        ]
        # The column `min_clues` holds the least score kept, whatever the objective.
        rows = self._store.sql(
            f"SELECT start, stop FROM done WHERE move IN ({', '.join('?' * len(moves))})"
            " AND min_clues <= ? AND start >= ? AND start < ? ORDER BY start",
            (*moves, least_score, ids.start, ids.stop),
        )
        return [range(*row) for row in rows]

    def marked_moves(self, clues: int) -> list[str]:
        """The moves that had marks on that size when this was first asked."""
        if self._marked is None:
            self._marked = defaultdict(list)
            for size, move in self._store.sql(
                f"SELECT DISTINCT start / {IDS_PER_SIZE}, move FROM done"
            ):
                self._marked[size] += [move] * is_stored_move(move.removeprefix(TRUSTED))
        return self._marked[clues]

    def finish(self, step: Step, ids: Indices, least_score: int) -> None:
        """Mark ascending ids as done. This belongs in the transaction that stores their finds."""
        mark_done(self._store, step.move, least_score, ids)

    def pass_over(self, step: Step, ids: range, least_score: int) -> None:
        """Mark as done some puzzles that were stored just now, and that are never to wait."""
        if backlog := self._backlogs.get(step):
            backlog.leave_out(ids)
        self.finish(step, np.array(ids), least_score)


class NewestFirst(Frontier):
    """The latest finds go first, which keeps a hunt in a region for as long as it yields."""

    def best(self, step: Step) -> Rank | None:
        return (0,) if self._backlogs[step].ranges else None

    def rank_of(self, id_: int) -> Rank:
        return (0,)

    def take(self, step: Step, most: int) -> Indices:
        ranges, taken = self._backlogs[step].ranges, list[int]()
        while ranges and len(taken) < most:
            newest = ranges.pop()
            if rest := newest[: len(taken) - most]:
                ranges.append(rest)
            taken += newest[len(rest) :]
        return np.sort(taken)
