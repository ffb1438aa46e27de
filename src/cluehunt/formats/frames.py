"""Uses the frame of a drawn grid to find where its rows end, and how tall its cells are.

A game's screen has text beside the grid. The horizontal rule at the top of the grid, such as
`+---+---+---+`, shows which columns of the text belong to the grid. Whatever stands outside them is
left out, digits included, except that a second grid there is refused.

Cells may be several lines tall, as long as every clue stands at the same height in its cell. Tall
cells that show candidates on several lines are refused.
"""

import re
from itertools import groupby, pairwise

from cluehunt.formats.damage import FEWEST_ROWS
from cluehunt.formats.findings import DamageError
from cluehunt.formats.rows import COLUMN_NUMBERS, SIDE_BY_SIDE, NumberedRow, Row, parse_row

_RULED_RUNS = re.compile(r"[+=*.,:'|-]{11,}")
_UNCLEAR_CELLS = (
    "its cells are several lines tall, and it is not clear which line holds the clues; "
    "write one line for each row"
)


class Frame:
    """Remembers which columns of the text the last horizontal rule spanned.

    The `text` that its methods take is a line that has been through `rows.simplified`.
    """

    def __init__(self) -> None:
        self._span = (0, 0)

    def note_rule(self, text: str) -> bool:
        """Takes the columns of the frame from a rule in `text`, if it has one.

        Returns whether that rule can lie between the rows of a grid. It can if it spans the same
        columns as the rule before it, or has a crossing, `-+-`.
        """
        runs = ruled_runs(text)
        if not runs or any(run.span() == self._span for run in runs):
            return bool(runs)
        widest = max(runs, key=lambda run: len(run[0]))
        self._span = widest.span()
        return "-+-" in widest[0]

    def row_inside(self, text: str) -> tuple[Row, str] | None:
        """Returns the row between the frame's edges, and the part of `text` that holds it.

        Returns None if there is no such row, or if nothing stands outside the frame. If another row
        stands outside it, the returned row has a fault.
        """
        start, end = self._span
        inside, beside = text[start:end], (text[:start].strip(), text[end:].strip())
        if not (any(beside) and len(text) >= end and inside[:1] == inside[-1:] == "|"):
            return None
        # A row that is wider than its rule goes on right after the edge, and may be damaged.
        if text[start - 1 : start].strip() or re.fullmatch(r"[\d.*_ -]+\||[^ ].*", text[end:]):
            return None
        if not (row := _parse(inside)):
            return None
        for other in map(_parse, beside):
            if other and not other.fault and other.cells not in COLUMN_NUMBERS:
                return Row(text, SIDE_BY_SIDE), inside
        return row, inside


def ruled_runs(text: str) -> list[re.Match[str]]:
    """Returns the parts of `text` that are horizontal rules.

    More than a third of a rule must be `-` or `=`, because an empty row such as `|...|...|...|` is
    also made of characters that rules use.
    """
    runs = _RULED_RUNS.finditer(text)
    return [run for run in runs if 3 * sum(map(run[0].count, "-=")) > len(run[0])]


def _parse(text: str) -> Row | None:
    return parse_row(text.encode(errors="surrogateescape"), text)


def padding_lines(entries: list[NumberedRow]) -> set[int]:
    """Returns the numbers of the lines that only make cells taller.

    Where spaces are the blanks, such a line looks like an empty row. It is recognised by its place:
    between every two rules, the line at that height has no clue. Raises `DamageError` if the cells
    are tall, but it is not clear which lines hold the clues.
    """
    boxed = [entry for entry in entries if "|" in entry.drawn]
    filled = [entry.row for entry in boxed if entry.row.cells.strip()]
    if len(boxed) <= 9 or not any(" " in row.cells and not row.fault for row in filled):
        return set()
    bands = [list(band) for _, band in groupby(boxed, lambda entry: entry.rules_above)]
    heights = {len(band) for band in bands}
    used = {at for band in bands for at, entry in enumerate(band) if entry.row.cells.strip()}
    if len(heights) == 1 and len(used) in (1, 3) and len(used) < max(heights):
        return {entry.line for band in bands for at, entry in enumerate(band) if at not in used}
    # The cells are tall if rules cut one frame into nine strips, and some strip has several lines.
    # Two rules in a row would instead end one grid and begin another.
    is_one_frame = all(b.rules_above - a.rules_above <= 1 for a, b in pairwise(boxed))
    is_too_empty = len(filled) * 9 < len(boxed) * FEWEST_ROWS
    if (is_one_frame and len(bands) == 9 and heights != {1}) or is_too_empty:
        raise DamageError(_UNCLEAR_CELLS)
    return set()
