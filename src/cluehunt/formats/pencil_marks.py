"""Draws the candidates that a puzzle has left after singles, in the layout of forum posts.

If the puzzle has a tridagon, the drawing shows it. A tridagon is twelve cells that cannot all be
filled from the same three digits. Its guardians are the other candidates in those cells, of which
at least one must be true.
"""

from collections.abc import Sequence

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import as_batch, cell_name
from cluehunt.system.variant import kernel


def with_candidates(puzzle: str) -> str:
    """Returns the puzzle's line, its grid of candidates, and a description of any tridagon.

    The line comes first so that the text can be read as input again. If singles meet a
    contradiction, a sentence that says so takes the place of the grid.
    """
    batch, cancel = as_batch(puzzle), CancelToken()
    *expansion, is_consistent = kernel().expand(batch, cancel)[0].tolist()
    if not is_consistent:
        return f"{puzzle}\nSingles meet a contradiction, so it has no solution."
    marks = [_candidates(expansion, cell) for cell in range(81)]
    tridagon = kernel().tridagon(batch, cancel)[0].tolist()
    digits, cells = "".join(map(str, tridagon[:3])), tridagon[3:] if any(tridagon) else []
    starred = ["*" * (cell in cells) + marks[cell] for cell in range(81)]
    return "\n".join(
        [puzzle, *_grid(starred), *([_tridagon(digits, cells, marks)] if cells else [])]
    )


def _candidates(grid: Sequence[int], cell: int) -> str:
    if grid[cell]:
        return str(grid[cell])
    row, column = divmod(cell, 9)
    corner = row // 3 * 27 + column // 3 * 3
    box = [grid[corner + 9 * down + across] for down in range(3) for across in range(3)]
    seen = {*grid[9 * row : 9 * row + 9], *grid[column::9], *box}
    return "".join(str(digit) for digit in range(1, 10) if digit not in seen)


def _grid(marks: Sequence[str]) -> list[str]:
    widths = [max(map(len, marks[column::9])) for column in range(9)]
    rule = "+" + "".join("-" * (sum(widths[at : at + 3]) + 6) + "+" for at in (0, 3, 6))
    lines = [rule]
    for row in range(9):
        cells = list(map(str.ljust, marks[9 * row : 9 * row + 9], widths))
        lines.append("|" + "".join(f" {'  '.join(cells[at : at + 3])} |" for at in (0, 3, 6)))
        lines += [rule] if row % 3 == 2 else []
    return lines


def _tridagon(digits: str, cells: Sequence[int], marks: Sequence[str]) -> str:
    """Returns two lines that name the tridagon's digits and cells, and its guardians.

    A guardian is written as on the forum: `5r1c2` is the digit 5 in row 1 and column 2.
    """
    names = {cell: cell_name(cell) for cell in sorted(cells)}
    guardians = [one + names[cell] for cell in names for one in marks[cell] if one not in digits]
    where = f"Tridagon of the digits {digits} in {' '.join(names.values())}, marked *."
    return f"{where}\nGuardians: {' '.join(guardians) or 'none, so it has no solution'}"
