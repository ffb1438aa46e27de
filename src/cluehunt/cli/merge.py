"""The `merge` command."""

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import Resources, with_directory, with_resources
from cluehunt.merging.merge import merge_campaigns
from cluehunt.system.messages import say


@command()
@with_directory
@click.argument("others", nargs=-1, required=True, metavar="OTHER...")
@with_resources
def merge(directory: str, others: tuple[str, ...], resources: Resources) -> None:
    """Add other campaigns' puzzles, lineages, lists and work done to DIR, which may be new.

    The others are only read. Their puzzles are checked, and if anything fails, nothing changes.
    """
    result = merge_campaigns(directory, others, threads=resources.threads, memory=resources.memory)
    counts = "  ".join(f"{clues}s: {count:,}" for clues, count in result.added.items())
    say(f"Merged. Added: {counts or 'no puzzle'}")
