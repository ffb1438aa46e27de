"""The `merge` command."""

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import Resources, with_directory, with_resources
from cluehunt.merging.merge import merge_campaigns
from cluehunt.system.messages import say


@command()
@with_directory
@click.argument("others", nargs=-1, required=True, metavar="OTHER...")
@click.option(
    "--trust", is_flag=True, help="Skip the moves that the others' --searched lists claim were run."
)
@with_resources
def merge(directory: str, others: tuple[str, ...], trust: bool, resources: Resources) -> None:
    """Add other campaigns' puzzles, lineages, lists and work done to DIR, which may be new.

    The other campaigns are only read. Their puzzles are checked, and if anything fails, DIR is not
    changed. A puzzle that several campaigns found keeps its earliest find and that find's finder.
    If one campaign's list holds finds that were new in another, those finds stop being new, and the
    merge says how many there are; `export --found` still prints them.
    """
    result = merge_campaigns(directory, others, trust=trust, **vars(resources))
    counts = "  ".join(f"{clues}s: {count:,}" for clues, count in result.added.items())
    say(f"Merged. Added: {counts or 'no puzzle'}")
