"""Line commands: one line out for each puzzle in, in order, with its tag as the last field."""

from collections.abc import Callable

import click
import numpy as np

from cluehunt import solving, symmetry
from cluehunt.batch import Batch, characters
from cluehunt.cli.options import Inputs, Resources, say, with_inputs, with_output, with_resources
from cluehunt.formats.lines import Column, clue_column, join_columns, words
from cluehunt.formats.output import open_output
from cluehunt.formats.reader import located
from cluehunt.solving import Verdict

_VERDICTS = words(list(Verdict))
_MEETING = {"minimal": [Verdict.MINIMAL], "unique": [Verdict.MINIMAL, Verdict.REDUNDANT]}


def print_lines(
    inputs: Inputs,
    output: str | None,
    columns: Callable[[Batch], list[Column]],
    *,
    allow_clashes: bool = False,
) -> None:
    with open_output(output) as file:
        for chunk in inputs.chunks(allow_clashes=allow_clashes):
            with located(chunk):
                file.write(join_columns(columns(chunk.puzzles), chunk.tags))
            file.flush()


@click.command()
@with_inputs
@click.option("--require", type=click.Choice(list(_MEETING)), help="Exit with 1 unless all are so.")
@with_output
@with_resources
def check(inputs: Inputs, require: str | None, output: str | None, resources: Resources) -> None:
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
        return [characters(batch), clue_column(batch), _VERDICTS[verdicts]]

    print_lines(inputs, output, columns, allow_clashes=True)
    if require and (failed := tally.sum() - tally[_MEETING[require]].sum()):
        say(f"cluehunt: not {require}: {failed:,} of {tally.sum():,}")
        raise click.exceptions.Exit(1)


@click.command()
@with_inputs
@click.option("--count", is_flag=True, help="Print the number of solutions instead.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop counting at N: print N+.")
@with_output
@with_resources
def solve(
    inputs: Inputs, count: bool, limit: int | None, output: str | None, resources: Resources
) -> None:
    """Print each puzzle and its solution, `none` or `multiple`."""
    if limit and not count:
        raise click.UsageError("--limit goes with --count.")

    def counted(batch: Batch) -> list[Column]:
        counts = solving.count_solutions(batch, limit=limit, threads=resources.threads).tolist()
        return [characters(batch), words([f"{n}+" if n == limit else n for n in counts])]

    def solved(batch: Batch) -> list[Column]:
        grids, counts = solving.solve(batch, threads=resources.threads)
        others = words(["none", "." * 81, "multiple"])[counts]
        return [characters(batch), np.where((counts == 1)[:, None], characters(grids), others)]

    print_lines(inputs, output, counted if count else solved, allow_clashes=True)


@click.command()
@with_inputs
@with_output
@with_resources
def convert(inputs: Inputs, output: str | None, resources: Resources) -> None:
    """Print each puzzle as 81 characters, with `.` for a blank."""
    print_lines(inputs, output, lambda batch: [characters(batch)])


@click.command()
@with_inputs
@click.option("--form", type=click.Choice(symmetry.FORMS), default="subcanon", show_default=True)
@with_output
@with_resources
def canon(inputs: Inputs, form: str, output: str | None, resources: Resources) -> None:
    """Print each puzzle's canonical form, which all its morphs share."""

    def columns(batch: Batch) -> list[Column]:
        return [characters(symmetry.canon(batch, form, threads=resources.threads))]

    print_lines(inputs, output, columns)


COMMANDS = [check, solve, convert, canon]
