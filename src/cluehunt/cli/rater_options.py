"""The options that name an outside rater."""

import click

from cluehunt.cli.options import bundle
from cluehunt.compute.rater import Rater


def rater_words(rater: Rater | None) -> list[str]:
    """The options that give this rater again."""
    if rater is None:
        return []
    timeout = [] if rater.timeout is None else ["--rater-timeout", f"{rater.timeout:g}s"]
    return ["--rater", str(rater), *timeout]


def _rater(rater: str | None, rater_timeout: float | None) -> Rater | None:
    if rater is None and rater_timeout is not None:
        raise click.UsageError("--rater-timeout goes with --rater.")
    return None if rater is None else Rater.of(rater, rater_timeout)


with_rater = bundle(
    "rater",
    _rater,
    [
        click.option(
            "--rater",
            metavar="COMMAND",
            help="A program that scores puzzles. It may name the files {input} and {output}.",
        ),
        click.option("--rater-timeout", metavar="TIME", help="Stop a run of it after TIME."),
    ],
)
