"""The commands that run one move on a list, such as `near` and `twins`, and also `scan`.

Each prints a set: lines of `puzzle TAB clues`, in subcanon form, sorted, without duplicates.
"""

import click

from cluehunt.cli.command import command
from cluehunt.cli.file_options import OutputFile
from cluehunt.cli.options import Inputs, Resources, with_inputs, with_max_size, with_resources
from cluehunt.cli.scheduler_options import with_scheduler
from cluehunt.cli.search_output import SearchStyle, print_search, with_search_style
from cluehunt.cli.set_output import SetOutput, with_set_output
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.moves.fill import PatternFill
from cluehunt.moves.minimize import minimize_search
from cluehunt.moves.minus import minus_search
from cluehunt.moves.near import near_move, near_search, same_pattern_search
from cluehunt.moves.plus import plus_search
from cluehunt.moves.scan import GridScan
from cluehunt.moves.swaps import swaps_search
from cluehunt.moves.twins import twins_search
from cluehunt.moves.wanted import USUAL_SOLUTIONS

with_min_clues = click.option(
    "--min-clues", type=int, default=0, metavar="N", help="Leave out smaller results, to save time."
)
with_multi = click.option(
    "--multi",
    type=OutputFile(),
    metavar="FILE",
    help="Write here the results with several solutions and no clue to spare.",
)


@command()
@with_inputs
@click.option("--minus", type=int, metavar="N", help="Delete exactly N clues.")
@click.option("--floor", type=int, metavar="F", help="Delete clues until F are left.")
@click.option("--plus", type=int, metavar="M", help="Add at most M clues. Default: any number.")
@click.option("--same-pattern", is_flag=True, help="Only change the digits of up to N clues.")
@with_min_clues
@with_multi
@click.option(
    "--max-solutions",
    type=int,
    metavar="K",
    help=f"With --multi: the most solutions that a result may have. Default: {USUAL_SOLUTIONS}.",
)
@with_search_style
@with_set_output
@with_resources
@with_scheduler
def near(
    inputs: Inputs,
    minus: int | None,
    floor: int | None,
    plus: int | None,
    same_pattern: bool,
    min_clues: int,
    multi: str | None,
    max_solutions: int | None,
    style: SearchStyle,
    out: SetOutput,
    resources: Resources,
    scheduler: DaskScheduler | None,
) -> None:
    """Print every minimal puzzle at {-N,+M} from the inputs.

    That is: delete N clues in every way, then add at most M. A deleted clue may come back, so a
    minimal input is among the results when M is at least N. Below about 28 clues, give --plus:
    without it the results are too many to list.
    """
    if max_solutions is None:
        max_solutions = 1 if multi is None else USUAL_SOLUTIONS
    elif multi is None:
        raise click.UsageError("--max-solutions goes with --multi FILE.")
    move = near_move(minus, plus, floor, min_clues, max_solutions)
    search_for = same_pattern_search if same_pattern else near_search
    search = search_for(move, resources.threads, resources.area, scheduler)
    print_search(search, inputs, out, style, multi)


@command()
@click.argument("n", type=int)
@with_inputs
@with_search_style
@with_set_output
@with_resources
def minus(n: int, inputs: Inputs, style: SearchStyle, out: SetOutput, resources: Resources) -> None:
    """Print every puzzle with N clues fewer."""
    search = minus_search(n, resources.threads, resources.area)
    print_search(search, inputs, out, style)


@command()
@click.argument("m", type=int)
@with_inputs
@with_multi
@with_search_style
@with_set_output
@with_resources
def plus(
    m: int,
    inputs: Inputs,
    multi: str | None,
    style: SearchStyle,
    out: SetOutput,
    resources: Resources,
) -> None:
    """Print every minimal puzzle with up to M clues more."""
    search = plus_search(m, multi is not None, resources.threads, resources.area)
    print_search(search, inputs, out, style, multi)


@command()
@with_inputs
@with_min_clues
@with_search_style
@with_set_output
@with_resources
def minimize(
    inputs: Inputs, min_clues: int, style: SearchStyle, out: SetOutput, resources: Resources
) -> None:
    """Print every minimal puzzle inside each unique input."""
    search = minimize_search(min_clues, resources.threads, resources.area)
    print_search(search, inputs, out, style)


@command()
@with_inputs
@click.option("--all", "redundant_too", is_flag=True, help="Print redundant twins too.")
@with_search_style
@with_set_output
@with_resources
def twins(
    inputs: Inputs, redundant_too: bool, style: SearchStyle, out: SetOutput, resources: Resources
) -> None:
    """Print the minimal twins that are not inputs.

    A twin of a puzzle has the same clue cells with other digits in them, and the same solution in
    every blank cell. For a puzzle with several solutions, the irreducible twins are printed, which
    have the same number of solutions.
    """
    search = twins_search(redundant_too, resources.threads, resources.area)
    print_search(search, inputs, out, style)


@command()
@with_inputs
@with_max_size
@with_min_clues
@with_search_style
@with_set_output
@with_resources
def swaps(
    inputs: Inputs,
    max_size: int,
    min_clues: int,
    style: SearchStyle,
    out: SetOutput,
    resources: Resources,
) -> None:
    """Print the minimal puzzles from swaps that are not inputs.

    A swap refills one minimal unavoidable set of the solution, and reads the same clue cells from
    the new grid. Every set of up to --max-size cells is tried, and every set within two rows, two
    columns or two digits. If the result has spare clues, every minimal puzzle inside it is printed.
    For a 39-clue puzzle that makes tens of thousands, most below 30 clues: see --min-clues.
    """
    search = swaps_search(max_size, min_clues, resources.threads, resources.area)
    print_search(search, inputs, out, style)


@command()
@with_inputs
@with_search_style
@with_set_output
@with_resources
def fill(inputs: Inputs, style: SearchStyle, out: SetOutput, resources: Resources) -> None:
    """Print every minimal puzzle with a digit in place of each x.

    An input has 81 cells: digits, x, and . for a blank. The time grows about fourfold with each x,
    so a whole pattern cannot be finished: give --stream, and stop it when you have enough.
    """
    print_search(PatternFill(resources.threads, resources.area), inputs, out, style, marks=True)


@command()
@with_inputs
@click.option(
    "--clues",
    "most",
    type=click.IntRange(0, 81),
    required=True,
    metavar="N",
    help="Find the puzzles with at most N clues.",
)
@with_search_style
@with_set_output
@with_resources
def scan(
    inputs: Inputs, most: int, style: SearchStyle, out: SetOutput, resources: Resources
) -> None:
    """Print every minimal puzzle with at most N clues whose solution is an input grid.

    An input may also be a unique puzzle, whose solution grid is then searched. The time grows
    steeply with N.
    """
    print_search(GridScan(most, resources.threads, resources.area), inputs, out, style)
