"""Exact solvers for TopCoder's TupleLine and days 13 to 18 of Advent of Code 2021.

The days are the modules `origami`, `polymer`, `chiton`, `packets`, `trickshot` and `snailfish`.
The names in `__all__`, here and in those six, are the public API. Nothing here knows Sudoku.
"""

from cluehunt.contest.errors import ContestError, LimitError
from cluehunt.contest.tupleline import Line, TupleLine, best_line

__all__ = ["ContestError", "LimitError", "Line", "TupleLine", "best_line"]
