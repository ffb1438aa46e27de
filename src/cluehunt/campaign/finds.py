"""A campaign's puzzles as a table: each with its parent, move, time, standing and tag."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from cluehunt.arguments import checked
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.export import Moment, Selection, export_batches, scores_of
from cluehunt.campaign.multis import any_id_of, any_row
from cluehunt.campaign.schema import Novelty
from cluehunt.campaign.scores import FamilyScores, score_book
from cluehunt.campaign.store import Store, unpacked
from cluehunt.campaign.trace import move_and_time
from cluehunt.core.batch import Batch, to_strings
from cluehunt.sets.operations import canonical_keys

Find: TypeAlias = dict[str, Any]

FIELDS = "puzzle", "clues", "parent", "move", "time", "standing", "tag"
SCORE_FIELDS = "depth", "rating"


@checked
def export_finds(
    directory: str | os.PathLike[str],
    *,
    clues: int | Iterable[int] | None = None,
    new: bool = False,
    since: Moment | None = None,
    in_place: bool = False,
) -> dict[str, list[Any]]:
    """What `export_campaign` gives, as columns for `pandas.DataFrame`.

    They are "puzzle", "clues", "parent", "move", "time", "standing" ("new", "known" or "seed") and
    the "tag" that a seed came with. A hard campaign also has "depth" and "rating".
    """
    path, selection = Path(directory), Selection.of(clues, new, since, False, in_place)
    has_scores = read(path, lambda store: isinstance(score_book(store), FamilyScores))
    finds = [find for page in find_pages(path, selection, has_scores) for find in page]
    return {name: [find[name] for find in finds] for name in FIELDS + SCORE_FIELDS * has_scores}


def find_pages(path: Path, selection: Selection, with_scores: bool) -> Iterator[list[Find]]:
    for page in export_batches(path, selection):
        finds = read(path, partial(_finds, page))
        for find, score in zip(finds, scores_of(path, page) if with_scores else (), strict=False):
            find |= score._asdict()
        yield finds


def _finds(page: Batch, store: Store) -> list[Find]:
    keys = canonical_keys(page, None).tolist()
    rows = [any_row(store, any_id_of(store, key) or 0) for key in keys]
    parent_keys = [any_row(store, row.parent).key for row in rows if row.parent is not None]
    parents, finds = iter(to_strings(unpacked(parent_keys))), []
    for puzzle, row in zip(to_strings(page), rows, strict=True):
        tag = store.sql("SELECT CAST(tag AS BLOB) FROM tags WHERE key = ?", (row.key,)).fetchone()
        with as_damage("a puzzle's standing is impossible"):
            standing = Novelty(row.novelty).name.lower()
        parent = None if row.parent is None else next(parents)
        text = tag[0].decode(errors="replace") if tag else None
        values = puzzle, row.clues, parent, *move_and_time(row), standing, text
        finds.append(dict(zip(FIELDS, values, strict=True)))
    return finds
