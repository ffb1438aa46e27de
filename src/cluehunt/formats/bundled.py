"""The puzzle lists that come with the package."""

from pathlib import Path

from cluehunt.core.batch import Batch
from cluehunt.formats.reader import read


def bundled_seeds() -> Batch:
    """Returns the 175 minimal 39-clue puzzles that come with the package.

    The result is a `uint8` array of shape (175, 81), with 0 for a blank. Mladen Dobrichev and blue
    found the puzzles, and posted them on the New Sudoku Players' Forum.
    """
    return read(Path(__file__).parent.parent / "data" / "39s.txt")


def bundled_hard_seeds() -> Batch:
    """Returns 20 minimal puzzles of trial-and-error depth 3, which mith found."""
    return read(Path(__file__).parent.parent / "data" / "depth-3.txt")
