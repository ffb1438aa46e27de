"""The `stats` command."""

import dataclasses
import json

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import (
    Inputs,
    Resources,
    with_inputs,
    with_output,
    with_resources,
)
from cluehunt.clusters import statistics
from cluehunt.core.wording import counted
from cluehunt.formats.output import open_output


@command()
@with_inputs
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@with_output
@with_resources
def stats(inputs: Inputs, as_json: bool, output: str | None, resources: Resources) -> None:
    """Count a list's puzzles by clues, its patterns and its solution grids, up to morphs.

    Each of the last lines gives a number of puzzles, and how many patterns have that number. For
    a puzzle's own symmetries, see `canon --automorphisms`; for its pattern's, `symmetry`.
    """
    found = statistics.stats_of(inputs.batches(), resources.threads, resources.area)
    text = json.dumps(dataclasses.asdict(found), indent=2) if as_json else _stats_text(found)
    with open_output(output) as file:
        file.write(f"{text}\n".encode())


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
