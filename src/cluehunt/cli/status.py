"""The `status` command."""

import dataclasses
import json
import shutil
import sys
import time
from collections.abc import Iterator

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import (
    with_directory,
    with_output,
)
from cluehunt.cli.overview import overview_lines, wrapped
from cluehunt.core.constraints import Constraint
from cluehunt.core.wording import counted
from cluehunt.formats.durations import duration
from cluehunt.formats.output import is_terminal, open_output
from cluehunt.hunt.status import Status, campaign_status
from cluehunt.system.progress import usable_width

_WATCH_SECONDS = 2


@command()
@with_directory
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--watch", is_flag=True, help=f"Redraw every {_WATCH_SECONDS} seconds, until Ctrl-C.")
@with_output
def status(directory: str, as_json: bool, watch: bool, output: str | None) -> None:
    """Show whether a campaign is still finding, what more time would bring, and its queues."""
    on_terminal = is_terminal(output)
    while True:
        state, width = campaign_status(directory), usable_width(sys.stdout) if on_terminal else None
        if as_json:
            # A script that watches reads one object from each line.
            lines = [json.dumps(dataclasses.asdict(state), indent=None if watch else 2)]
        else:
            lines = [*overview_lines(state, width), "", *_status_lines(state)]
        if watch and not as_json:
            lines = _on_a_clear_screen(lines, width) if on_terminal else [*lines, ""]
        with open_output(output) as file:
            file.write("".join(f"{line}\n" for line in lines).encode())
        if not watch:
            return
        time.sleep(_WATCH_SECONDS)


def _on_a_clear_screen(lines: list[str], width: int | None) -> list[str]:
    """Clears the screen, and returns the lines that fit, so that the top does not scroll away."""
    click.clear()
    return wrapped(lines, width)[: shutil.get_terminal_size().lines - 1]


def _score_lines(status: Status) -> Iterator[str]:
    yield f"{'hardness':<17}{'stored':>14}{'seeds':>12}{'known':>12}{'new':>14}{'expansions':>12}"
    for one in status.scores:
        counts = f"{one.stored:>14,}{one.seeds:>12,}{one.known:>12,}{one.new:>14,}"
        expansions = "-" if one.expansions is None else f"{one.expansions:,}"
        yield f"{one.score!s:<17}{counts}{expansions:>12}"
    if (
        lesser := sum(status.counts.values())
        - status.unrated
        - sum(s.stored for s in status.scores)
    ):
        yield f"{'lesser':<17}{lesser:>14,}"
    if status.unrated:
        yield f"{'unrated':<17}{status.unrated:>14,}"
    yield f"solution grids: {status.grids:,}"
    yield ""


def _status_lines(status: Status) -> Iterator[str]:
    if constraint := Constraint.of(status.symmetry, status.pattern):
        yield from (f"Every puzzle has a morph with {constraint}", "")
    if status.rater:
        yield from (f"The scores are {status.rank_by} by {status.rater!r}", "")
    if status.has_scores:
        yield from _score_lines(status)
    yield f"{'clues':>5}{'stored':>14}{'seeds':>12}{'known':>12}{'new':>14}"
    for clues, count in status.counts.items():
        seeds, known, new = status.seeds[clues], status.known[clues], status.new[clues]
        yield f"{clues:>5}{count:>14,}{seeds:>12,}{known:>12,}{new:>14,}"
    if status.multi:
        yield "multis: " + "  ".join(
            f"{clues}s: {count:,}" for clues, count in status.multi.items()
        )
    yield ""
    width = max([9, *map(len, status.queues | status.moves)])
    yield f"{'move':<{width}}{'queued':>12}{'done':>12}{'CPU time':>12}  finds"
    for name in status.queues | status.moves:
        queued = f"{status.queues[name]:,}" if name in status.queues else "-"
        line = f"{name:<{width}}{queued:>12}"
        if move := status.moves.get(name):
            finds = ", ".join(f"{clues}s: {count:,}" for clues, count in move.finds.items())
            finds = f"{sum(move.finds.values()):,}" if status.has_scores else finds
            line += f"{move.runs:>12,}{move.cpu_seconds:>10,.1f} s  {finds or 'none'}"
        yield line
    yield from _coverage_lines(status)
    yield from _list_lines(status)


def _coverage_lines(status: Status) -> Iterator[str]:
    """Yields a table of the work that waits for each clue count, and of the completed moves."""
    yield ""
    yield f"{'clues':>5}{'waiting':>14}{'CPU time left':>16}  all have had"
    for clues, one in status.coverage.items():
        left, had = duration(one.cpu_seconds), ", ".join(one.complete) or "-"
        if one.untimed:
            left = f"about {left}"
        if one.on_trust:
            had += " (partly on trust)"
        yield f"{clues:>5}{one.waiting:>14,}{left if one.waiting else '-':>16}  {had}"
    for move, count in status.passed_over.items():
        yield f"{move} has passed over {count:,} of the expansions as too large to search."
    if status.shard:
        yield f"The latest hunt ran shard {status.shard}. The queues hold every shard's puzzles."


def _list_lines(status: Status) -> Iterator[str]:
    if status.lists:
        yield ""
    for one in status.lists:
        trust = f", searched with {one.searched!r}: taken on trust" if one.searched else ""
        yield f"known list {one.name!r}: {counted(one.puzzles, 'puzzle')}{trust}"
