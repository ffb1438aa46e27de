"""The puzzle lists that come with the package."""

from pathlib import Path

from cluehunt.core.batch import Batch
from cluehunt.formats.reader import read


def bundled_seeds() -> Batch:
    """The 175 39s that Mladen Dobrichev and blue posted on the New Sudoku Players' Forum."""
    return read(Path(__file__).parent.parent / "data" / "39s.txt")


def bundled_hard_seeds() -> Batch:
    """20 minimal puzzles of depth 3, found by mith."""
    return read(Path(__file__).parent.parent / "data" / "depth-3.txt")
