"""The commands that deal with a puzzle's pattern of clue cells: `symmetry` and `morph`."""

from collections.abc import Callable
from functools import partial

import click

from cluehunt.cli.command import command
from cluehunt.cli.file_options import OutputFile, unless
from cluehunt.cli.line_output import print_lines
from cluehunt.cli.options import (
    Inputs,
    Resources,
    output_option,
    with_inputs,
    with_line_output,
    with_random_seed,
    with_resources,
)
from cluehunt.cli.pattern_options import pattern_option, read_pattern
from cluehunt.cli.property_options import property_column
from cluehunt.core import patterns, transforms
from cluehunt.core.batch import Batch, characters, marked_characters
from cluehunt.core.patterns import KINDS
from cluehunt.formats.lines import Column, words

_NONE = words(["none", "." * 81])[0]


@command()
@with_inputs
@with_line_output
@with_resources
def symmetry(inputs: Inputs, output: str | None, resources: Resources) -> None:
    """Print each puzzle, and the symmetries that some morph of its pattern has.

    The symmetries are half-turn, quarter-turn, mirror, diagonal, both-mirrors, both-diagonals and
    full. A pattern that has no symmetry gets `none`. The input may hold bare patterns, with x, *, #
    or 1 for each clue, in place of puzzles.
    """

    def columns(batch: Batch) -> list[Column]:
        return [marked_characters(batch), property_column("symmetry", batch, resources.threads)]

    print_lines(inputs, output, ["puzzle", "symmetries"], columns, marks=True)


@command()
@with_inputs
@click.option("--symmetric", type=click.Choice(KINDS), help="A morph that shows this symmetry.")
@pattern_option("--onto", "A morph with this pattern")
@click.option(
    "--apply",
    metavar="TRANSFORM",
    help="The morph that a transform from `canon --transform` gives.",
)
@with_random_seed
@output_option(OutputFile(keeps_puzzles=unless("symmetric", "onto"), streams=True))
@with_resources
def morph(
    inputs: Inputs,
    symmetric: str | None,
    onto: str | None,
    apply: str | None,
    random_seed: int | None,
    output: str | None,
    resources: Resources,
) -> None:
    """Print a random morph of each puzzle, or the one asked for, or `none`.

    A morph is the same puzzle with its rows, columns and digits rearranged. `none` is printed for a
    puzzle that has no morph with the symmetry or the pattern asked for.
    """
    if sum(one is not None for one in (symmetric, onto, apply, random_seed)) > 1:
        raise click.UsageError("Give only one of --symmetric, --onto, --apply and --random-seed.")
    pattern = read_pattern(onto, "--onto")
    way: Callable[[Batch], Batch]
    if symmetric:
        way = partial(patterns.morph_symmetric, symmetry=symmetric, threads=resources.threads)
    elif pattern is not None:
        way = partial(patterns.morph_onto, pattern=pattern, threads=resources.threads)
    elif apply is not None:
        way = transforms.Transform.parse(apply).apply
    else:
        way = partial(transforms.random_morphs, random=transforms.generator(random_seed))

    def columns(batch: Batch) -> list[Column]:
        morphs = way(batch)
        cells = characters(morphs)
        if symmetric or onto:
            # A row of blanks means that no such morph exists. The exception is the empty puzzle,
            # which is its own morph unless --onto asks for a pattern with clues.
            is_lost = batch.any(axis=1) | (pattern is not None and pattern.any())
            cells[is_lost & ~morphs.any(axis=1)] = _NONE
        return [cells]

    print_lines(inputs, output, ["morph"], columns)
