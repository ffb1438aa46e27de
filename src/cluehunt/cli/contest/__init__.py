"""The `contest` commands. Each imports its solver only when it runs, to keep start-up quick."""

import click

from cluehunt.cli.contest import advent, tupleline


@click.group(commands=[tupleline.tupleline, *advent.COMMANDS])
def contest() -> None:
    """Solve TopCoder's TupleLine, or a day of Advent of Code 2021 from 13 to 18."""
