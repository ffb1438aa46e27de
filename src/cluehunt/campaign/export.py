"""A campaign's puzzles as a sorted set. This works while a hunt runs.

It reads a page at a time, each in a transaction of its own. One transaction for all would last as
long as whoever takes the output cares to wait, and a hunt's log would grow all that time. Nor does
SQLite ever have to sort more than a page, which would need room on a disk.
"""

import math
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, cast

from cluehunt.arguments import checked
from cluehunt.campaign.damage import Damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import on_layouts
from cluehunt.campaign.schema import Novelty, ids_of_size
from cluehunt.campaign.scores import FamilyScores, score_book
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch, join, pack, unpack
from cluehunt.core.hardness import Score, hardness
from cluehunt.core.symmetry import forms_of
from cluehunt.errors import InputError
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.system.parallel import map_slices

_PAGE_ROWS = 1 << 14
_FEW_ROWS = 8 * _PAGE_ROWS


class ScoredPuzzles(NamedTuple):
    """Puzzles, and the score of each."""

    puzzles: Batch
    scores: list[Score]


@checked
def export_campaign(
    directory: str | os.PathLike[str],
    *,
    clues: int | Iterable[int] | None = None,
    new: bool = False,
    multi: bool = False,
    in_place: bool = False,
) -> Batch:
    """A campaign's puzzles, sorted, in subcanon form; with `new`, neither seeds nor known.

    `clues` is one size or several. With `multi`, it gives the stored puzzles that have several
    solutions instead. With `in_place`, those of a `same_pattern` hunt lie on their seeds' patterns.
    """
    return join(export_batches(directory, cast("list[int] | None", clues), new, multi, in_place))


@checked
def export_scores(
    directory: str | os.PathLike[str],
    *,
    clues: int | Iterable[int] | None = None,
    new: bool = False,
    in_place: bool = False,
) -> ScoredPuzzles:
    """What `export_campaign` gives, with each puzzle's depth and rating or its outside score.

    A campaign for many clues or few stores no scores, so its puzzles are rated now.
    """
    pages = list(scored_batches(directory, cast("list[int] | None", clues), new, in_place))
    scores = [score for page in pages for score in page.scores]
    return ScoredPuzzles(join(page.puzzles for page in pages), scores)


def scored_batches(
    directory: str | os.PathLike[str], sizes: list[int] | None, new: bool, in_place: bool
) -> Iterator[ScoredPuzzles]:
    """What `export_scores` gives, a page at a time."""
    for page in export_batches(directory, sizes, new, False, in_place):
        forms = forms_of(page, "subcanon", None) if in_place else page
        scores = read(Path(directory), partial(_stored_scores, forms))
        if scores is None:
            scores = list(map(Score.of_hardness, map_slices(hardness, page, None).tolist()))
        yield ScoredPuzzles(page, scores)


def _stored_scores(page: Batch, store: Store) -> list[Score] | None:
    if not isinstance(book := score_book(store), FamilyScores):
        return None
    shown = lru_cache(typed=True)(book.objective.shown)
    return list(map(shown, book.families.scores_by_key(pack(page).tolist())))


def export_batches(
    directory: str | os.PathLike[str],
    sizes: list[int] | None,
    new: bool,
    multi: bool,
    in_place: bool,
) -> Iterator[Batch]:
    """What `export_campaign` gives, a page at a time, so that a campaign of any size streams."""
    if new and multi:
        raise InputError("only minimal puzzles are told apart as new; give `new` or `multi`")
    path = Path(directory)
    pages = _pages(path, sizes, new, multi)
    if not in_place:
        return pages
    morphs = (pack(read(path, partial(on_layouts, page))) for page in pages)
    return map(unpack, PuzzleSet(SpillArea.of(None), morphs))


def _pages(path: Path, sizes: list[int] | None, new: bool, multi: bool) -> Iterator[Batch]:
    query = _multis_query(sizes) if multi else read(path, partial(_puzzles_query, sizes, new))
    last: bytes | None = None
    while len(page := read(path, partial(_page, f"{query} LIMIT {_PAGE_ROWS}", last))):
        yield page
        last = pack(page[-1:]).tobytes()


def _multis_query(sizes: list[int] | None) -> str:
    size = "" if sizes is None else f"AND clues IN ({', '.join(map(str, sizes))})"
    return f"SELECT key FROM multis WHERE key > ? AND solutions > 1 {size} ORDER BY key"


def _puzzles_query(sizes: list[int] | None, only_new: bool, store: Store) -> str:
    """A few puzzles are looked up by their ids, and sorted. Many are taken in the index's order.

    A plus sign before a column keeps SQLite from searching by it.
    """
    wanted = sum(one.stored for size, one in store.sizes().items() if size in (sizes or ()))
    key, id_ = ("+key", "id") if sizes is not None and wanted <= _FEW_ROWS else ("key", "+id")
    tests = [f"{key} > ?"] + [f"standing = {Novelty.NEW}"] * only_new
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
