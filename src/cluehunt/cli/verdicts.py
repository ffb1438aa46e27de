"""The commands that solve puzzles and classify them: `check`, `solve` and `expand`."""

import os
from collections.abc import Iterator
from functools import partial

import click
import numpy as np
from numpy.typing import NDArray

from cluehunt.cli.command import command
from cluehunt.cli.line_output import SMALL_BATCH, Tags, print_lines, print_text, repeated_tag
from cluehunt.cli.options import (
    Inputs,
    Resources,
    with_inputs,
    with_line_output,
    with_lossy_line_output,
    with_resources,
)
from cluehunt.core import solving
from cluehunt.core.batch import Batch, cell_name, characters, to_strings
from cluehunt.core.solving import Verdict
from cluehunt.core.wording import counted
from cluehunt.errors import CluehuntError
from cluehunt.formats.lines import Column, clue_column, join_columns, words
from cluehunt.system.messages import say

_VERDICTS = words(list(Verdict))
_VERDICTS_THAT_PASS = {"minimal": [Verdict.MINIMAL], "unique": [Verdict.MINIMAL, Verdict.REDUNDANT]}


@command()
@with_inputs
@click.option(
    "--require",
    type=click.Choice(list(_VERDICTS_THAT_PASS)),
    help="Exit with status 1 unless every puzzle is minimal, or unique.",
)
@click.option(
    "--explain",
    is_flag=True,
    help="Add the spare clues, and for each needed clue a grid that contradicts it alone.",
)
@with_line_output
@with_resources
def check(
    inputs: Inputs, require: str | None, explain: bool, output: str | None, resources: Resources
) -> None:
    """Print each puzzle, its clues and a verdict.

    \b
    minimal      one solution, and every clue is needed
    redundant    one solution, and a clue to spare
    irreducible  several solutions, and deleting any clue gives more
    multiple     several solutions, and a clue to spare
    unsolvable   no solution
    """
    tally = np.zeros(len(Verdict), np.intp)

    def columns(batch: Batch) -> list[Column]:
        verdicts = solving.check(batch, threads=resources.threads)
        np.add.at(tally, verdicts, 1)
        proofs = _proof_columns(batch, verdicts) if explain else []
        return [characters(batch), clue_column(batch), _VERDICTS[verdicts], *proofs]

    at_a_time = SMALL_BATCH if explain else 8192
    header = ["puzzle", "clues", "verdict", *(["spare", "witnesses"] if explain else [])]
    try:
        print_lines(inputs, output, header, columns, allow_clashes=True, at_a_time=at_a_time)
    except BrokenPipeError:
        if require:
            cause = f"the output was closed before all were checked for being {require}"
            raise CluehuntError(f"{cause}; to keep only the status, use -o {os.devnull}") from None
        raise
    if require and (failed := tally.sum() - tally[_VERDICTS_THAT_PASS[require]].sum()):
        say(f"cluehunt: not {require}: {failed:,} of {tally.sum():,}")
        raise click.exceptions.Exit(1)


def _proof_columns(batch: Batch, verdicts: NDArray[np.uint8]) -> list[Column]:
    """Returns the two fields of --explain: the spare clues, and a witness for each needed clue.

    A witness is a grid that contradicts that clue and no other, and so proves that it is needed.
    """
    explanations = solving.explain_solvable(batch, verdicts != Verdict.UNSOLVABLE)
    spare = [",".join(map(cell_name, one.spare)) for one in explanations]
    needed = [
        ",".join(f"{cell_name(cell)}={grid}" for cell, grid in one.witnesses.items())
        for one in explanations
    ]
    return [words([field or "-" for field in fields]) for fields in (spare, needed)]


@command()
@with_inputs
@click.option("--count", is_flag=True, help="Print the number of solutions instead.")
@click.option("--all", "every", is_flag=True, help="Print a line for each solution.")
@click.option("--limit", type=int, metavar="N", help="Stop at N solutions each.")
@with_line_output
@with_resources
def solve(
    inputs: Inputs,
    count: bool,
    every: bool,
    limit: int | None,
    output: str | None,
    resources: Resources,
) -> None:
    """Print each puzzle and its solution, `none` or `multiple`.

    A count that stopped at the limit is printed as N+.
    """
    if count and every:
        raise click.UsageError("Give --count or --all, not both.")
    if limit and not (count or every):
        raise click.UsageError("--limit goes with --count or --all.")

    def with_counts(batch: Batch) -> list[Column]:
        counts = solving.count_solutions(batch, limit=limit, threads=resources.threads)
        distinct, which = np.unique(counts, return_inverse=True)
        texts = words([f"{n}+" if n == limit else n for n in distinct.tolist()])
        return [characters(batch), texts[which]]

    def solved(batch: Batch) -> list[Column]:
        grids, counts = solving.solve(batch, threads=resources.threads)
        others = words(["none", "." * 81, "multiple"])[counts]
        return [characters(batch), np.where((counts == 1)[:, None], characters(grids), others)]

    header = "puzzle", "solutions" if count else "solution"
    if every:
        print_text(inputs, output, header, partial(_every_solution, limit), allow_clashes=True)
    else:
        print_lines(inputs, output, header, with_counts if count else solved, allow_clashes=True)


def _every_solution(limit: int | None, batch: Batch, tags: Tags) -> Iterator[bytes]:
    for index, puzzle in enumerate(batch[:, None]):
        found = 0
        # Asking for one solution more than `limit` shows whether the limit left any out.
        for listed in solving.solution_batches(puzzle, limit and limit + 1):
            grids = listed[: limit and limit - found]
            found += len(listed)
            columns = [characters(puzzle).repeat(len(grids), axis=0), characters(grids)]
            yield join_columns(columns, repeated_tag(tags, index, len(grids)))
        if not found:
            yield join_columns([characters(puzzle), words(["none"])], repeated_tag(tags, index, 1))
        elif limit and found > limit:
            say(f"cluehunt: {to_strings(puzzle)[0]} has more than {counted(limit, 'solution')}")


@command()
@with_inputs
@with_lossy_line_output
@with_resources
def expand(inputs: Inputs, output: str | None, resources: Resources) -> None:
    """Print each puzzle with its naked and hidden singles filled in, until none is left."""

    def columns(batch: Batch) -> list[Column]:
        return [characters(solving.expand(batch, threads=resources.threads))]

    print_lines(inputs, output, ["expansion"], columns)
