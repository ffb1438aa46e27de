"""Writes a campaign's puzzles as posts for a phpBB forum, claiming no more than the campaign knows.

When the puzzles are posted as new, the first post names each list that they were compared with, and
how many puzzles of their sizes it holds. Readers can then judge for themselves what "new" means.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import constraint_of, is_exported_as_rated
from cluehunt.campaign.outside_ratings import Ranking
from cluehunt.campaign.selection import Selection
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, characters, clue_counts
from cluehunt.core.wording import counted
from cluehunt.formats.lines import join_columns, words
from cluehunt.objectives.table import objective_of
from cluehunt.results.comparison import Comparison, comparison_for
from cluehunt.results.export import set_lines
from cluehunt.results.scores import outside_scores_of
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList

# phpBB's default limit for a post is 60,000 characters. A puzzle's line has at most 110, or 137 if
# it has more than `_USUAL_FIELDS` fields of scores. `_MOST_LISTS` and `_LONGEST_NAME` keep the text
# above the puzzles under 5,000.
_LINES_PER_POST, _LONG_LINES_PER_POST, _USUAL_FIELDS = 500, 400, 3
_MOST_LISTS, _LONGEST_NAME = 25, 60
_NO_MARKUP = str.maketrans("[]", "()")
_FIELDS = {
    "depth": "its trial-and-error depth",
    "rating": "Denis Berthier's rating at that depth, which is B up to 1, BxB at 2 and BxBB at 3",
    "b": "its B rating",
    "bxb": "its BxB rating",
    "bxbb": "its BxBB rating",
    "tridagon": "the guardians of its tridagon",
    "er": "its ER by {}",
    "ep": "its EP by {}",
    "ed": "its ED by {}",
}


def forum_posts(
    path: Path,
    batches: Iterable[Batch],
    selection: Selection,
    area: SpillArea,
    *,
    bare: bool,
    scores: bool,
    by: Sequence[str],
) -> Iterator[bytes]:
    """Yields the text of each post for the puzzles in `batches`, which `selection` chose.

    The puzzles may spill to disk in `area`. `bare`, `scores` and `by` are as for `set_lines`.
    """
    # Collect the puzzles first, so that the title's count is right even while a hunt adds more.
    puzzles = SpilledList(area.share(4), batches)
    sizes = sorted(
        {clues for page in puzzles for clues in clue_counts(page).tolist()}, reverse=True
    )
    form = read(path, partial(_form, selection))
    title = _title(len(puzzles), sizes or selection.sizes or [], selection, form)
    makes_claim = selection.new and len(puzzles) > 0
    notes = _notes(read(path, partial(comparison_for, sizes))) if makes_claim else ""
    scores = scores or (read(path, objective_of).stores_scores and not bare and not selection.multi)
    legend, lines_of = _line_format(path, selection, bare=bare, scores=scores, by=by)
    texts = (lines_of(page).replace(b"\t", b" ") for page in puzzles)
    lines = chain.from_iterable(text.splitlines(True) for text in texts)
    per_post = _LINES_PER_POST if len(by) <= _USUAL_FIELDS else _LONG_LINES_PER_POST
    posts = max(1, -(-len(puzzles) // per_post))
    for number in range(1, posts + 1):
        part = f" This is post {number} of {posts}." if posts > 1 else ""
        head = f"{title}{part}{legend}{notes}" if number == 1 else f"\n{title}{part}{legend}"
        body = b"".join(islice(lines, per_post))
        yield f"{head}\n\n[code]\n".encode() + body + b"[/code]\n"


def _line_format(
    path: Path, selection: Selection, *, bare: bool, scores: bool, by: Sequence[str]
) -> tuple[str, Callable[[Batch], bytes]]:
    """Returns a line that explains the scores, and the function that writes the puzzles' lines."""
    ranking = read(path, Ranking.load)
    rater = ranking and ranking.program[:_LONGEST_NAME].translate(_NO_MARKUP)
    if rater and scores and not by:
        legend = f"\nEach was rated by {rater}, exactly as it stands here."
        return legend, partial(_rated_lines, path)
    fields = [_FIELDS[name].format(rater) for name in by or ("depth", "rating")]
    legend = f"\nAfter each puzzle: {'; '.join(fields if bare else ['its clues', *fields])}."
    lines_of = partial(set_lines, path, bare=bare, scores=scores, multi=selection.multi, by=by)
    return legend if scores else "", lines_of


def _rated_lines(path: Path, page: Batch) -> bytes:
    scores = [one or "unrated" for one in outside_scores_of(path, page)]
    return join_columns([characters(page), words(scores)])


def _form(selection: Selection, store: Store) -> str:
    """Returns the title's words for which morphs are posted, such as "in subcanon form"."""
    constraint = constraint_of(store)
    if not selection.in_place and is_exported_as_rated(store) and not selection.multi:
        return "as they were rated"
    if not selection.in_place:
        return "in subcanon form"
    if constraint.symmetry:
        return f"laid out to show {constraint}"
    return "on their pattern" if constraint else "on their seeds' patterns"


def _title(count: int, sizes: list[int], selection: Selection, form: str) -> str:
    clues = f" with {_either(sizes)} clues" if sizes else ""
    if selection.multi:
        what = f"{counted(count, 'multi-solution puzzle')}{clues}"
        return f"{what}, from a hunt with cluehunt, {form}. None of them has a unique solution."
    return f"{counted(count, 'minimal puzzle')}{clues}, from a hunt with cluehunt, {form}."


def _notes(comparison: Comparison) -> str:
    """Returns the claim that the puzzles are new, and the lists that the claim rests on."""
    lines = [comparison.claim()]
    for one in comparison.lists[:_MOST_LISTS]:
        name = one.name[:_LONGEST_NAME].translate(_NO_MARKUP)
        lines.append(f"- the {one.kind} list {name}: {comparison.describe(one)}")
    if others := len(comparison.lists[_MOST_LISTS:]):
        lines.append(f"- and {counted(others, 'more list')}")
    return "\n" + "\n".join(lines)


def _either(sizes: list[int]) -> str:
    return f"{min(sizes)} to {max(sizes)}" if len(sizes) > 3 else " or ".join(map(str, sizes))
