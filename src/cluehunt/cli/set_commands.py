"""Set commands: `puzzle TAB clues`, in subcanon form, sorted bytewise, without duplicates."""

import click

from cluehunt.cli.options import Inputs, Resources, with_inputs, with_resources
from cluehunt.cli.set_output import SetOutput, print_search, with_set_output, with_stream
from cluehunt.formats.reader import located
from cluehunt.moves.near import near_move, near_search
from cluehunt.moves.twins import twins_search


@click.command()
@with_inputs
@click.option("--minus", type=int, metavar="N", help="Delete exactly N clues.")
@click.option("--floor", type=int, metavar="F", help="Delete clues until F are left.")
@click.option("--plus", type=int, metavar="M", help="Add at most M clues. Default: any number.")
@with_stream
@with_set_output
@with_resources
def near(
    inputs: Inputs,
    minus: int | None,
    floor: int | None,
    plus: int | None,
    stream: bool,
    out: SetOutput,
    resources: Resources,
) -> None:
    """Print every minimal puzzle at {-N,+M} from the inputs.

    A deleted clue may come back, so a minimal input is among the results when M is at least N.
    """
    move, listing = near_move(minus, plus, floor), inputs.listing()
    with located(listing):
        search = near_search(listing.puzzles, move, resources.threads, resources.memory)
    print_search(search, listing, out, stream)


@click.command()
@with_inputs
@with_stream
@with_set_output
@with_resources
def twins(inputs: Inputs, stream: bool, out: SetOutput, resources: Resources) -> None:
    """Print the minimal twins that are not inputs.

    A twin has a unique puzzle's pattern, and its solution in every blank cell.
    """
    listing = inputs.listing()
    with located(listing):
        search = twins_search(listing.puzzles, resources.threads, resources.memory)
    print_search(search, listing, out, stream)


COMMANDS = [near, twins]
