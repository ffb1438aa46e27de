"""The `export` command."""

import click

from cluehunt.campaign.export import export_batches
from cluehunt.cli.command import command
from cluehunt.cli.options import with_directory
from cluehunt.cli.set_output import SetOutput, with_set_output
from cluehunt.core.batch import pack


@command()
@with_directory
@click.option(
    "--clues", type=int, multiple=True, metavar="N", help="Only puzzles with N clues. May repeat."
)
@click.option("--new", is_flag=True, help="Only puzzles that are neither seeds nor known.")
@click.option("--multi", is_flag=True, help="Print the stored multis, not the minimal puzzles.")
@with_set_output
def export(directory: str, clues: list[int], new: bool, multi: bool, out: SetOutput) -> None:
    """Print a campaign's puzzles, sorted, in subcanon form."""
    out.print(map(pack, export_batches(directory, clues or None, new, multi)))
