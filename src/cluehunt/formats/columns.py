"""The fields of a CSV or TSV line, and the header that says where the puzzles and solutions are.

Most lines of a table never come here: `plain_lines` reads those that hold just one puzzle.
"""

import csv
import re
from typing import NamedTuple

PUZZLE_NAME = re.compile(r"(?:puzzle|quiz(?:ze)?|question|given|problem|sudoku)s?", re.IGNORECASE)
SOLUTION_NAME = re.compile(r"(?:solution|answer|solved)s?", re.IGNORECASE)
# Spaces, and what a spreadsheet puts round digits to keep them text: `="1"` or `'1`.
_PADDING = " \"'"


class Header(NamedTuple):
    """What a table's first line says about the others. Columns are counted from 0."""

    delimiter: str
    width: int
    puzzle_column: int
    solution_columns: list[int]

    def fields(self, line: bytes) -> list[bytes] | None:
        """The fields of a line of this table; None for any other line."""
        fields = split_fields(line.decode("latin-1"), self.delimiter)
        return [field.encode("latin-1") for field in fields] if len(fields) == self.width else None


def parse_header(text: str) -> Header | None:
    """The header, if the line has several fields and one is a name such as `puzzle`."""
    for delimiter in filter(text.__contains__, "\t;,|"):
        names = split_fields(text, delimiter)
        if puzzles := _columns(names, PUZZLE_NAME):
            return Header(delimiter, len(names), puzzles[0], _columns(names, SOLUTION_NAME))
    return None


def split_fields(text: str, delimiter: str) -> list[str]:
    try:
        [fields] = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:  # A field is longer than csv allows, so the line is not read as a table's.
        return []
    return [field.removeprefix("=").strip(_PADDING) for field in fields]


def _columns(names: list[str], wanted: re.Pattern[str]) -> list[int]:
    return [column for column, name in enumerate(names) if wanted.fullmatch(name)]
