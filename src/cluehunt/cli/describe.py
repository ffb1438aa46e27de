"""The commands that print or test the properties of each puzzle: `describe` and `select`."""

from collections.abc import Iterator
from itertools import compress

import click

from cluehunt.cli.command import command
from cluehunt.cli.line_output import SMALL_BATCH, print_lines
from cluehunt.cli.options import (
    Inputs,
    Resources,
    with_inputs,
    with_line_output,
    with_lossy_line_output,
    with_resources,
)
from cluehunt.cli.pattern_options import pattern_option, read_pattern, sizes_in, with_sizes
from cluehunt.cli.property_options import by_property, property_column
from cluehunt.core import properties, selection
from cluehunt.core.batch import Batch, marked_characters
from cluehunt.core.patterns import KINDS
from cluehunt.formats.findings import Tags
from cluehunt.formats.lines import Column
from cluehunt.formats.output import write_parts
from cluehunt.system.messages import say


@command()
@with_inputs
@by_property("Only this property. May repeat.")
@with_line_output
@with_resources
def describe(inputs: Inputs, by: tuple[str, ...], output: str | None, resources: Resources) -> None:
    """Print each puzzle, and its properties, which all its morphs share.

    Without --by, they are clues, digits, verdict, solutions, empty-boxes, empty-lines, symmetry,
    automorphisms, depth, box-counts, line-counts and digit-counts. docs/reference/commands.md
    defines them.
    """
    names = properties.property_names(",".join(by) or properties.USUAL_PROPERTIES)

    def columns(batch: Batch) -> list[Column]:
        fields = (property_column(name, batch, resources.threads) for name in names)
        return [marked_characters(batch), *fields]

    marks, header = not properties.need_digits(names), ["puzzle", *names]
    print_lines(inputs, output, header, columns, marks=marks, at_a_time=64 * SMALL_BATCH)


@command()
@with_inputs
@with_sizes
@pattern_option("--pattern", "Only morphs of this pattern")
@click.option("--symmetry", "kind", type=click.Choice(KINDS), help="Some morph has this symmetry.")
@click.option("--digits", type=int, metavar="N", help="The clues have N distinct digits.")
@click.option("--depth", type=int, metavar="N", help="Unique, with this trial-and-error depth.")
@click.option("--minimal", is_flag=True, help="Unique, and no clue can go.")
@click.option("--automorphic", is_flag=True, help="Some other morph leaves it unchanged.")
@click.option(
    "--where",
    multiple=True,
    metavar="PROPERTY=VALUE",
    help="A property of `describe` has this value, or one in the range A:B. May repeat.",
)
@click.option("--count", is_flag=True, help="Print only the number of lines.")
@with_lossy_line_output
@with_resources
def select(
    inputs: Inputs,
    sizes: tuple[str, ...],
    pattern: str | None,
    kind: str | None,
    digits: int | None,
    depth: int | None,
    minimal: bool,
    automorphic: bool,
    where: tuple[str, ...],
    count: bool,
    output: str | None,
    resources: Resources,
) -> None:
    """Print the input lines whose puzzles pass every test, as they were given.

    A puzzle that had no line to itself, such as a drawn grid, is printed as 81 characters. If no
    test depends on the digits, the input may hold bare patterns in place of puzzles.
    """
    clues, marks = sizes_in(sizes), read_pattern(pattern, "--pattern")
    tests = selection.conditions_of(clues, marks, kind, digits, depth, minimal, automorphic, where)
    chunks = inputs.chunks(
        tags=Tags.NONE if count else Tags.LINES,
        marks=not properties.need_digits(test.name for test in tests),
    )

    def texts() -> Iterator[bytes]:
        tested = ((one, selection.passing(one.puzzles, tests, resources.threads)) for one in chunks)
        if count:
            yield b"%d\n" % sum(passes.sum() for _, passes in tested)
        for chunk, passes in tested:
            yield b"\n".join([*compress(chunk.tags or (), passes.tolist()), b""])

    write_parts(output, texts(), say)
