"""The `stats` command."""

import dataclasses
import json
from functools import reduce
from operator import call
from typing import Any

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import (
    Inputs,
    Resources,
    with_inputs,
    with_output,
    with_resources,
)
from cluehunt.cli.property_options import by_property
from cluehunt.clusters import statistics
from cluehunt.core.properties import PROPERTIES, need_digits, property_names
from cluehunt.core.wording import counted
from cluehunt.formats.findings import Tags
from cluehunt.formats.lines import aligned
from cluehunt.formats.output import is_terminal, open_output


@command()
@with_inputs
@by_property("Count the puzzles that have each value of this. May repeat.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@with_output
@with_resources
def stats(
    inputs: Inputs, by: tuple[str, ...], as_json: bool, output: str | None, resources: Resources
) -> None:
    """Count a list's puzzles by clues, its patterns and its solution grids, or by any property.

    Without --by, morphs count as one puzzle, and the last lines say how many patterns have one
    puzzle, how many have two, and so on. With --by, every puzzle that is read counts, and each line
    has a value of the property and the number of puzzles with that value. On a terminal, two
    properties make a cross-table.
    """
    if by:
        lines = _lines_by(property_names(",".join(by)), inputs, as_json, output, resources.threads)
    else:
        found = statistics.stats_of(inputs.batches(), resources.threads, resources.area)
        lines = [json.dumps(dataclasses.asdict(found), indent=2) if as_json else _stats_text(found)]
    with open_output(output) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


def _lines_by(
    names: list[str], inputs: Inputs, as_json: bool, output: str | None, threads: int | None
) -> list[str]:
    chunks = inputs.chunks(tags=Tags.NONE, marks=not need_digits(names))
    counts = statistics.counts_of((chunk.puzzles for chunk in chunks), names, threads)
    texts = [PROPERTIES[name].values.text for name in names]
    rows = [[*map(call, texts, codes), str(count)] for codes, count in counts.items()]
    if as_json:
        return [json.dumps(_nested(rows), indent=2)]
    if not is_terminal(output):
        return list(map("\t".join, rows))
    return aligned(_cross_table(names, counts) if len(names) == 2 else [[*names, "count"], *rows])


def _nested(rows: list[list[str]]) -> dict[str, Any]:
    """Turns rows of property values and a count into nested dicts, one level for each property.

    For example, the row ["39", "8", "5"] becomes {"39": {"8": 5}}.
    """
    nested: dict[str, Any] = {}
    for *outer, last, count in rows:
        reduce(lambda level, value: level.setdefault(value, {}), outer, nested)[last] = int(count)
    return nested


def _cross_table(names: list[str], counts: dict[tuple[Any, ...], int]) -> list[list[str]]:
    """Returns a table of `counts`, with the first property down, the second across, and totals."""
    down, across = (sorted({codes[at] for codes in counts}) for at in (0, 1))
    first, second = (PROPERTIES[name].values.text for name in names)
    rows = [[counts.get((one, other), 0) for other in across] for one in down]
    rows.append([sum(column) for column in zip(*rows, strict=True)])
    titles = [*map(first, down), "all"]
    return [[" \\ ".join(names), *map(second, across), "all"]] + [
        [title, *(f"{count:,}" for count in [*row, sum(row)])]
        for title, row in zip(titles, rows, strict=True)
    ]


def _stats_text(found: statistics.Stats) -> str:
    rows = {
        "puzzles read": found.puzzles,
        "distinct puzzles": found.distinct,
        **{f"  with {counted(clues, 'clue')}": count for clues, count in found.counts.items()},
        "  with one solution": found.unique,
        "solution grids": found.grids,
        "patterns": found.patterns,
        **{
            f"  with {counted(size, 'puzzle')}": count
            for size, count in found.puzzles_per_pattern.items()
        },
    }
    return "\n".join(f"{name:<24}{count:>12,}" for name, count in rows.items())
