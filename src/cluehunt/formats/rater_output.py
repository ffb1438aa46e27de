"""Reads the scores in what an outside rater printed.

Raters drop lines and reorder them. So a score goes by the puzzle that its line repeats, and goes by
its position only if no line repeats a puzzle and there are as many numbers as puzzles.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_GRID = re.compile(r"(?<![\d.])[\d.]{81}(?![\d.])", re.ASCII)
# A hyphen after a letter or a digit is no sign, as in `SE-11.8`.
_NUMBER = re.compile(r"((?<!\w)-)?(\d+(\.\d+)?|(?<!\w)\.\d+)([eE][-+]?\d+)?", re.ASCII)
_MOST_WHOLE_DIGITS = 15


class OutsideScore(NamedTuple):
    """A score as a rater printed it."""

    value: float
    is_explainer: bool  # Whether it is on the scale of Sudoku Explainer, as after `ED=`.


class Reading(NamedTuple):
    """Each puzzle's score, or None. If any is None, `fault` says why."""

    scores: list[OutsideScore | None]
    fault: str | None


def read_scores(lines: Iterable[str], puzzles: Sequence[str], *, is_whole: bool) -> Reading:
    """Reads the score of each of `puzzles`, which must be distinct.

    Unless `is_whole`, the output may have been cut short, so no score is matched by its position.
    """
    wanted, bare = set(puzzles), []
    named: dict[str, OutsideScore | None] = {}
    for line in lines:
        if grid := _GRID.search(line):
            puzzle = grid[0].replace("0", ".")
            is_complete = is_whole or line.endswith("\n")
            if puzzle in wanted and named.get(puzzle) is None and is_complete:
                # A solution beside the puzzle is not a number.
                named[puzzle] = _first_number(_GRID.sub(" ", line[grid.end() :]))
        elif _NUMBER.fullmatch(text := line.strip().removeprefix("+")):
            bare.append(_first_number(text))
    if named or not is_whole:
        scores = list(map(named.get, puzzles))
    elif len(bare) == len(puzzles):
        scores = bare
    else:
        counts = f"{len(bare):,} of {len(puzzles):,}"
        fault = f"the rater repeated no puzzle, and its lines with only a number were {counts}"
        return Reading([None] * len(puzzles), fault)
    return Reading(scores, "the rater printed no score" if None in scores else None)


def _first_number(text: str) -> OutsideScore | None:
    """A whole number is returned as an `int`, so that 7 does not come to be printed as 7.0."""
    if not (number := _NUMBER.search(text)) or not math.isfinite(value := float(number[0])):
        return None
    if text.endswith("ED=", 0, number.start()):
        return OutsideScore(value, is_explainer=True)
    is_whole = number[0].lstrip("-").isdigit() and len(number[0]) <= _MOST_WHOLE_DIGITS
    return OutsideScore(int(value) if is_whole else value, is_explainer=False)
