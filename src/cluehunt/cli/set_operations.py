"""The commands `union`, `intersect` and `diff`. Morphs count as equal; lists may be any size."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import click

from cluehunt.cli.command import command
from cluehunt.cli.file_options import OutputFile, note_for_input, replaces
from cluehunt.cli.options import (
    Inputs,
    Resources,
    bundle,
    with_as_given,
    with_inputs,
    with_resources,
)
from cluehunt.cli.set_output import SetOutput, set_output_options, with_set_output
from cluehunt.cli.typed_puzzle import is_typed, typed_chunk
from cluehunt.core.batch import Keys
from cluehunt.formats.findings import Tags
from cluehunt.formats.output import open_output
from cluehunt.formats.reader import Chunk
from cluehunt.sets.comparisons import COMPARISONS
from cluehunt.sets.membership import chosen_lines, first_lines
from cluehunt.sets.operations import SetOperations, Source, check_stdin_once


@dataclass(frozen=True)
class Comparing:
    """How the lists are compared: the values of --canonical and --by."""

    canonical: bool
    by: str

    def operations(self, inputs: Inputs, resources: Resources) -> SetOperations:
        # Sorted lists can be streamed only when whole puzzles are compared. Any other --by compares
        # keys that sort in a different order.
        streams, comparison = self.canonical and self.by == "puzzle", COMPARISONS[self.by]
        area, threads = resources.area, resources.threads
        return SetOperations(area, threads, streams, note_for_input, inputs.skip_bad, comparison)


with_comparing = bundle(
    "comparing",
    Comparing,
    [
        click.option(
            "--canonical",
            is_flag=True,
            help="Promise that every list is sorted and in subcanon form, and stream them.",
        ),
        click.option(
            "--by",
            type=click.Choice(list(COMPARISONS)),
            default="puzzle",
            help="Puzzles that share this count as one. The expansion is what singles lead to.",
        ),
    ],
)


def _drops_no_puzzle(options: Mapping[str, Any]) -> bool:
    return not options["count"] and options["by"] == "puzzle"


def _replaces_only_first(options: Mapping[str, Any]) -> bool:
    """Returns whether the output of `diff` may replace an input.

    It may replace only the first list, since each puzzle dropped from that stays in another list.
    """
    return _drops_no_puzzle(options) and not replaces(options["output"], options["files"][1:])


@command()
@with_inputs
@with_comparing
@with_as_given
@set_output_options(OutputFile(keeps_puzzles=_drops_no_puzzle))
@with_resources
def union(
    inputs: Inputs, comparing: Comparing, as_given: bool, out: SetOutput, resources: Resources
) -> None:
    """Print the puzzles that are in any list, once each, up to morphs.

    With --as-given, each puzzle is printed as the first input line that holds it, with any other
    text on that line, in the order of the lists.
    """
    operations = comparing.operations(inputs, resources)
    if as_given:
        _print_lines(inputs, first_lines(_with_lines(inputs, operations), operations), out)
    else:
        out.print(operations.union(_sources(inputs)))


@command()
@with_inputs
@with_comparing
@with_as_given
@with_set_output
@with_resources
def intersect(
    inputs: Inputs, comparing: Comparing, as_given: bool, out: SetOutput, resources: Resources
) -> None:
    """Print the puzzles that are in every one of two or more lists, up to morphs."""
    operations, files = comparing.operations(inputs, resources), _two_or_more(inputs)
    if as_given:
        _print_as_given(inputs, operations.keys_in_all(files[1:]), True, out, operations)
    else:
        out.print(operations.intersect(files))


@command()
@with_inputs
@with_comparing
@with_as_given
@set_output_options(OutputFile(keeps_puzzles=_replaces_only_first))
@with_resources
def diff(
    inputs: Inputs, comparing: Comparing, as_given: bool, out: SetOutput, resources: Resources
) -> None:
    """Print the puzzles of the first list that are in no other, up to morphs."""
    operations, files = comparing.operations(inputs, resources), _two_or_more(inputs)
    if as_given:
        _print_as_given(inputs, operations.keys_in_any(files[1:]), False, out, operations)
    else:
        out.print(operations.diff(files))


def _print_as_given(
    inputs: Inputs,
    others: Iterable[Keys],
    if_listed: bool,
    out: SetOutput,
    operations: SetOperations,
) -> None:
    """Prints lines of the first list as they were given, in their original order.

    With `if_listed`, it prints the lines whose keys are among `others`, and otherwise the rest.
    """
    chunks = _with_lines(replace(inputs, files=inputs.files[:1]), operations)
    _print_lines(inputs, chosen_lines(chunks, others, if_listed, operations), out)


def _with_lines(inputs: Inputs, operations: SetOperations) -> Iterator[Chunk]:
    return inputs.chunks(tags=Tags.LINES, marks=operations.comparison.takes_patterns)


def _print_lines(inputs: Inputs, lines: Iterator[list[bytes]], out: SetOutput) -> None:
    if out.bare:
        raise click.UsageError("Give --as-given or --bare, not both.")
    check_stdin_once(inputs.files)
    with open_output(out.output) as file:
        if out.count:
            file.write(b"%d\n" % sum(map(len, lines)))
        else:
            file.writelines(b"\n".join([*part, b""]) for part in lines)


def _sources(inputs: Inputs) -> list[Source]:
    """Returns a source for each input: a file's name, or a batch of one for a typed puzzle."""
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
