"""Set operations, up to morphs, on lists of any size."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import click

from cluehunt.cli.command import command
from cluehunt.cli.file_options import OutputFile, note_for_input, replaces, unless
from cluehunt.cli.options import Inputs, Resources, with_as_given, with_inputs, with_resources
from cluehunt.cli.set_output import SetOutput, set_output_options, with_set_output
from cluehunt.cli.typed_puzzle import is_typed, typed_chunk
from cluehunt.core.batch import Keys
from cluehunt.formats.findings import Tags
from cluehunt.formats.output import open_output
from cluehunt.sets.membership import chosen_lines
from cluehunt.sets.operations import SetOperations, Source, check_stdin_once

with_canonical = click.option(
    "--canonical",
    is_flag=True,
    help="Promise that every list is sorted and in subcanon form, and stream them.",
)


def _replaces_only_first(options: Mapping[str, Any]) -> bool:
    """`diff` may replace its first list, since each puzzle that it drops stays in another list."""
    return not options["count"] and not replaces(options["output"], options["files"][1:])


@command()
@with_inputs
@with_canonical
@set_output_options(OutputFile(keeps_puzzles=unless("count")))
@with_resources
def union(inputs: Inputs, canonical: bool, out: SetOutput, resources: Resources) -> None:
    """Print the puzzles that are in any list, once each, up to morphs."""
    out.print(_operations(inputs, canonical, resources).union(_sources(inputs)))


@command()
@with_inputs
@with_canonical
@with_as_given
@with_set_output
@with_resources
def intersect(
    inputs: Inputs, canonical: bool, as_given: bool, out: SetOutput, resources: Resources
) -> None:
    """Print the puzzles that are in every one of two or more lists, up to morphs."""
    operations, files = _operations(inputs, canonical, resources), _two_or_more(inputs)
    if as_given:
        _print_as_given(inputs, operations.intersect(files[1:]), True, out, resources)
    else:
        out.print(operations.intersect(files))


@command()
@with_inputs
@with_canonical
@with_as_given
@set_output_options(OutputFile(keeps_puzzles=_replaces_only_first))
@with_resources
def diff(
    inputs: Inputs, canonical: bool, as_given: bool, out: SetOutput, resources: Resources
) -> None:
    """Print the puzzles of the first list that are in no other, up to morphs.

    Which of mine are new? cluehunt diff mine.txt published.txt
    """
    operations, files = _operations(inputs, canonical, resources), _two_or_more(inputs)
    if as_given:
        _print_as_given(inputs, operations.union(files[1:]), False, out, resources)
    else:
        out.print(operations.diff(files))


def _print_as_given(
    inputs: Inputs, others: Iterable[Keys], if_listed: bool, out: SetOutput, resources: Resources
) -> None:
    """Print the first list's lines, in their order: those among the `others`, or the rest."""
    if out.bare:
        raise click.UsageError("Give --as-given or --bare, not both.")
    check_stdin_once(inputs.files)
    chunks = replace(inputs, files=inputs.files[:1]).chunks(tags=Tags.LINES)
    lines = chosen_lines(chunks, others, if_listed, resources.area, resources.threads)
    with open_output(out.output) as file:
        if out.count:
            file.write(b"%d\n" % sum(map(len, lines)))
        else:
            file.writelines(b"\n".join([*part, b""]) for part in lines)


def _operations(inputs: Inputs, canonical: bool, resources: Resources) -> SetOperations:
    return SetOperations(
        resources.area, resources.threads, canonical, note_for_input, inputs.skip_bad
    )


def _sources(inputs: Inputs) -> list[Source]:
    """The name of each file. A typed puzzle is a list of one."""
    return [
        typed_chunk(name, line).puzzles if is_typed(name) else name
        for line, name in enumerate(inputs.files or ("-",), 1)
    ]


def _two_or_more(inputs: Inputs) -> list[Source]:
    if len(inputs.files) < 2:
        raise click.UsageError(
            "Name two lists or more; - is standard input.", click.get_current_context()
        )
    return _sources(inputs)
