"""The `distance` command."""

import click
import numpy as np

from cluehunt.cli.options import Resources, with_output, with_resources, with_skip_bad
from cluehunt.cli.puzzle_argument import ALLOW_LEADING_DASH, read_puzzle_argument
from cluehunt.clusters import distances
from cluehunt.core.batch import to_strings
from cluehunt.formats.drawing import as_texts_in_a_row
from cluehunt.formats.output import open_output

_PAIRS_AT_A_TIME = 128


@click.command(context_settings=ALLOW_LEADING_DASH)
@click.argument("a")
@click.argument("b")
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
    first = read_puzzle_argument(a, label="puzzle A", skip_bad=skip_bad)
    second = first if a == b else read_puzzle_argument(b, label="puzzle B", skip_bad=skip_bad)
    total = len(first) * len(second)
    with open_output(output) as file:
        for start in range(0, total, _PAIRS_AT_A_TIME):
            pairs = np.arange(start, min(start + _PAIRS_AT_A_TIME, total))
            left, right = first[pairs // len(second)], second[pairs % len(second)]
            found = distances.distance(left, right, threads=resources.threads)
            for one in zip(to_strings(left), to_strings(right), found, strict=True):
                file.write(_distance_text(*one, show).encode())
            file.flush()


def _distance_text(a: str, b: str, found: distances.Distance, show: bool) -> str:
    line = f"{a}\t{b}\t{found.minus}\t{found.plus}\n"
    if not show:
        return line
    morphed = to_strings(found.transform.apply(b))[0]
    shared = "".join(x if x == y else "." for x, y in zip(a, morphed, strict=True))
    grids = as_texts_in_a_row({"A": a, "B, morphed": morphed, "shared": shared})
    return f"{line}{grids}\ntransform of B: {found.transform}\n\n"
