"""Finds the puzzles of a list that are nearest to a given puzzle.

Showing that a distance is over a bound is far quicker than computing it. So once enough neighbours
have been found, each further puzzle is only tested for whether it beats the worst of them, and all
threads share that bound. Before that, one or two passes with tight bounds catch the common case of
a close relative.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.clusters.distances import align_here
from cluehunt.core.batch import Batch, Puzzles, as_batch, clue_counts, to_strings
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList
from cluehunt.system.parallel import map_parts

# The record for one neighbour: its distance, its index in the list, its cells, and the code of the
# transform to its nearest morph. Neighbours are ranked by the first three fields, in order.
NEIGHBOUR = np.dtype(
    [("minus", "i2"), ("plus", "i2"), ("index", "i8"), ("puzzle", "u1", 81), ("code", "u1", 28)]
)
Neighbours: TypeAlias = NDArray[Any]

# The distance bounds of the quick first passes, as fractions of the puzzle's number of clues.
_QUICK_SHARES = 0.1, 0.2
_SHORTEST_SLICE = 4
_LEAST_TASKS, _MOST_ROWS_PER_TASK = 32, 4096
_PAIRS_PER_GROUP, _LARGEST_GROUP = 1 << 16, 256


class _Search:
    """The search for the `count` nearest neighbours of `puzzle` within the distance `bound`.

    A `count` of None keeps all neighbours within the bound. Several threads may call `offer` at
    once, each with a part of the list.
    """

    def __init__(self, puzzle: Batch, count: int | None, bound: int) -> None:
        self.puzzle, self._count, self._bound = puzzle, count, bound
        self._clues = int(np.count_nonzero(puzzle))
        # With a loose bound, every comparison is slow until `count` neighbours tighten it.
        self._may_tighten, self._tried = count and bound > _QUICK_SHARES[-1] * self._clues, 0
        self._found, self._lock = [np.empty(0, NEIGHBOUR)], threading.Lock()
        # The farthest of the best `count` neighbours, once there are that many.
        self._worst: Any = None

    @property
    def is_full(self) -> bool:
        return self._worst is not None

    def best(self) -> Neighbours:
        found = np.concatenate(self._found)
        return found[np.lexsort((found["index"], found["plus"], found["minus"]))[: self._count]]

    def offer(self, others: Batch, first_index: int, cancel: CancelToken) -> None:
        """Compares the puzzle with `others`, a part of the list that starts at `first_index`.

        If the bound is loose, the first slices are short, so that it tightens before much time is
        spent.
        """
        start = 0
        while start < len(others):
            length = max(self._tried // 4, _SHORTEST_SLICE) if self._may_tighten else len(others)
            self._try(part := others[start : start + length], first_index + start, cancel)
            start += length
            self._tried += len(part)

    def _try(self, others: Batch, first_index: int, cancel: CancelToken) -> None:
        gains = clue_counts(others).astype(np.intp) - self._clues
        indices, bounds = first_index + np.arange(len(others)), np.full(len(others), self._bound)
        if (worst := self._worst) is not None:
            # At the same `minus`, a puzzle beats the worst neighbour only if it has fewer clues, or
            # has as many and comes earlier in the list.
            gain = worst["plus"] - worst["minus"]
            wins_tie = (gains < gain) | ((gains == gain) & (indices < worst["index"]))
            bounds = np.where(wins_tie, worst["minus"], worst["minus"] - 1)
        for bound in np.unique(bounds[bounds >= 0]).tolist():
            at = np.flatnonzero(bounds == bound)
            close, minus, codes = align_here(self.puzzle, others[at], bound, cancel)
            if len(at := at[close]):
                columns = minus[close], minus[close] + gains[at], indices[at], others[at]
                self._keep(np.rec.fromarrays([*columns, codes[close]], NEIGHBOUR))

    def _keep(self, found: Neighbours) -> None:
        with self._lock:
            self._found.append(found)
            if self._count and sum(map(len, self._found)) >= self._count:
                self._found = [self.best()]
                self._worst = self._found[0][-1]


@checked
def nearest(
    puzzles: Puzzles,
    among: Puzzles,
    count: int | None = None,
    *,
    within: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Finds each puzzle's nearest neighbours in the list `among`, by the measure of `distance`.

    `puzzles` and `among` are each one puzzle or many, as `as_batch` takes them. It finds the
    `count` nearest neighbours, or all those at a distance of at most `within`. With both, it finds
    the `count` nearest of those, and with neither, the single nearest. `threads` defaults to all
    cores.

    Returns a dict of columns for `pandas.DataFrame`, with a row for each neighbour of each puzzle:

    - "puzzle" and "index" are the puzzle and its position in `puzzles`.
    - "neighbour" and "neighbour_index" are the neighbour and its position in `among`.
    - "minus" and "plus" are how many clues must be deleted from the puzzle, and then added, to give
      a morph of the neighbour. "minus" is the distance.

    A puzzle's rows are sorted by "minus", then by "plus", and then by their position in `among`.
    Raises `InputError` if a puzzle is malformed or has clues that clash.
    """
    batch, others = as_batch(puzzles), SpilledList(SpillArea.of(None), [as_batch(among)])
    count = 1 if count is None and within is None else count
    parts = [found for _, found in neighbours([batch], others, count, within, threads)]
    found = np.concatenate([np.empty(0, NEIGHBOUR), *parts])
    indices = np.repeat(np.arange(len(batch)), list(map(len, parts)))
    return {
        "puzzle": to_strings(batch[indices]),
        "index": indices,
        "neighbour": to_strings(found["puzzle"]),
        "neighbour_index": found["index"].copy(),
        "minus": found["minus"].astype(np.intp),
        "plus": found["plus"].astype(np.intp),
    }


def neighbours(
    batches: Iterable[Batch],
    others: SpilledList,
    count: int | None,
    within: int | None,
    threads: int | None,
    on_progress: Callable[[float], None] = lambda _: None,
) -> Iterator[tuple[Batch, Neighbours]]:
    """Yields each puzzle of the `batches` with its neighbours among the `others`, nearest first.

    `on_progress` is told how many of the puzzles are done, with a fraction for those under way.
    """
    step, done = min(_PAIRS_PER_GROUP // max(len(others), 1) + 1, _LARGEST_GROUP), 0
    for group in (batch[at : at + step] for batch in batches for at in range(0, len(batch), step)):
        searches = dict[int, _Search]()
        for share in [*(_QUICK_SHARES if count and count < len(others) else ()), 1]:
            waiting = [at for at in range(len(group)) if not (searches and searches[at].is_full)]
            for at in waiting:
                bound = min(
                    int(share * np.count_nonzero(group[at])), 81 if within is None else within
                )
                searches[at] = _Search(group[at], count, bound)
            for offered in _offer_all([searches[at] for at in waiting], others, threads):
                on_progress(done + (len(group) * offered if share == 1 else 0))
        done += len(group)
        on_progress(done)
        yield from ((search.puzzle, search.best()) for search in searches.values())


def _offer_all(
    searches: list[_Search], others: SpilledList, threads: int | None
) -> Iterator[float]:
    """Offers every puzzle of `others` to each search, and yields the share that is done."""

    def tasks() -> Iterator[tuple[_Search, Batch, int]]:
        first, rows = 0, min(len(searches) * len(others) // _LEAST_TASKS + 1, _MOST_ROWS_PER_TASK)
        for block in others if searches else ():
            for at, search in product(range(0, len(block), rows), searches):
                yield search, block[at : at + rows], first + at
            first += len(block)

    def work(task: tuple[_Search, Batch, int], cancel: CancelToken) -> int:
        search, part, first = task
        search.offer(part, first, cancel)
        return len(part)

    pairs = 0
    for offered in map_parts(work, tasks(), threads):
        pairs += offered
        yield pairs / (len(searches) * len(others))
