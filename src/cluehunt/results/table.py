"""A campaign's puzzles as a table: each with its parent, move, time, standing, tag and finder."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from cluehunt.arguments import checked
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.lineages import finder_of
from cluehunt.campaign.multis import RANDOM_START, any_id_of, any_row
from cluehunt.campaign.outside_ratings import Ranking
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Store, unpacked
from cluehunt.campaign.tags import tag_of
from cluehunt.core.batch import Batch, to_strings
from cluehunt.core.hardness import Score
from cluehunt.core.outside_score import OUTSIDE_FIELDS
from cluehunt.objectives.table import objective_of
from cluehunt.results.export import Moment, export_batches, selection_of
from cluehunt.results.scores import score_columns, scores_of
from cluehunt.results.trace import move_and_time
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.sets.spill import SpillArea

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
    top: int | None = None,
) -> dict[str, list[Any]]:
    """Returns the minimal puzzles of the campaign in `directory` as a table, with their origins.

    `clues`, `new`, `found`, `since`, `in_place` and `top` choose and morph the puzzles as they do
    for `export_campaign`, and the errors are the same. The result maps each column's name to a list
    with one value for each puzzle, so it can be passed to `pandas.DataFrame`. The columns are:

    - "puzzle", as a string of 81 characters, and "clues", its number of clues.
    - "parent", the puzzle from which it was found, in subcanon form. It is None for the start of a
      lineage.
    - "move", such as "39:2" or "walk". It is None for a seed at which a lineage starts.
    - "time", a `datetime` in UTC: when it was first found, or else given as a seed.
    - "standing", which is "new", "known" or "seed".
    - "tag", the text that stood beside a seed on its line, or None.
    - "finder", the name of the campaign that first found it, or None if no move has.

    A hard campaign also has "depth" and "rating", as `export_scores` gives them. A campaign with an
    outside rater also has that rater's numbers as "er", "ep" and "ed", and its name as "rater".
    """
    path, selection = Path(directory), selection_of(clues, new, found, since, in_place, top)
    names = column_names(path, with_scores=read(path, objective_of).stores_scores, multi=False)
    batches = export_batches(path, selection, SpillArea.of(None))
    rows = [row for page in table_pages(path, batches, names) for row in page]
    return {name: [row[name] for row in rows] for name in names}


def column_names(
    path: Path, *, with_scores: bool, multi: bool, by: Sequence[str] = ()
) -> tuple[str, ...]:
    """Returns the names of the table's columns, in order.

    New columns are added at the end, so that programs that read columns by position keep working.
    """
    scores = Score._fields if with_scores else ()
    outside = (*OUTSIDE_FIELDS, "rater") if with_scores and read(path, Ranking.load) else ()
    solutions = ["solutions"] if multi else []
    return tuple(dict.fromkeys([*_FIRST_COLUMNS, *scores, "finder", *solutions, *outside, *by]))


def table_pages(
    path: Path, batches: Iterable[Batch], names: tuple[str, ...], by: Sequence[str] = ()
) -> Iterator[list[TableRow]]:
    """Yields the rows of each batch of stored puzzles, with the columns `names`.

    Under an outside rater, "depth" and "rating" are our own only if `by` names them.
    """
    fields = [name for name in names if name in OUTSIDE_FIELDS or name in by]
    for page in batches:
        rows = read(path, partial(_table_rows, page))
        if "rating" in names:
            for row, score in zip(rows, scores_of(path, page), strict=True):
                row |= score._asdict()
        columns = score_columns(path, page, fields)
        rows = [row | {name: columns[name][at] for name in fields} for at, row in enumerate(rows)]
        yield [{name: row[name] for name in names} for row in rows]


def _table_rows(page: Batch, store: Store) -> list[TableRow]:
    keys = canonical_keys(page, None).tolist()
    rows = [any_row(store, any_id_of(store, key) or 0) for key in keys]
    parent_keys = [any_row(store, row.parent).key for row in rows if row.parent is not None]
    parents, table = iter(to_strings(unpacked(parent_keys))), []
    rater = store.setting("rater")
    for puzzle, row in zip(to_strings(page), rows, strict=True):
        with as_damage("a puzzle's standing is impossible"):
            # A multi is no discovery, so it is never called new.
            standing = "multi" if row.solutions > 1 else Standing(row.standing).name.lower()
        parent = None if row.parent is None else next(parents)
        # A random find has a copy of itself as its parent, which is not shown.
        parent = None if row.move == RANDOM_START else parent
        first = puzzle, row.clues, parent, *move_and_time(row), standing, tag_of(store, row.key)
        last = {"finder": finder_of(store, row.id), "solutions": row.solutions, "rater": rater}
        table.append(dict(zip(_FIRST_COLUMNS, first, strict=True)) | last)
    return table
