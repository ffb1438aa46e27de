"""The `lists` command."""

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import with_directory, with_output
from cluehunt.formats.output import open_output
from cluehunt.results.lists import campaign_lists


@command()
@with_directory
@click.option("--remove", metavar="NAME", help="First remove this known or searched list.")
@with_output
def lists(directory: str, remove: str | None, output: str | None) -> None:
    """Show a campaign's seed, known and searched lists, or remove one.

    Each line has a list's name, its kind and its number of puzzles. When a list is removed, its
    puzzles count as new again, and any moves that it marked as already run are queued again, unless
    another list covers them too.
    """
    with open_output(output) as file:
        for one in campaign_lists(directory, remove=remove):
            file.write(f"{one.name}\t{one.kind}\t{one.puzzles}\n".encode())
