"""The `trace` command."""

from pathlib import Path

import click

from cluehunt.campaign.trace import trace_puzzle
from cluehunt.cli.options import Inputs, with_directory, with_output
from cluehunt.core.batch import BLANKS
from cluehunt.errors import InputError
from cluehunt.formats.output import open_output
from cluehunt.puzzle import Puzzle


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
