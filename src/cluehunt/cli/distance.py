"""The `distance` command."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import click
import numpy as np

from cluehunt.cli.command import command
from cluehunt.cli.file_options import InputFile
from cluehunt.cli.options import Resources, with_output, with_resources, with_skip_bad
from cluehunt.cli.puzzle_argument import read_puzzle_argument
from cluehunt.clusters import distances
from cluehunt.clusters.neighbours import neighbours
from cluehunt.core.batch import Batch, join, to_strings
from cluehunt.core.transforms import from_codes
from cluehunt.errors import InputError
from cluehunt.formats.drawing import as_texts_in_a_row
from cluehunt.formats.output import write_parts
from cluehunt.formats.streams import display_name
from cluehunt.sets.spilled_list import SpilledList
from cluehunt.system.messages import say
from cluehunt.system.progress import SHARE_BAR, Progress, each_above_progress

_PAIRS_AT_A_TIME = 128
# The output, as a stream of parts. A part holds a triple for each line: two puzzles, and the
# distance from the first to the second.
_Parts: TypeAlias = Iterator[Iterable[tuple[str, str, distances.Distance]]]


@command()
@click.argument("a", type=InputFile())
@click.argument("b", type=InputFile())
@click.option("--nearest", type=int, metavar="K", help="Only the K nearest to each puzzle of A.")
@click.option("--within", type=int, metavar="N", help="Only the lines with n at most N.")
@click.option("--show", is_flag=True, help="Draw A, B morphed onto it, and what they share.")
@with_skip_bad
@with_output
@with_resources
def distance(
    a: str,
    b: str,
    nearest: int | None,
    within: int | None,
    show: bool,
    skip_bad: bool,
    output: str | None,
    resources: Resources,
) -> None:
    """Print the distance between puzzles: how many clues to delete, and how many to add.

    A and B are each a puzzle or a file, and every pair is compared. A line has a puzzle a from A, a
    puzzle b from B, and the least n and m for which deleting n clues from a and adding m gives a
    morph of b. With --nearest or --within, the lines for each a are sorted by n, then by m, and
    then in the order of B.
    """

    def listed(argument: str, label: str) -> SpilledList:
        batches = read_puzzle_argument(argument, label=label, skip_bad=skip_bad)
        return SpilledList(resources.area.share(2), batches)

    first, threads = listed(a, "puzzle A"), resources.threads
    second = first if a == b else listed(b, "puzzle B")
    with Progress() as progress:
        if nearest is None and within is None:
            parts = _all_distances(first, second, threads)
        elif not len(second):
            raise InputError(f"{display_name(b)}: it holds no puzzle, so nothing is near")
        else:
            parts = _near_distances(first, second, nearest, within, threads, progress)
        texts = ("".join(_distance_text(*pair, show) for pair in part).encode() for part in parts)
        write_parts(output, each_above_progress(texts), say)


def _all_distances(first: SpilledList, second: SpilledList, threads: int | None) -> _Parts:
    for left, right in _every_pair(first, second):
        found = distances.distance(left, right, threads=threads)
        yield zip(to_strings(left), to_strings(right), found, strict=True)


def _near_distances(
    first: SpilledList,
    second: SpilledList,
    count: int | None,
    within: int | None,
    threads: int | None,
    progress: Progress,
) -> _Parts:
    def show(done: float) -> None:
        progress.advance(done, f"{done / len(first):.1%} done")

    progress.start_bar(total=len(first), layout=SHARE_BAR, delay=1, smoothing=0)
    for puzzle, found in neighbours(first, second, count, within, threads, show):
        if len(found):
            steps = found["minus"].tolist(), found["plus"].tolist(), from_codes(found["code"])
            others, measured = to_strings(found["puzzle"]), map(distances.Distance, *steps)
            yield zip(to_strings(puzzle) * len(found), others, measured, strict=True)


def _every_pair(first: SpilledList, second: SpilledList) -> Iterator[tuple[Batch, Batch]]:
    """Yields every pair of a puzzle from `first` and one from `second`, in the order of `first`.

    The pairs come as two batches of equal length, to be compared row by row.
    """
    # If `second` is short, one batch holds the pairs of several puzzles from `first`.
    short = [join(second)] if len(second) <= _PAIRS_AT_A_TIME else None
    step = _PAIRS_AT_A_TIME // max(len(second), 1) or 1
    for lefts in (batch[at : at + step] for batch in first for at in range(0, len(batch), step)):
        for rights in short or second:
            for start in range(0, len(rights), _PAIRS_AT_A_TIME):
                part = rights[start : start + _PAIRS_AT_A_TIME]
                yield lefts.repeat(len(part), axis=0), np.tile(part, (len(lefts), 1))


def _distance_text(a: str, b: str, found: distances.Distance, show: bool) -> str:
    line = f"{a}\t{b}\t{found.minus}\t{found.plus}\n"
    if not show:
        return line
    morphed = to_strings(found.transform.apply(b))[0]
    shared = "".join(x if x == y else "." for x, y in zip(a, morphed, strict=True))
    grids = as_texts_in_a_row({"A": a, "B, morphed": morphed, "shared": shared})
    return f"{line}{grids}\ntransform of B: {found.transform}\n\n"
