"""A campaign's puzzles as a sorted set. This works while a hunt runs.

It reads a page at a time, each in a transaction of its own. One transaction for all would last as
long as whoever takes the output cares to wait, and a hunt's log would grow all that time. Nor does
SQLite ever have to sort more than a page, which would need room on a disk.
"""

import math
import os
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias, cast

from cluehunt.arguments import checked
from cluehunt.campaign.damage import Damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import on_layouts
from cluehunt.campaign.schema import Novelty, ids_of_size
from cluehunt.campaign.scores import FamilyScores, score_book
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch, join, pack, unpack
from cluehunt.core.hardness import Score, hardness
from cluehunt.errors import InputError
from cluehunt.sets.operations import canonical_keys
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.system.parallel import map_slices

Moment: TypeAlias = str | date | timedelta

_PAGE_ROWS = 1 << 14
_FEW_ROWS = 8 * _PAGE_ROWS


class ScoredPuzzles(NamedTuple):
    """Puzzles, and the score of each."""

    puzzles: Batch
    scores: list[Score]


class Selection(NamedTuple):
    """Which of a campaign's puzzles to give, and whether on their seeds' patterns."""

    sizes: list[int] | None = None
    new: bool = False
    since: float | None = None  # A Unix time.
    multi: bool = False
    in_place: bool = False

    @classmethod
    def of(cls, clues: object, new: bool, since: object, multi: bool, in_place: bool) -> Self:
        """From arguments that have been checked."""
        sizes, start = cast("list[int] | None", clues), cast("float | None", since)
        return cls(sizes, new, start, multi, in_place)


@checked
def export_campaign(
    directory: str | os.PathLike[str],
    *,
    clues: int | Iterable[int] | None = None,
    new: bool = False,
    since: Moment | None = None,
    multi: bool = False,
    in_place: bool = False,
) -> Batch:
    """A campaign's puzzles, sorted, in subcanon form; with `new`, neither seeds nor known.

    `clues` is one size or several, and `since` a date, a time or an age such as "2d". With `multi`,
    it gives the stored puzzles that have several solutions instead. With `in_place`, those of a
    `same_pattern` hunt lie on their seeds' patterns.
    """
    return join(export_batches(Path(directory), Selection.of(clues, new, since, multi, in_place)))


@checked
def export_scores(
    directory: str | os.PathLike[str],
    *,
    clues: int | Iterable[int] | None = None,
    new: bool = False,
    since: Moment | None = None,
    in_place: bool = False,
) -> ScoredPuzzles:
    """What `export_campaign` gives, with each puzzle's depth and rating or its outside score.

    A campaign for many clues or few stores no scores, so its puzzles are rated now.
    """
    path, selection = Path(directory), Selection.of(clues, new, since, False, in_place)
    pages = list(export_batches(path, selection))
    return ScoredPuzzles(join(pages), [score for page in pages for score in scores_of(path, page)])


def export_batches(path: Path, selection: Selection) -> Iterator[Batch]:
    """What `export_campaign` gives, a page at a time, so that a campaign of any size streams."""
    if selection.new and selection.multi:
        raise InputError("only minimal puzzles are told apart as new; give `new` or `multi`")
    if not selection.in_place:
        return _pages(path, selection)
    morphs = (pack(read(path, partial(on_layouts, page))) for page in _pages(path, selection))
    return map(unpack, PuzzleSet(SpillArea.of(None), morphs))


def scores_of(path: Path, page: Batch) -> list[Score]:
    """Of any morphs of stored puzzles."""
    scores = read(path, partial(_stored_scores, canonical_keys(page, None).tolist()))
    if scores is None:
        return list(map(Score.of_hardness, map_slices(hardness, page, None).tolist()))
    return scores


def _stored_scores(keys: list[bytes], store: Store) -> list[Score] | None:
    if not isinstance(book := score_book(store), FamilyScores):
        return None
    return list(map(lru_cache(typed=True)(book.objective.shown), book.families.scores_by_key(keys)))


def _pages(path: Path, selection: Selection) -> Iterator[Batch]:
    query = (
        _multis_query(selection)
        if selection.multi
        else read(path, partial(_puzzles_query, selection))
    )
    last: bytes | None = None
    while len(page := read(path, partial(_page, f"{query} LIMIT {_PAGE_ROWS}", last))):
        yield page
        last = pack(page[-1:]).tobytes()


def _time_tests(selection: Selection) -> list[str]:
    return [] if selection.since is None else [f"found >= {math.floor(max(selection.since, 0))}"]


def _multis_query(selection: Selection) -> str:
    tests = ["key > ?", "solutions > 1", *_time_tests(selection)]
    if selection.sizes is not None:
        tests.append(f"clues IN ({', '.join(map(str, selection.sizes))})")
    return f"SELECT key FROM multis WHERE {' AND '.join(tests)} ORDER BY key"


def _puzzles_query(selection: Selection, store: Store) -> str:
    """A few puzzles are looked up by their ids, and sorted. Many are taken in the index's order.

    A plus sign before a column keeps SQLite from searching by it.
    """
    sizes = selection.sizes
    wanted = sum(one.stored for size, one in store.sizes().items() if size in (sizes or ()))
    key, id_ = ("+key", "id") if sizes is not None and wanted <= _FEW_ROWS else ("key", "+id")
    tests = [f"{key} > ?", *_time_tests(selection)] + [f"standing = {Novelty.NEW}"] * selection.new
    if sizes is not None:
        ranges = (f"{id_} BETWEEN {ids[0]} AND {ids[-1]}" for ids in map(ids_of_size, sizes))
        tests.append(f"({' OR '.join(ranges) or 0})")
    return f"SELECT key FROM puzzles WHERE {' AND '.join(tests)} ORDER BY {key}"


def _page(query: str, last: bytes | None, store: Store) -> Batch:
    # To SQLite, any number is less than any key.
    keys = [key for rows in store.scan(query, last or -math.inf) for (key,) in rows]
    puzzles = unpacked(keys)
    if keys and last and keys[-1] <= last:
        raise Damage("its index is out of order")
    return puzzles
