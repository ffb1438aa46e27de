"""Reads the scores from the output of an outside rating program.

Raters drop lines and reorder them, so a score is matched to the puzzle that is printed on its line.
Scores are matched by position only if no line shows one of the puzzles, and there are exactly as
many scores as puzzles. A line that could be read in two ways gives no score, because a wrong score
might be taken for a record.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cluehunt.core.outside_score import OutsideScore

_GRID = re.compile(r"(?<![\d.])[\d.]{81}(?![\d.])", re.ASCII)
# A hyphen after a letter or a digit is no sign, as in `SE-11.8`. A comma is a decimal mark only
# between two runs of digits that stand alone: in `11,8`, but not in `11,8,3` or `11,8.5`.
_NUMBER = re.compile(
    r"((?<!\w)-)?(\d+,\d+(?![,.]?\d)|\d+(\.\d+)?|(?<!\w)\.\d+)([eE][-+]?\d+)?", re.ASCII
)
# Matches a number such as `1,234`, which gives no score because it may mean 1234 or 1.234.
_THOUSANDS = re.compile(r"-?\d{1,3},\d{3}(?!\d)", re.ASCII)
_DECIMAL = r"(\d{1,2}[.,]\d)"
_THREE_NUMBERS = re.compile(rf"(?:ED=|(?<![\d./])){_DECIMAL}/{_DECIMAL}/{_DECIMAL}(?![\d/])")
_FAILURE_WORD = re.compile(
    r"error|exception|fail|invalid|illegal|abort|unsolv|timed? ?out|\b(err|cannot|not|nan)\b",
    re.IGNORECASE,
)
_MOST_WHOLE_DIGITS = 15  # A longer whole number is kept as a float.
_LONGEST_LINE = 10_000  # A line with more characters is ignored.


class Reading(NamedTuple):
    """The score of each puzzle, or None where it has none. If any is None, `fault` says why."""

    scores: list[OutsideScore | None]
    fault: str | None

    @classmethod
    def failed(cls, puzzles: Sequence[str], fault: str) -> "Reading":
        return cls([None] * len(puzzles), fault)


def read_scores(lines: Iterable[str], puzzles: Sequence[str], *, is_whole: bool) -> Reading:
    """Reads the score of each of `puzzles`, which must be distinct, from a rater's `lines`.

    If `is_whole` is false, the output may have been cut short. No score is then matched by its
    position, and a last line without a line feed is ignored.
    """
    wanted, bare = set(puzzles), []
    named: dict[str, OutsideScore | None] = {}
    for line in (line for line in lines if len(line) <= _LONGEST_LINE):
        if grid := _GRID.search(line):
            puzzle = grid[0].replace("0", ".")
            is_complete = is_whole or line.endswith("\n")
            if puzzle in wanted and named.get(puzzle) is None and is_complete:
                # Remove any solution after the puzzle, so that it is not read as a number.
                after = _GRID.sub(" ", line[grid.end() :])
                named[puzzle] = _score_beside_puzzle(line[: grid.start()], after)
        elif score := bare_score(line):
            bare.append(score)
    if named or not is_whole:
        scores = list(map(named.get, puzzles))
        return Reading(scores, "the rater printed no score" if None in scores else None)
    if len(bare) == len(puzzles):
        return Reading(list(bare), None)
    counts = f"{len(bare):,} of {len(puzzles):,}"
    fault = f"the rater repeated no puzzle, and its lines with only a score were {counts}"
    return Reading.failed(puzzles, fault)


def bare_score(line: str) -> OutsideScore | None:
    """Returns the score if `line` is only a number, or only Sudoku Explainer's three numbers."""
    text = line.strip().removeprefix("+")
    if three := _THREE_NUMBERS.fullmatch(text):
        return _from_three(three)
    return _first_number(text) if _NUMBER.fullmatch(text) else None


def _score_beside_puzzle(before: str, after: str) -> OutsideScore | None:
    """Returns the score in the text `before` and `after` a puzzle, or None if none is clear.

    Sudoku Explainer's three numbers, as in `ED=9.1/1.5/1.2`, count on either side. Otherwise the
    score is the first number after the puzzle.
    """
    if three := _THREE_NUMBERS.search(after) or _THREE_NUMBERS.search(before):
        return _from_three(three)
    if after.lstrip("\"' ").startswith(","):
        after = after.replace(",", " ")  # On this line, commas separate the fields.
    score = _first_number(after)
    # In `11.8 PUZZLE 23`, the whole number is more likely the clues than the score.
    is_ambiguous = score and isinstance(score.er, int) and re.search(r"\d\.\d", before)
    return None if is_ambiguous or _FAILURE_WORD.search(before) else score


def _from_three(three: re.Match[str]) -> OutsideScore:
    er, ep, ed = (float(number.replace(",", ".")) for number in three.groups())
    return OutsideScore(er, ep, ed, is_explainer=True)


def _first_number(text: str) -> OutsideScore | None:
    """Returns the first number in `text` as a score, or None if there is no usable one.

    A number after a word such as "error" is not usable. A whole number is kept as an `int`, so that
    7 is not later printed as 7.0.
    """
    if not (number := _NUMBER.search(text)):
        return None
    start, value = number.start(), float(number[0].replace(",", "."))
    if _FAILURE_WORD.search(text, 0, start) or _THOUSANDS.match(text, start):
        return None
    if text.endswith("ED=", 0, start):
        return OutsideScore(value, is_explainer=True) if math.isfinite(value) else None
    is_whole = number[0].lstrip("-").isdigit() and len(number[0]) <= _MOST_WHOLE_DIGITS
    return OutsideScore(int(value) if is_whole else value) if math.isfinite(value) else None
