"""The commands that say how hard each puzzle is: `depth` and `rate`."""

import click

from cluehunt.cli.command import command
from cluehunt.cli.line_output import SMALL_BATCH, print_lines
from cluehunt.cli.options import Inputs, Resources, with_inputs, with_line_output, with_resources
from cluehunt.cli.rater_options import with_rater
from cluehunt.compute.raters.lists import ListRater
from cluehunt.compute.raters.rater import MOST_PER_RUN, Rater
from cluehunt.core import rating
from cluehunt.core.batch import Batch, characters
from cluehunt.core.outside_score import OUTSIDE_FIELDS
from cluehunt.core.property_values import Numbers
from cluehunt.core.wording import counted
from cluehunt.errors import CluehuntError
from cluehunt.formats.lines import Column, numbers, words
from cluehunt.system.resources import thread_count


@command()
@with_inputs
@with_line_output
@with_resources
def depth(inputs: Inputs, output: str | None, resources: Resources) -> None:
    """Print each puzzle and its trial-and-error depth.

    Depth 0 means that singles solve the puzzle, and the hardest known puzzles have depth 3. A
    puzzle with no solution gets `none`, and a puzzle with several gets `multiple`.
    """

    def columns(batch: Batch) -> list[Column]:
        return [characters(batch), _column(rating.depth_codes(batch, resources.threads))]

    print_lines(inputs, output, ["puzzle", "depth"], columns, at_a_time=8 * SMALL_BATCH)


@command()
@with_inputs
@click.option(
    "--by",
    type=click.Choice([*rating.FIELDS, *OUTSIDE_FIELDS]),
    multiple=True,
    help="Only this field. May repeat. er, ep and ed go with --rater.",
)
@click.option("--limit", type=int, metavar="N", help="Print N+ for N or more. Default: 16.")
@with_rater
@with_line_output
@with_resources
def rate(
    inputs: Inputs,
    by: tuple[str, ...],
    limit: int | None,
    rater: Rater | None,
    output: str | None,
    resources: Resources,
) -> None:
    """Print each puzzle, its depth, its rating and the guardians of its tridagon.

    These are Denis Berthier's ratings; docs/reference/vocabulary.md defines them. The rating is b
    up to depth 1, bxb at depth 2 and bxbb at depth 3. A value that does not exist is printed as
    `-`. A puzzle with no solution gets `none`, and a puzzle with several gets `multiple`.

    With --rater, that program's score is printed instead, which for Sudoku Explainer is ER. A
    puzzle that the program does not rate gets `-`, and the exit status is then 1.
    """
    if rater and (limit or set(by) - set(OUTSIDE_FIELDS)):
        cause = "--limit and our own fields do not go with --rater"
        raise click.UsageError(f"{cause}; --by takes er, ep or ed there.")
    if rater:
        return _print_scores(inputs, rater, by or ("er",), output, resources.threads)
    if set(by) & set(OUTSIDE_FIELDS):
        raise click.UsageError("er, ep and ed come from an outside rater; give --rater.")
    fields, most = by or rating.USUAL_FIELDS, limit or rating.USUAL_LIMIT

    def columns(batch: Batch) -> list[Column]:
        values = rating.rating_codes(batch, fields, most, resources.threads)
        bounds = {"depth": None, "tridagon": None}
        return [characters(batch), *(_column(values[f], bounds.get(f, most)) for f in fields)]

    at_a_time = 8 * SMALL_BATCH * thread_count(resources.threads)
    header = ["puzzle", *("guardians" if field == "tridagon" else field for field in fields)]
    return print_lines(inputs, output, header, columns, at_a_time=at_a_time)


def _column(values: rating.Values, limit: int | None = None) -> Column:
    texts, which = Numbers(rating.WORDS, limit).distinct_texts(values)
    return words(texts)[which]


def _print_scores(
    inputs: Inputs, rater: Rater, fields: tuple[str, ...], output: str | None, threads: int | None
) -> None:
    """Prints the scores from an outside rater, and then raises an error if any are missing."""
    list_rater, unrated, total = ListRater(rater, fields, threads), 0, 0

    def columns(batch: Batch) -> list[Column]:
        nonlocal unrated, total
        scores = list_rater.rate(batch)
        unrated += sum(None in row for row in zip(*scores.values(), strict=True))
        total += len(batch)
        return [characters(batch), *(numbers(scores[name]) for name in fields)]

    header = ["puzzle", *fields]
    print_lines(inputs, output, header, columns, at_a_time=MOST_PER_RUN * thread_count(threads))
    if unrated:
        raise CluehuntError(f"unrated: {unrated:,} of {counted(total, 'puzzle')}; their score is -")
