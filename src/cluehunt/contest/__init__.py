"""Exact solvers for TopCoder's TupleLine and days 13 to 18 of Advent of Code 2021.

The problems have nothing to do with Sudoku. Eric Wastl wrote Advent of Code. Its days are the
modules `origami`, `polymer`, `chiton`, `packets`, `trickshot` and `snailfish`, in that order. The
names in `__all__`, here and in those six modules, are the public API.

Inputs may be far larger than the contests' own. Each module states its method, its limits, and how
it settles the points that the contest leaves open, none of which affects a real contest input. The
limits count work, not seconds, so every machine refuses the same inputs.

Each day's `parse` accepts any line ending, a byte-order mark, blank lines, and spaces round a line.
It skips no other line. Empty text, or a line that fits no form, raises `ContestError`. An input
over a limit raises its subclass `LimitError`, as does a decimal number of more than 100,000 digits.
"""

from cluehunt.contest.errors import ContestError, LimitError
from cluehunt.contest.tupleline import Line, TupleLine, best_line

__all__ = ["ContestError", "LimitError", "Line", "TupleLine", "best_line"]
