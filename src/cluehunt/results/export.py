"""A campaign's puzzles as a sorted set. This works while a hunt runs.

It reads a page at a time, each in a transaction of its own. One transaction for all would last as
long as whoever takes the output cares to wait, and a hunt's log would grow all that time.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from cluehunt.arguments import checked
from cluehunt.campaign.directory import read, warn_if_cut_short
from cluehunt.campaign.layouts import as_rated, is_exported_as_rated, on_layouts
from cluehunt.campaign.schema import ALL_SIZES
from cluehunt.campaign.selection import Selection, best_keys, page_after
from cluehunt.campaign.store import unpacked
from cluehunt.core.batch import Batch, Keys, characters, join, pack, unpack
from cluehunt.core.hardness import Score, score_fields
from cluehunt.core.solving import count_solutions
from cluehunt.errors import InputError
from cluehunt.formats.lines import clue_column, join_columns, numbers, words
from cluehunt.objectives.table import objective_of
from cluehunt.results.scores import score_columns, scores_of
from cluehunt.sets.operations import in_portions
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea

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
    top: int | None = None,
) -> Batch:
    """A campaign's puzzles, sorted, in subcanon form.

    `clues` is one size or several. With `found`, it gives only the puzzles that a move found, and
    with `new` only those of them that no list holds. `since` is a date, a time or an age such as
    "2d", and implies `found`. With `multi`, it gives the stored puzzles that have several solutions
    instead. With `in_place`, they lie so that the campaign's `symmetry` or `pattern` shows, or
    after a `same_pattern` hunt on their seeds' patterns. Such a campaign gives them that way in any
    case if it has an outside rater, as they were rated. With `top`, it gives only that many of the
    best puzzles, the best first.
    """
    selection = selection_of(clues, new, found, since, in_place, top)._replace(multi=multi)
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
    top: int | None = None,
) -> ScoredPuzzles:
    """What `export_campaign` gives, with each puzzle's depth and rating or its outside score.

    A campaign for many clues or few stores no scores, so its puzzles are rated now.
    """
    path = Path(directory)
    selection = selection_of(clues, new, found, since, in_place, top)
    pages = list(export_batches(path, selection, SpillArea.of(None)))
    return ScoredPuzzles(join(pages), [score for page in pages for score in scores_of(path, page)])


def selection_of(
    clues: object, new: bool, found: bool, since: object, in_place: bool, top: int | None
) -> Selection:
    """Takes the arguments of a public function, which `checked` has made into plain values."""
    sizes, start = cast("list[int] | None", clues), cast("float | None", since)
    return Selection(sizes, new, found, start, in_place=in_place, top=top)


def export_batches(path: Path, selection: Selection, area: SpillArea) -> Iterator[Batch]:
    """Yields the selected puzzles a page at a time, so that a campaign of any size streams."""
    if selection.new and selection.multi:
        raise InputError("only minimal puzzles are told apart as new; give `new` or `multi`")
    warn_if_cut_short(path)
    pages = _best_pages(path, selection) if selection.top else _pages(path, selection)
    if not selection.in_place and (selection.multi or not read(path, is_exported_as_rated)):
        return pages
    lay_out = on_layouts if selection.in_place else as_rated
    morphs = (read(path, partial(lay_out, page)) for page in pages)
    return morphs if selection.top else _sorted_again(map(pack, morphs), area)


def set_lines(
    path: Path, page: Batch, *, bare: bool, scores: bool, multi: bool, by: Sequence[str]
) -> bytes:
    """Returns a line for each puzzle, with its clues, and then its score or its solutions."""
    columns = [characters(page)] if bare else [characters(page), clue_column(page)]
    if by:
        columns += map(numbers, score_columns(path, page, by).values())
    elif scores:
        columns.append(words(list(map(score_fields, scores_of(path, page)))))
    if multi:
        columns.append(words([f"{count} solutions" for count in count_solutions(page)]))
    return join_columns(columns)


def _best_pages(path: Path, selection: Selection) -> Iterator[Batch]:
    sizes = read(path, objective_of).best_first(ALL_SIZES)
    yield from in_portions(unpacked(read(path, partial(best_keys, selection, sizes))))


def _sorted_again(blocks: Iterable[Keys], area: SpillArea) -> Iterator[Batch]:
    yield from map(unpack, PuzzleSet(area.share(2), blocks))


def _pages(path: Path, selection: Selection) -> Iterator[Batch]:
    last: bytes | None = None
    while len(page := read(path, partial(page_after, last, selection))):
        yield page
        last = pack(page[-1:]).tobytes()
