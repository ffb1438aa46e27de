"""Reads a puzzle that is written on one line, as in `.sdm` files, and its tag.

The puzzle is 81 cells in a row, with any text before or after. It may also be 81 cells that are
evenly spaced or in 81 fields, if they are alone on their line. `plain_lines` reads the simplest
lines in bulk, with the same results.

The tag is everything else on the line, byte for byte, without the separator and the quotes next to
the puzzle. Text before and text after the puzzle are joined by a space, so `7,"PUZZLE",hard` has
the tag `7 hard`. Commands that print a line for each puzzle put the tag in the last field.

A solution on the same line is not a second puzzle, and goes into the tag. So does a second puzzle
after a tab, or in another column of a table with a header, and the reader counts such lines in its
note. Two puzzles with only a space or a comma between them are refused.
"""

import re
from typing import NamedTuple

from cluehunt.core.batch import CELL_OF_BYTE
from cluehunt.formats.columns import Header, split_fields
from cluehunt.formats.damage import LONG_RUNS, MEND_THE_LINE, refuse_damage
from cluehunt.formats.findings import DamageError
from cluehunt.formats.programs import decode_line

DELIMITERS = b"\t,;:|"
SEPARATORS = DELIMITERS + b" \v\f"
_SEPARATOR = re.compile(rb" *[%b]?\s*" % DELIMITERS)
# Our commands may print a full grid and then a small number. That grid is itself the puzzle, even
# if a puzzle that it solves stands later on the line.
_COUNT_FIELD = re.compile(rb"\t\d{1,3}\t")
_SPACING = re.compile(r"""[\s,;|/\[\](){}"']+""")
_ALL_CELLS = re.compile(r"[0-9.*_xX-]{81}")
_RUNS_WITH_X = re.compile(rb"(?<![\w.*+-])[0-9.*_xX-]{81}(?![0-9.*_xX+-])")


class LinePuzzle(NamedTuple):
    """The puzzle of a line as 81 characters, and what else stands on the line."""

    cells: bytes
    tag: bytes
    has_second_puzzle: bool


def parse_line(line: bytes, header: Header | None) -> LinePuzzle | None:
    """Returns the puzzle of `line`, or None if it has no 81 cells in a row and no encoded puzzle.

    An encoded puzzle is in a program's own format, such as a Solo game ID. If the line has several
    runs of 81 cells, `header` picks one, or else `_by_content` does, and the other runs become part
    of the tag. Raises `DamageError` if it is not clear which run is meant, or if the run may be
    only the solution or another form of a damaged puzzle on the same line.
    """
    if len(line := decode_line(line)) < 81:
        return None
    runs = _whole_runs(LONG_RUNS, line)
    if all(_is_full_grid(run[0]) for run in runs):
        runs = max(runs, _whole_runs(_RUNS_WITH_X, line), key=len)
    if not runs:
        return None
    fields = header.fields(line) if header else None
    run = (header and fields and _by_column(runs, header, fields)) or _by_content(runs, line)
    before, after = line[: run.start()], line[run.end() :]
    # Solutions, and copies of the puzzle with more cells filled in, are not other puzzles.
    others = [one for one in runs if not _is_full_grid(one[0]) and not fills(one[0], run[0])]
    if others and not fields and not after.startswith(b"\t"):
        raise DamageError("it holds several puzzles; put each on a line of its own")
    if not (header and fields and fields[header.puzzle_column] == run[0]):
        # What was found may be only the solution, or some other form, of a damaged puzzle.
        suspect = line if _is_full_grid(run[0]) and not _COUNT_FIELD.match(after) else before
        if _is_full_grid(run[0]) or LONG_RUNS.search(suspect):
            refuse_damage(LONG_RUNS.sub(_blank_if_whole, suspect).replace(b"\0", b" "))
    return LinePuzzle(run[0], tag_around(before, after), bool(others))


def tag_around(before: bytes, after: bytes) -> bytes:
    """Returns the tag that the text `before` and `after` a puzzle makes.

    The quotes round the puzzle and the separators next to it are dropped, and the two parts are
    joined by a space.
    """
    if before.endswith((b'"', b"'")) and after[:1] == before[-1:]:
        before, after = before[:-1].removesuffix(b"="), after[1:]
    elif before == b"'":  # A leading apostrophe tells a spreadsheet that digits are text.
        before = b""
    parts = _past_separator(before[::-1])[::-1], _past_separator(after)
    return b" ".join([part.strip() for part in parts if part.strip(SEPARATORS)])


def parse_spaced(text: str) -> bytes | None:
    """Returns the cells if `text` is just 81 cells, in groups of equal size or in 81 fields.

    An empty field is a blank. Returns None for any other text.
    """
    groups = [group for group in _SPACING.split(text) if group]
    for delimiter in ",;\t":
        if text.count(delimiter) == 80:
            groups = [field.strip(" \"'[](){}") or "." for field in split_fields(text, delimiter)]
    cells = "".join(groups)
    is_whole = len(set(map(len, groups))) == 1 and _ALL_CELLS.fullmatch(cells)
    return cells.encode() if is_whole and re.search(r"[0-9.]", text) else None


def solves(grid: bytes, puzzle: bytes) -> bool:
    """Returns whether `grid` is full and has every clue of `puzzle`, which must have a blank."""
    return (
        bool(puzzle) and _is_full_grid(grid) and not _is_full_grid(puzzle) and fills(grid, puzzle)
    )


def _whole_runs(runs: re.Pattern[bytes], line: bytes) -> list[re.Match[bytes]]:
    """Returns the matches of `runs` that have 81 cells, except ruled lines of `*`, `_` or `-`."""
    return [run for run in runs.finditer(line) if len(run[0]) == 81 and run[0].strip(b"*_-")]


def _past_separator(text: bytes) -> bytes:
    separator = _SEPARATOR.match(text)
    return text[separator.end() :] if separator else text


def _by_column(
    runs: list[re.Match[bytes]], header: Header, fields: list[bytes]
) -> re.Match[bytes] | None:
    """Returns the run that is in the header's puzzle column, or None if there is none.

    Raises `DamageError` if the only runs are full grids in the solution columns.
    """
    for run in runs:
        if run[0] == fields[header.puzzle_column]:
            return run
    solutions = [fields[column] for column in header.solution_columns]
    if all(_is_full_grid(run[0]) and run[0] in solutions for run in runs):
        refuse_damage(LONG_RUNS.sub(_blank_if_whole, fields[header.puzzle_column]))
        raise DamageError(f"it has a solution, but no puzzle in the puzzle column; {MEND_THE_LINE}")
    return None


def _by_content(runs: list[re.Match[bytes]], line: bytes) -> re.Match[bytes]:
    """Returns the first run, or the second if the first is its solution.

    A first run that is followed by a count, as in our own output, is always chosen.
    """
    first = runs[0]
    if len(runs) == 1 or _COUNT_FIELD.match(line, first.end()):
        return first
    return runs[1] if solves(first[0], runs[1][0]) else first


def _blank_if_whole(run: re.Match[bytes]) -> bytes:
    return b" " if len(run[0]) == 81 else run[0]


def _is_full_grid(cells: bytes) -> bool:
    return cells.isdigit() and b"0" not in cells


def fills(fuller: bytes, puzzle: bytes) -> bool:
    """Returns whether `fuller` has every clue of `puzzle`."""
    if fuller == puzzle:
        return True
    pairs = zip(fuller.translate(CELL_OF_BYTE), puzzle.translate(CELL_OF_BYTE), strict=True)
    return all(clue in (0, cell) for cell, clue in pairs)
