"""Reads from the tallies when the finds of one size or one score were made."""

from collections.abc import Iterator
from typing import NamedTuple

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.schema import OWN_FINDER, Standing, ids_of_size
from cluehunt.campaign.store import Store
from cluehunt.campaign.tallies import SCORE_TIMELINE, SIZE_TIMELINE, Tally

# Selects the ids of the finder names under which this campaign itself has hunted. Finds under any
# other name came in by a merge.
_OWN_FINDERS = f"SELECT DISTINCT coalesce(finder, {OWN_FINDER}) FROM runs"


class FindCounts(NamedTuple):
    """How many puzzles the moves found in some stretch of time."""

    new: int
    listed: int  # The finds that a list holds, and that are therefore not new.


class Timeline:
    """The finds of one size or one score over time.

    `tally` is `SIZE_TIMELINE` or `SCORE_TIMELINE`, and `key` is the size or the score.
    """

    def __init__(self, store: Store, tally: Tally, key: float) -> None:
        self._sql, self._key = store.sql, key
        # In a file from before version 5, the timeline is a view that must sort all the puzzles of
        # the size. It is quicker to query the table `puzzles` directly.
        self._is_quicker_by_ids = tally == SIZE_TIMELINE and not store.has_tallies
        self._rows = f"FROM {tally.table} WHERE {tally.keys[0]} = ?"

    def last_new_find(self) -> int | None:
        """Returns the Unix time of the latest find that no list holds, or None if there is none."""
        query = f"SELECT max(found) {self._rows} AND new"
        values: tuple[float, ...] = (self._key,)
        if self._is_quicker_by_ids:
            ids, tests = ids_of_size(int(self._key)), f"standing = {Standing.NEW}"
            query = f"SELECT max(found) FROM puzzles WHERE id BETWEEN ? AND ? AND {tests}"
            values = ids[0], ids[-1]
        [(found,)] = self._sql(query, values)
        with as_damage("its timeline cannot be read"):
            return None if found is None else int(found)

    def own_finds(self, start: int, stop: int) -> FindCounts:
        """Counts this campaign's own finds from the Unix time `start` to just before `stop`."""
        return FindCounts(*self._own_totals("total(new), total(listed)", start, stop))

    def own_new_finds(self, start: int, stop: int) -> int:
        """Returns the same as `own_finds(start, stop).new`, and takes less time."""
        return self._own_totals("total(new)", start, stop)[0]

    def new_finds(self) -> Iterator[tuple[int, int]]:
        """Yields each second in which anyone made a new find, with the number of those finds."""
        query = f"SELECT found, sum(new) {self._rows} AND new GROUP BY found ORDER BY found"
        return self._sql(query, (self._key,))

    def _own_totals(self, totals: str, start: int, stop: int) -> list[int]:
        # SQLite tests a row against a short list of values faster than against a subquery.
        finders = [finder for (finder,) in self._sql(_OWN_FINDERS)]
        query = f"""SELECT {totals} {self._rows}
            AND found >= ? AND found < ? AND +finder IN ({", ".join("?" * len(finders))})"""
        return list(map(int, self._sql(query, (self._key, start, stop, *finders)).fetchone()))


def rises_of_best_score(store: Store) -> list[tuple[int, float]]:
    """Returns the Unix time and the score of each new find that beat all those before it."""
    rises: list[tuple[int, float]] = []
    for found, score in store.sql(
        f"SELECT min(found), score FROM {SCORE_TIMELINE.table} WHERE new"
        " GROUP BY score ORDER BY 1, score DESC"
    ):
        if not rises or score > rises[-1][1]:
            rises.append((found, score))
    return rises
