"""Messages to the user. They go to standard error, so that standard output holds only results."""

import click


def say(message: str) -> None:
    click.echo(message, err=True)
