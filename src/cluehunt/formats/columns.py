"""The header of a CSV or TSV table, which says where the puzzles and the solutions are."""

import re
from typing import NamedTuple

_PUZZLE = re.compile(rb"(?:puzzle|quiz(?:ze)?|question|given|problem|sudoku)s?")
_SOLUTION = re.compile(rb"(?:solution|answer|solved)s?")
_QUOTED = re.compile(rb'"[^"]*"')


class Header(NamedTuple):
    delimiter: bytes
    width: int
    puzzle: int
    solutions: list[int]

    def fields(self, line: bytes) -> list[bytes] | None:
        """The fields of a line of this table; None for any other line."""
        fields = _split(line, self.delimiter)
        return fields if len(fields) == self.width else None


def parse_header(line: bytes) -> Header | None:
    for delimiter in b"\t", b";", b",", b"|":
        if delimiter not in line:
            continue
        names = _split(line.lower(), delimiter)
        if puzzles := [index for index, name in enumerate(names) if _PUZZLE.fullmatch(name)]:
            solutions = [index for index, name in enumerate(names) if _SOLUTION.fullmatch(name)]
            return Header(delimiter, len(names), puzzles[0], solutions)
    return None


def _split(line: bytes, delimiter: bytes) -> list[bytes]:
    if b'"' in line:
        line = _QUOTED.sub(lambda quoted: quoted[0].replace(delimiter, b" "), line)
    return [field.strip(b" \"'=") for field in line.split(delimiter)]
