"""The options that name an outside rater."""

import click

from cluehunt.arguments import checked_value
from cluehunt.cli.options import bundle
from cluehunt.compute.raters.command import CommandRater


def rater_words(rater: CommandRater | None) -> list[str]:
    """Returns the options that select `rater`, for the command that resumes a run."""
    if rater is None:
        return []
    timeout = [] if rater.timeout is None else ["--rater-timeout", f"{rater.timeout:g}s"]
    return ["--rater", str(rater), *timeout]


def _rater(rater: str | None, rater_timeout: float | None) -> CommandRater | None:
    if rater is None and rater_timeout is not None:
        raise click.UsageError("--rater-timeout goes with --rater.")
    return None if rater is None else CommandRater(checked_value("rater", rater), rater_timeout)


with_rater = bundle(
    "rater",
    _rater,
    [
        click.option(
            "--rater",
            metavar="COMMAND",
            help="skfr, sukaku-forge-rate, serate, a path to SukakuExplainer.jar, or any command."
            " A command may name the files {input} and {output}.",
        ),
        click.option(
            "--rater-timeout", metavar="TIME", help="Stop each run of the rater after TIME."
        ),
    ],
)
