"""Exports a campaign's puzzles as a sorted set. This works while a hunt runs.

It reads a page of puzzles at a time, each in a transaction of its own. A single transaction would
stay open for as long as the consumer of the output takes, and a running hunt's write-ahead log
would grow all that time.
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
    """Puzzles and their scores, as `export_scores` returns them.

    `puzzles` is a uint8 array of shape (n, 81), and `scores` has the `Score` of each of its rows.
    """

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
    """Returns the minimal puzzles of the campaign in `directory`, sorted and in subcanon form.

    The result is a uint8 array of shape (n, 81), with 0 for a blank. A hunt may be running. These
    arguments choose the puzzles:

    - `clues` is a number of clues, or several. By default every size is returned.
    - `found` keeps only the puzzles that a move found.
    - `new` keeps only the puzzles that a move found and that no list holds.
    - `since` keeps only the puzzles that a move found since then. It is a date or a time, in UTC
      unless it names a zone, or an age such as "2d".
    - `multi` returns the stored puzzles that have several solutions, instead of the minimal ones.
    - `top` keeps only that many of the best puzzles, and puts the best first. A hard campaign ranks
      them by score, and any other by size.

    With `in_place`, the puzzles are morphed to show the campaign's `symmetry` or `pattern`, or
    after a `same_pattern` hunt onto their seeds' patterns. If such a campaign has an outside rater,
    its minimal puzzles come in the morphs that were rated even without `in_place`.

    Raises `CampaignError` if `directory` holds no readable campaign. Raises `InputError` if an
    argument is invalid, if both `new` and `multi` are set, or if `in_place` finds no symmetry or
    pattern for a puzzle.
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
    """Returns the minimal puzzles of the campaign in `directory`, with the score of each.

    `clues`, `new`, `found`, `since`, `in_place` and `top` choose and morph the puzzles as they do
    for `export_campaign`, and the errors are the same.

    The result is a `ScoredPuzzles`. Each `Score` holds the puzzle's depth and its rating at that
    depth. A campaign for many or for few clues stores no scores, so its puzzles are rated during
    the call. Under an outside rater, the depth is None, and the rating is the rater's first number,
    or None if that morph has not been rated.
    """
    path = Path(directory)
    selection = selection_of(clues, new, found, since, in_place, top)
    pages = list(export_batches(path, selection, SpillArea.of(None)))
    return ScoredPuzzles(join(pages), [score for page in pages for score in scores_of(path, page)])


def selection_of(
    clues: object, new: bool, found: bool, since: object, in_place: bool, top: int | None
) -> Selection:
    """Returns the `Selection` for a public function's arguments, which `checked` has converted."""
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
    """Returns a line of text for each puzzle of `page`, from the campaign in `path`.

    The puzzle is followed by its number of clues, unless `bare` is set. Then come the fields named
    in `by`, or if there are none and `scores` is set, its score. With `multi`, the line ends with
    its number of solutions.
    """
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
