"""The `report` command."""

import sys

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import (
    Resources,
    with_directory,
    with_output,
    with_resources,
)
from cluehunt.report.page import write_report


@command()
@with_directory
@with_output
@with_resources
def report(directory: str, output: str | None, resources: Resources) -> None:
    """Write a campaign as one self-contained HTML page.

    It needs the extra `report`: in the checkout, run pip install ".[report]".
    """
    if output is None and sys.stdout.isatty():
        raise click.UsageError("Name the page with -o FILE.html.")
    write_report(directory, output or "-", threads=resources.threads)
