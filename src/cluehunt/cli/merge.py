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

    The others are only read. Their puzzles are checked, and if anything fails, nothing changes. A
    puzzle keeps its earliest find and that find's finder. If a list on one side holds new finds of
    the other, they stop being new, and the merge says how many; `export --found` still has them.
    """
    result = merge_campaigns(directory, others, trust=trust, **vars(resources))
    counts = "  ".join(f"{clues}s: {count:,}" for clues, count in result.added.items())
    say(f"Merged. Added: {counts or 'no puzzle'}")
