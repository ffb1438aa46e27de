"""The `export` command."""

import click

from cluehunt.campaign.export import ScoredPuzzles, export_batches, scored_batches
from cluehunt.cli.command import command
from cluehunt.cli.options import with_directory
from cluehunt.cli.set_output import SetOutput, with_set_output
from cluehunt.core.batch import characters, pack
from cluehunt.core.hardness import score_fields
from cluehunt.formats.lines import clue_column, join_columns, words
from cluehunt.formats.output import open_output


@command()
@with_directory
@click.option(
    "--clues", type=int, multiple=True, metavar="N", help="Only puzzles with N clues. May repeat."
)
@click.option("--new", is_flag=True, help="Only puzzles that are neither seeds nor known.")
@click.option("--multi", is_flag=True, help="Print the stored multis, not the minimal puzzles.")
@click.option("--scores", is_flag=True, help="Add the depth and rating, or the outside score.")
@click.option("--in-place", is_flag=True, help="After --same-pattern: on the seeds' own patterns.")
@with_set_output
def export(
    directory: str,
    clues: list[int],
    new: bool,
    multi: bool,
    scores: bool,
    in_place: bool,
    out: SetOutput,
) -> None:
    """Print a campaign's puzzles, sorted, in subcanon form."""
    if scores and multi:
        raise click.UsageError("A multi has no score; give --scores or --multi.")
    if scores and not out.count:
        pages = scored_batches(directory, clues or None, new, in_place)
        with open_output(out.output) as file:
            file.writelines(_scored_lines(page, out.bare) for page in pages)
    else:
        out.print(map(pack, export_batches(directory, clues or None, new, multi, in_place)))


def _scored_lines(page: ScoredPuzzles, bare: bool) -> bytes:
    sizes = [] if bare else [clue_column(page.puzzles)]
    scores = words(list(map(score_fields, page.scores)))
    return join_columns([characters(page.puzzles), *sizes, scores])
