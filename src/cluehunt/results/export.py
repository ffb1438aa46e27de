"""A campaign's puzzles as a sorted set. This works while a hunt runs.

It reads a page at a time, each in a transaction of its own. One transaction for all would last as
long as whoever takes the output cares to wait, and a hunt's log would grow all that time.
"""

import os
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from cluehunt.arguments import checked
from cluehunt.campaign.directory import read, warn_if_cut_short
from cluehunt.campaign.layouts import on_layouts
from cluehunt.campaign.selection import Selection, page_after
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, Keys, characters, join, pack, unpack
from cluehunt.core.hardness import Score, hardness, score_fields
from cluehunt.core.solving import count_solutions
from cluehunt.errors import InputError
from cluehunt.formats.lines import clue_column, join_columns, words
from cluehunt.objectives.table import objective_of
from cluehunt.sets.operations import canonical_keys
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.system.parallel import map_slices

Moment: TypeAlias = str | date | timedelta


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
    found: bool = False,
    since: Moment | None = None,
    multi: bool = False,
    in_place: bool = False,
) -> Batch:
    """A campaign's puzzles, sorted, in subcanon form.

    `clues` is one size or several. With `found`, it gives only the puzzles that a move found, and
    with `new` only those of them that no list holds. `since` is a date, a time or an age such as
    "2d", and implies `found`. With `multi`, it gives the stored puzzles that have several solutions
    instead. With `in_place`, they lie so that the campaign's `symmetry` or `pattern` shows, or
    after a `same_pattern` hunt on their seeds' patterns.
    """
    selection = selection_of(clues, new, found, since, in_place)._replace(multi=multi)
    return join(export_batches(Path(directory), selection, SpillArea.of(None)))


@checked
def export_scores(
    directory: str | os.PathLike[str],
    *,
    clues: int | Iterable[int] | None = None,
    new: bool = False,
    found: bool = False,
    since: Moment | None = None,
    in_place: bool = False,
) -> ScoredPuzzles:
    """What `export_campaign` gives, with each puzzle's depth and rating or its outside score.

    A campaign for many clues or few stores no scores, so its puzzles are rated now.
    """
    path = Path(directory)
    selection = selection_of(clues, new, found, since, in_place)
    pages = list(export_batches(path, selection, SpillArea.of(None)))
    return ScoredPuzzles(join(pages), [score for page in pages for score in scores_of(path, page)])


def selection_of(clues: object, new: bool, found: bool, since: object, in_place: bool) -> Selection:
    """Takes the arguments of a public function, which `checked` has made into plain values."""
    sizes, start = cast("list[int] | None", clues), cast("float | None", since)
    return Selection(sizes, new, found, start, in_place=in_place)


def export_batches(path: Path, selection: Selection, area: SpillArea) -> Iterator[Batch]:
    """Yields the selected puzzles a page at a time, so that a campaign of any size streams."""
    if selection.new and selection.multi:
        raise InputError("only minimal puzzles are told apart as new; give `new` or `multi`")
    warn_if_cut_short(path)
    if not selection.in_place:
        return _pages(path, selection)
    morphs = (pack(read(path, partial(on_layouts, page))) for page in _pages(path, selection))
    return _sorted_again(morphs, area)


def set_lines(path: Path, page: Batch, *, bare: bool, scores: bool, multi: bool) -> bytes:
    """Returns a line for each puzzle, with its clues, and then its score or its solutions."""
    columns = [characters(page)] if bare else [characters(page), clue_column(page)]
    if scores:
        columns.append(words(list(map(score_fields, scores_of(path, page)))))
    if multi:
        columns.append(words([f"{count} solutions" for count in count_solutions(page)]))
    return join_columns(columns)


def scores_of(path: Path, page: Batch) -> list[Score]:
    """Returns the score of each puzzle, which may be any morph of a stored one."""
    stored = read(path, partial(_stored_scores, canonical_keys(page, None).tolist()))
    return stored or list(map(Score.of_hardness, map_slices(hardness, page, None).tolist()))


def _stored_scores(keys: list[bytes], store: Store) -> list[Score]:
    """The list is empty if the campaign stores no scores."""
    objective = objective_of(store)
    return [score for key in keys if (score := objective.stored_score(store, key))]


def _sorted_again(blocks: Iterable[Keys], area: SpillArea) -> Iterator[Batch]:
    yield from map(unpack, PuzzleSet(area.share(2), blocks))


def _pages(path: Path, selection: Selection) -> Iterator[Batch]:
    last: bytes | None = None
    while len(page := read(path, partial(page_after, last, selection))):
        yield page
        last = pack(page[-1:]).tobytes()
