"""Commands that look into a campaign: `trace`, `verify` and `report`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cluehunt.campaign.trace import trace_puzzle
from cluehunt.campaign.verify import MOST_FAULTS, SAMPLE, Verification, verify_campaign
from cluehunt.cli.hunt import with_directory
from cluehunt.cli.options import (
    Inputs,
    Resources,
    say,
    with_output,
    with_random_seed,
    with_resources,
)
from cluehunt.core.batch import BLANKS
from cluehunt.errors import InputError
from cluehunt.formats.output import open_output
from cluehunt.puzzle import Puzzle
from cluehunt.report.page import write_report
from cluehunt.system.progress import LineTimer


# A puzzle may begin with dashes.
@click.command(context_settings={"ignore_unknown_options": True})
@with_directory
@click.argument("puzzle")
@with_output
def trace(directory: str, puzzle: str, output: str | None) -> None:
    """Print the chain of moves from a seed to PUZZLE.

    PUZZLE is any morph of a stored puzzle, or a file that holds one. Each line has a puzzle, its
    clues, the move that found it from the line before, and when.
    """
    chain = trace_puzzle(directory, _one_puzzle(puzzle))
    with open_output(output) as file:
        for one in chain:
            when = f"{one.found:%Y-%m-%dT%H:%M:%SZ}"
            line = f"{one.puzzle}\t{one.puzzle.clue_count}\t{one.move or 'seed'}\t{when}\n"
            file.write(line.encode())


def _one_puzzle(argument: str) -> Puzzle:
    word = next(iter(argument.split()), "")
    is_typed = len(word) > 1 and set(word) <= {*BLANKS, *"123456789"}
    if is_typed and (len(word) >= 81 or not Path(word).is_file()):
        return Puzzle(word)
    puzzles = Inputs((argument,)).listing().puzzles
    if len(puzzles) != 1:
        raise InputError(f"{argument}: it holds {len(puzzles):,} puzzles; give one")
    return Puzzle(puzzles)


@click.command()
@with_directory
@click.option("--all", "everything", is_flag=True, help=f"Not only {SAMPLE} of each lesser size.")
@with_random_seed
@with_output
@with_resources
def verify(
    directory: str,
    everything: bool,
    random_seed: int | None,
    output: str | None,
    resources: Resources,
) -> None:
    """Check a campaign with code that shares nothing with the search.

    The file, the counters, the marks of work done and every parent are checked. Then all puzzles of
    the top sizes, and a sample of the rest, must be minimal and canonical. A fault gives status 1.
    """
    with _progress() as show:
        result = verify_campaign(
            directory,
            everything=everything,
            random_seed=random_seed,
            threads=resources.threads,
            on_progress=show,
        )
    with open_output(output) as file:
        file.write("".join(f"{line}\n" for line in _verdict(result)).encode(errors="replace"))
    if result.faults:
        raise click.exceptions.Exit(1)


def _verdict(result: Verification) -> Iterator[str]:
    if faults := len(result.faults):
        yield from result.faults
        count = f"{faults} or more" if faults == MOST_FAULTS else faults
        yield f"NOT SOUND. Faults: {count}." + ("" if result.checked else " No puzzle was tested.")
        return
    yield "The file, the counters, the marks of work done and every parent are in order."
    for clues, stored in result.stored.items():
        checked = result.checked[clues]
        share = f"all {stored:,}" if checked == stored else f"a sample of {checked:,} of {stored:,}"
        yield f"{clues}s: minimal and canonical: {share}"
    yield "Sound."


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, else a line now and then."""
    from tqdm import tqdm

    timer = LineTimer()

    def show(done: int, total: int) -> None:
        if bar.disable and timer.take_turn():
            say(f"tested {done:,} of {total:,} puzzles")
        elif not bar.disable:
            if not bar.total:
                bar.bar_format = None
                bar.reset(total)
            bar.update(done - bar.n)

    first, hidden = "checking the tables", not sys.stderr.isatty()
    with tqdm(bar_format=first, unit=" puzzles", leave=False, disable=hidden) as bar:
        yield show


@click.command()
@with_directory
@with_output
@with_resources
def report(directory: str, output: str | None, resources: Resources) -> None:
    """Write a campaign as one self-contained HTML page."""
    if output is None and sys.stdout.isatty():
        raise click.UsageError("Name the page with -o FILE.html.")
    write_report(directory, output or "-", threads=resources.threads)
