"""A campaign's puzzles as a table: each with its parent, move, time, standing, tag and finder."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from cluehunt.arguments import checked
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.lineages import finder_of
from cluehunt.campaign.multis import any_id_of, any_row
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.selection import Selection
from cluehunt.campaign.store import Store, unpacked
from cluehunt.campaign.tags import tag_of
from cluehunt.core.batch import Batch, to_strings
from cluehunt.core.hardness import Score
from cluehunt.objectives.table import objective_of
from cluehunt.results.export import Moment, export_batches, scores_of, selection_of
from cluehunt.results.trace import move_and_time
from cluehunt.sets.operations import canonical_keys

TableRow: TypeAlias = dict[str, Any]

_FIRST_COLUMNS = "puzzle", "clues", "parent", "move", "time", "standing", "tag"


@checked
def export_finds(
    directory: str | os.PathLike[str],
    *,
    clues: int | Iterable[int] | None = None,
    new: bool = False,
    found: bool = False,
    since: Moment | None = None,
    in_place: bool = False,
) -> dict[str, list[Any]]:
    """What `export_campaign` gives, as columns for `pandas.DataFrame`.

    They are "puzzle", "clues", "parent", "move", "time", "standing" ("new", "known" or "seed"), the
    "tag" that a seed came with, and "finder": the name of the campaign that first found the puzzle.
    A hard campaign also has "depth" and "rating".
    """
    path, selection = Path(directory), selection_of(clues, new, found, since, in_place)
    with_scores = read(path, objective_of).stores_scores
    rows = [row for page in table_pages(path, selection, with_scores) for row in page]
    return {name: [row[name] for row in rows] for name in column_names(with_scores)}


def column_names(with_scores: bool) -> tuple[str, ...]:
    """The finder comes last, so that programs which go by position find the others in place."""
    return (*_FIRST_COLUMNS, *(Score._fields if with_scores else ()), "finder")


def table_pages(path: Path, selection: Selection, with_scores: bool) -> Iterator[list[TableRow]]:
    for page in export_batches(path, selection):
        scores = scores_of(path, page) if with_scores else [()] * len(page)
        yield read(path, partial(_table_rows, page, scores, column_names(with_scores)))


def _table_rows(
    page: Batch, scores: Iterable[tuple[Any, ...]], names: tuple[str, ...], store: Store
) -> list[TableRow]:
    keys = canonical_keys(page, None).tolist()
    rows = [any_row(store, any_id_of(store, key) or 0) for key in keys]
    parent_keys = [any_row(store, row.parent).key for row in rows if row.parent is not None]
    parents, table = iter(to_strings(unpacked(parent_keys))), []
    for puzzle, row, score in zip(to_strings(page), rows, scores, strict=True):
        with as_damage("a puzzle's standing is impossible"):
            standing = Standing(row.standing).name.lower()
        parent = None if row.parent is None else next(parents)
        first = puzzle, row.clues, parent, *move_and_time(row), standing, tag_of(store, row.key)
        table.append(dict(zip(names, (*first, *score, finder_of(store, row.id)), strict=True)))
    return table
