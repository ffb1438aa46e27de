"""The `generate` command."""

from collections.abc import Iterator

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import Resources, with_output, with_random_seed, with_resources
from cluehunt.cli.pattern_options import pattern_option, read_pattern, sizes_in, with_sizes
from cluehunt.core.batch import characters
from cluehunt.core.constraints import Constraint
from cluehunt.core.generating import Request
from cluehunt.core.patterns import ALL_KINDS
from cluehunt.formats.lines import join_columns
from cluehunt.formats.output import write_parts
from cluehunt.system.messages import say
from cluehunt.system.progress import Progress, above_progress


@command()
@click.option(
    "--count", type=click.IntRange(0), default=1, metavar="N", help="How many. Default: 1."
)
@with_sizes
@click.option("--symmetry", type=click.Choice(ALL_KINDS), help="The pattern shows this symmetry.")
@pattern_option("--pattern", "Exactly these cells hold clues")
@click.option("--depth", type=int, metavar="N", help="With this trial-and-error depth.")
@with_random_seed
@with_output
@with_resources
def generate(
    count: int,
    sizes: tuple[str, ...],
    symmetry: str | None,
    pattern: str | None,
    depth: int | None,
    random_seed: int | None,
    output: str | None,
    resources: Resources,
) -> None:
    """Print random minimal puzzles that pass every test, no two of them morphs.

    The same --random-seed gives the same puzzles on any number of threads. For rare puzzles, such
    as those with 18 clues or of depth 2, use `hunt`.
    """
    constraint = Constraint.of(symmetry, read_pattern(pattern, "--pattern"))
    request = Request(constraint, sizes_in(sizes), depth)

    def texts(progress: Progress) -> Iterator[bytes]:
        done = 0
        progress.start_bar(total=count, unit=" puzzles", delay=1)
        for batch in request.batches(count, random_seed, resources.threads):
            if len(batch):
                with above_progress():
                    yield join_columns([characters(batch)])
            done += len(batch)
            progress.advance(done, f"generated {done:,} of {count:,} puzzles")

    with Progress() as progress:
        write_parts(output, texts(progress), say)
