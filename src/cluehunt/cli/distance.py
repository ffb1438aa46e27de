"""The `distance` command."""

from collections.abc import Iterator

import click
import numpy as np

from cluehunt.cli.command import command
from cluehunt.cli.file_options import InputFile
from cluehunt.cli.options import Resources, with_output, with_resources, with_skip_bad
from cluehunt.cli.puzzle_argument import read_puzzle_argument
from cluehunt.clusters import distances
from cluehunt.core.batch import Batch, join, to_strings
from cluehunt.formats.drawing import as_texts_in_a_row
from cluehunt.formats.output import write_parts
from cluehunt.sets.spilled_list import SpilledList
from cluehunt.system.messages import say

_PAIRS_AT_A_TIME = 128


@command()
@click.argument("a", type=InputFile())
@click.argument("b", type=InputFile())
@click.option("--show", is_flag=True, help="Draw A, B morphed onto it, and what they share.")
@with_skip_bad
@with_output
@with_resources
def distance(
    a: str, b: str, show: bool, skip_bad: bool, output: str | None, resources: Resources
) -> None:
    """Print a, b, n and m, where b is at best at {-n,+m} from a.

    A and B are each a puzzle, or a file; every pair is compared.
    """

    def listed(argument: str, label: str) -> SpilledList:
        batches = read_puzzle_argument(argument, label=label, skip_bad=skip_bad)
        return SpilledList(resources.area.share(2), batches)

    def lines(left: Batch, right: Batch) -> bytes:
        found = distances.distance(left, right, threads=resources.threads)
        pairs = zip(to_strings(left), to_strings(right), found, strict=True)
        return "".join(_distance_text(*pair, show) for pair in pairs).encode()

    first = listed(a, "puzzle A")
    second = first if a == b else listed(b, "puzzle B")
    write_parts(output, (lines(*batches) for batches in _every_pair(first, second)), say)


def _every_pair(first: SpilledList, second: SpilledList) -> Iterator[tuple[Batch, Batch]]:
    """Two batches at a time, to be paired row by row. The second list runs fastest."""
    # If the second list is short, several puzzles of the first share a batch.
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
