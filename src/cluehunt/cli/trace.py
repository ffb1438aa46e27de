"""The `trace` command."""

import click

from cluehunt.cli.command import command
from cluehunt.cli.file_options import InputFile
from cluehunt.cli.options import with_directory, with_output
from cluehunt.cli.puzzle_argument import read_puzzle_argument
from cluehunt.core.batch import join
from cluehunt.errors import InputError
from cluehunt.formats.output import open_output
from cluehunt.puzzle import Puzzle
from cluehunt.results.trace import trace_puzzle


@command()
@with_directory
@click.argument("puzzle", type=InputFile())
@click.option("--changes", is_flag=True, help="Show the clues that each move deleted and added.")
@with_output
def trace(directory: str, puzzle: str, changes: bool, output: str | None) -> None:
    """Print the chain of moves from a seed to PUZZLE.

    PUZZLE is any morph of a stored puzzle, or a file that holds one. Each line has a puzzle, its
    number of clues, the move that found it from the puzzle on the line before, and the time of the
    find. A walk passes through puzzles with several solutions, whose lines also give the number of
    solutions, and it may have begun at a `random` puzzle. In a hard campaign, each line ends with
    the puzzle's score.

    With --changes, every puzzle is morphed to line up with PUZZLE as you gave it. Each line then
    ends with the clues that were deleted and added, such as `-r4c2 +r6c1=3`. That field begins with
    `twin` if the puzzle is a twin of the one before.
    """
    puzzles = join(read_puzzle_argument(puzzle, label="not a puzzle", prefer_typed=True))
    if len(puzzles) != 1:
        raise InputError(f"{puzzle}: it holds {len(puzzles):,} puzzles; give one")
    chain = trace_puzzle(directory, Puzzle(puzzles), changes=changes)
    with open_output(output) as file:
        for one in chain:
            when = f"{one.found:%Y-%m-%dT%H:%M:%SZ}"
            line = f"{one.puzzle}\t{one.puzzle.clue_count}\t{one.move or 'seed'}\t{when}"
            solutions = f"\t{one.solutions} solutions" if one.solutions > 1 else ""
            score = f"\t{one.score}" if one.score else ""
            last = f"\t{one.changes or '-'}" if changes else ""
            file.write(f"{line}{solutions}{score}{last}\n".encode())
