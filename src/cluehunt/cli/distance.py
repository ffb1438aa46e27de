"""The `distance` command."""

import os

import click
import numpy as np

from cluehunt.cli.options import Inputs, Resources, with_output, with_resources, with_skip_bad
from cluehunt.clusters import distances
from cluehunt.core.batch import BLANKS, Batch, as_batch, to_strings
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.drawing import as_texts_in_a_row
from cluehunt.formats.output import open_output

_PAIRS_AT_A_TIME = 128
_LEAST_TYPED_CELLS = 40


# A puzzle that is typed with `-` for blanks must not be taken for options.
@click.command(context_settings={"ignore_unknown_options": True})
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
    first = _puzzles("A", a, skip_bad)
    second = first if a == b else _puzzles("B", b, skip_bad)
    total = len(first) * len(second)
    with open_output(output) as file:
        for start in range(0, total, _PAIRS_AT_A_TIME):
            rows, columns = divmod(
                np.arange(start, min(start + _PAIRS_AT_A_TIME, total)), len(second)
            )
            found = distances.distance(first[rows], second[columns], threads=resources.threads)
            for one in zip(
                to_strings(first[rows]), to_strings(second[columns]), found, strict=True
            ):
                file.write(_distance_text(*one, show).encode())
            file.flush()


def _puzzles(name: str, argument: str, skip_bad: bool) -> Batch:
    cells = sum(letter in f"{BLANKS}123456789" for letter in argument)
    is_typed = cells >= max(_LEAST_TYPED_CELLS, len(argument) - 9) and not os.access(
        argument, os.F_OK
    )
    try:
        return as_batch(argument) if is_typed else Inputs((argument,), skip_bad).listing().puzzles
    except PuzzleError as error:
        raise InputError(f"puzzle {name}: {error.cause}") from None


def _distance_text(a: str, b: str, found: distances.Distance, show: bool) -> str:
    line = f"{a}\t{b}\t{found.minus}\t{found.plus}\n"
    if not show:
        return line
    morphed = to_strings(found.transform.apply(b))[0]
    shared = "".join(x if x == y else "." for x, y in zip(a, morphed, strict=True))
    grids = as_texts_in_a_row({"A": a, "B, morphed": morphed, "shared": shared})
    return f"{line}{grids}\ntransform of B: {found.transform}\n\n"
