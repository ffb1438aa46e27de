"""Set operations, up to morphs, on lists of any size."""

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import Inputs, Resources, with_inputs, with_resources
from cluehunt.cli.set_output import SetOutput, with_set_output
from cluehunt.sets.operations import SetOperations
from cluehunt.system.messages import say

with_canonical = click.option(
    "--canonical",
    is_flag=True,
    help="Promise that every list is sorted and in subcanon form, and stream them.",
)


@command()
@with_inputs
@with_canonical
@with_set_output
@with_resources
def union(inputs: Inputs, canonical: bool, out: SetOutput, resources: Resources) -> None:
    """Print the puzzles that are in any list, once each, up to morphs."""
    out.print(_operations(inputs, canonical, resources).union(inputs.files or ("-",)))


@command()
@with_inputs
@with_canonical
@with_set_output
@with_resources
def intersect(inputs: Inputs, canonical: bool, out: SetOutput, resources: Resources) -> None:
    """Print the puzzles that are in every one of two or more lists, up to morphs."""
    out.print(_operations(inputs, canonical, resources).intersect(_two_or_more(inputs)))


@command()
@with_inputs
@with_canonical
@with_set_output
@with_resources
def diff(inputs: Inputs, canonical: bool, out: SetOutput, resources: Resources) -> None:
    """Print the puzzles of the first list that are in no other, up to morphs.

    Which of mine are new? cluehunt diff mine.txt published.txt
    """
    out.print(_operations(inputs, canonical, resources).diff(_two_or_more(inputs)))


def _operations(inputs: Inputs, canonical: bool, resources: Resources) -> SetOperations:
    return SetOperations(resources.area, resources.threads, canonical, say, inputs.skip_bad)


def _two_or_more(inputs: Inputs) -> tuple[str, ...]:
    if len(inputs.files) < 2:
        raise click.UsageError(
            "Name two lists or more; - is standard input.", click.get_current_context()
        )
    return inputs.files
