"""A campaign's puzzles as posts for a phpBB forum, which say no more than the campaign knows.

The first post names each list that the puzzles were compared with, and how many puzzles of their
sizes it holds. A reader can then judge for themselves what "new" means.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import constraint_of
from cluehunt.campaign.selection import Selection
from cluehunt.core.batch import Batch, clue_counts
from cluehunt.core.constraints import Constraint
from cluehunt.core.wording import counted
from cluehunt.results.comparison import Comparison, comparison_for
from cluehunt.results.export import set_lines
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList

# phpBB's default limit is 60,000 characters. A line has at most 110, and the bounds on the lists
# keep the text above the lines under 5,000.
_LINES_PER_POST = 500
_MOST_LISTS, _LONGEST_NAME = 25, 60
_NO_MARKUP = str.maketrans("[]", "()")


def forum_posts(
    path: Path, batches: Iterable[Batch], selection: Selection, area: SpillArea, **columns: bool
) -> Iterator[bytes]:
    """Yields the posts of the selected `batches`. `columns` are the options of `set_lines`."""
    # The puzzles are set aside first, so that the title is right even while a hunt adds more.
    puzzles = SpilledList(area.share(4), batches)
    sizes = sorted(
        {clues for page in puzzles for clues in clue_counts(page).tolist()}, reverse=True
    )
    form = _form(read(path, constraint_of)) if selection.in_place else "in subcanon form"
    title = _title(len(puzzles), sizes or selection.sizes or [], selection, form)
    makes_claim = selection.new and len(puzzles) > 0
    notes = _notes(read(path, partial(comparison_for, sizes))) if makes_claim else ""
    texts = (set_lines(path, page, multi=selection.multi, **columns) for page in puzzles)
    lines = chain.from_iterable(text.replace(b"\t", b" ").splitlines(True) for text in texts)
    posts = max(1, -(-len(puzzles) // _LINES_PER_POST))
    for number in range(1, posts + 1):
        part = f" This is post {number} of {posts}." if posts > 1 else ""
        head = f"{title}{part}{notes}" if number == 1 else f"\n{title}{part}"
        body = b"".join(islice(lines, _LINES_PER_POST))
        yield f"{head}\n\n[code]\n".encode() + body + b"[/code]\n"


def _form(constraint: Constraint) -> str:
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
