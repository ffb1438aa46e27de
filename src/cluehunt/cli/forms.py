"""The commands `convert`, `canon` and `unavoidable`."""

from collections.abc import Iterator
from itertools import compress

import click
import numpy as np

from cluehunt.cli.command import command
from cluehunt.cli.file_options import OutputFile
from cluehunt.cli.line_output import SMALL_BATCH, Tags, print_lines, print_text, repeated_tag
from cluehunt.cli.options import (
    Inputs,
    Resources,
    output_option,
    with_inputs,
    with_line_output,
    with_lossy_line_output,
    with_max_size,
    with_resources,
)
from cluehunt.core import symmetry, transforms
from cluehunt.core.batch import Batch, cell_name, characters
from cluehunt.core.unavoidable import UnavoidableSets, counts_by_size, unavoidable_sets
from cluehunt.formats.lines import Column, join_columns, words

_PATTERN_MARKS = np.frombuffer(b".x", np.uint8)
_CELL_NAMES = np.array([cell_name(cell) for cell in range(81)], object)


@command()
@with_inputs
@with_line_output
@with_resources
def convert(inputs: Inputs, output: str | None, resources: Resources) -> None:
    """Print each puzzle as 81 characters, with `.` for a blank."""
    print_lines(inputs, output, ["puzzle"], lambda batch: [characters(batch)])


@command()
@with_inputs
@click.option(
    "--form",
    type=click.Choice(list(symmetry.FORMS)),
    default="subcanon",
    show_default=True,
    help="subcanon is the form of gridchecker and of the published 39s.",
)
@click.option("--automorphisms", is_flag=True, help="Add how many cell maps give the puzzle back.")
@click.option("--transform", is_flag=True, help="Add the transform that leads to the form.")
@output_option(OutputFile(keeps_puzzles=lambda options: options["form"] != "pattern", streams=True))
@with_resources
def canon(
    inputs: Inputs,
    form: str,
    automorphisms: bool,
    transform: bool,
    output: str | None,
    resources: Resources,
) -> None:
    """Print each puzzle's canonical form, which all its morphs share.

    A transform such as t/r123789456/c213456789/d987654321 means: transpose, take the rows and the
    columns in these orders, and replace the digits 1 to 9 with these digits. With --form pattern,
    the input may hold bare patterns in place of puzzles.
    """
    threads, marks = resources.threads, form == "pattern" and not automorphisms

    def columns(batch: Batch) -> list[Column]:
        batch = symmetry.with_digits(batch) if marks else batch
        if transform:
            forms, codes = symmetry.forms_and_codes(batch, form, threads)
        else:
            forms = symmetry.forms_of(batch, form, threads)
        fields = [_PATTERN_MARKS[forms] if form == "pattern" else characters(forms)]
        if automorphisms:
            fields.append(words(symmetry.automorphisms(batch, threads=threads).tolist()))
        if transform:
            fields.append(words(transforms.code_texts(codes)))
        return fields

    asked = compress(["automorphisms", "transform"], [automorphisms, transform])
    print_lines(inputs, output, [form, *asked], columns, marks=marks)


@command()
@with_inputs
@with_max_size
@click.option("--count", is_flag=True, help="Print the number of sets of each size from 4 up.")
@with_lossy_line_output
@with_resources
def unavoidable(
    inputs: Inputs, max_size: int, count: bool, output: str | None, resources: Resources
) -> None:
    """Print the minimal unavoidable sets of grids or unique puzzles.

    An unavoidable set is a group of cells of the solution grid that can be refilled in another way.
    Each set gets a line with the grid, the set's size, its valency (the number of ways to fill it)
    and its cells.
    """

    def printer(batch: Batch, tags: Tags) -> Iterator[bytes]:
        found = unavoidable_sets(batch, max_size=max_size, threads=resources.threads)
        for index, sets in enumerate(found):
            fields = ["\t".join(map(str, counts_by_size(sets, max_size)))] if count else _rows(sets)
            grids = characters(sets.grid).repeat(len(fields), axis=0)
            yield join_columns([grids, words(fields)], repeated_tag(tags, index, len(fields)))

    header = ["grid", *(range(4, max_size + 1) if count else ["size", "valency", "cells"])]
    print_text(inputs, output, header, printer, at_a_time=SMALL_BATCH)


def _rows(sets: UnavoidableSets) -> list[str]:
    """Returns a line for each set, with its size, its valency and its cells, separated by tabs."""
    names = (_CELL_NAMES[cells] for cells in sets.cells)
    return [
        f"{len(cells)}\t{valency}\t{','.join(cells)}"
        for cells, valency in zip(names, sets.valencies.tolist(), strict=True)
    ]
