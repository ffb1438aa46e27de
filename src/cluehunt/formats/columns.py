"""Splits CSV and TSV lines into fields, and reads the header that names the puzzle column.

Fields are separated by commas, semicolons, tabs or bars, with or without quotes. A header is a line
with a field such as `puzzle` or `quizzes`, which picks the column that is read. Most lines of a
table never come here, because `plain_lines` reads the lines that hold just one puzzle.
"""

import csv
import re
from typing import NamedTuple

PUZZLE_NAME = re.compile(r"(?:puzzle|quiz(?:ze)?|question|given|problem|sudoku)s?", re.IGNORECASE)
SOLUTION_NAME = re.compile(r"(?:solution|answer|solved)s?", re.IGNORECASE)
# The characters that are stripped from both ends of a field: spaces, and the quotes with which a
# spreadsheet keeps digits as text, as in `="1"` or `'1`.
_PADDING = " \"'"


class Header(NamedTuple):
    """The layout of a table, as its header line gives it. Columns are counted from 0."""

    delimiter: str
    width: int  # The number of fields in a line.
    puzzle_column: int
    solution_columns: list[int]

    def fields(self, line: bytes) -> list[bytes] | None:
        """Returns the fields of `line`, or None if it does not have as many as the header."""
        fields = split_fields(line.decode("latin-1"), self.delimiter)
        return [field.encode("latin-1") for field in fields] if len(fields) == self.width else None


def parse_header(text: str) -> Header | None:
    """Returns the header if `text` has several fields and one is a name such as `puzzle`."""
    for delimiter in filter(text.__contains__, "\t;,|"):
        names = split_fields(text, delimiter)
        if puzzles := _columns(names, PUZZLE_NAME):
            return Header(delimiter, len(names), puzzles[0], _columns(names, SOLUTION_NAME))
    return None


def split_fields(text: str, delimiter: str) -> list[str]:
    """Returns the fields of one line, without their quotes and the spaces round them."""
    try:
        [fields] = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:  # A field is longer than csv allows, so the line is not read as a table's.
        return []
    return [field.removeprefix("=").strip(_PADDING) for field in fields]


def _columns(names: list[str], wanted: re.Pattern[str]) -> list[int]:
    return [column for column, name in enumerate(names) if wanted.fullmatch(name)]
