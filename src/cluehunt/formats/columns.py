"""The header of a CSV or TSV table, which says where the puzzles and the solutions are.

Most lines of a table never come here: `plain_lines` reads those that hold just one puzzle.
"""

import csv
import re
from typing import NamedTuple

_PUZZLE_NAME = re.compile(rb"(?:puzzle|quiz(?:ze)?|question|given|problem|sudoku)s?")
_SOLUTION_NAME = re.compile(rb"(?:solution|answer|solved)s?")
# Spaces, and what a spreadsheet puts round digits to keep them text: `="1"` or `'1`.
_PADDING = b" \"'="


class Header(NamedTuple):
    """What a table's first line says about the others. Columns are counted from 0."""

    delimiter: str
    width: int
    puzzle_column: int
    solution_columns: list[int]

    def fields(self, line: bytes) -> list[bytes] | None:
        """The fields of a line of this table; None for any other line."""
        fields = _fields(line, self.delimiter)
        return fields if len(fields) == self.width else None


def parse_header(line: bytes) -> Header | None:
    """The header, if the line has several fields and one is a name such as `puzzle`."""
    for delimiter in "\t;,|":
        if delimiter.encode() not in line:
            continue
        names = _fields(line.lower(), delimiter)
        if puzzles := _columns(names, _PUZZLE_NAME):
            return Header(delimiter, len(names), puzzles[0], _columns(names, _SOLUTION_NAME))
    return None


def _columns(names: list[bytes], wanted: re.Pattern[bytes]) -> list[int]:
    return [column for column, name in enumerate(names) if wanted.fullmatch(name)]


def _fields(line: bytes, delimiter: str) -> list[bytes]:
    if b'"' not in line:
        return [field.strip(_PADDING) for field in line.split(delimiter.encode())]
    text = line.decode(errors="surrogateescape")
    try:
        [fields] = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:  # A field is longer than csv allows, so the line is read without the header.
        return []
    return [field.encode("utf-8", "surrogateescape").strip(_PADDING) for field in fields]
