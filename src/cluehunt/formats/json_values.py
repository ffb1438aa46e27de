"""JSON: values on one line or many, alone or among other text, with puzzles anywhere inside.

Counting brackets finds the line on which a value ends, and the `json` module does the reading.
Lines that turn out not to be JSON, such as a grid that NumPy printed, are handed back as text.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from cluehunt.formats.compression import StreamError
from cluehunt.formats.findings import Findings
from cluehunt.formats.json_puzzles import puzzles_in

# An object, or a list of lists, objects or strings. A flat list of digits is read as text.
_OPENING = rb'[ \t]*(?:\{[ \t]*(?:"|$)|\[[ \t]*(?:[\[{"]|null|$))'
_START = re.compile(_OPENING)
_LATER_START = re.compile(b"\n" + _OPENING, re.MULTILINE)
_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_OUTSIDE_STRINGS = b"[]{},: \t0123456789.+-eEtruefalsnNIiy"
_KEY = re.compile(rb'[{,]\s*"[^"]*+"\s*:')
_TRAILING_COMMA = re.compile(r",(?=\s*[\]}])")
_BETWEEN_VALUES = re.compile(r"[\s,]*")


def starts_json(line: bytes | bytearray) -> bool:
    return bool(_START.match(line))


def may_hold_json(block: bytes) -> bool:
    """Whether any line of the block starts a value. Looking for a single byte is quickest."""
    return (b"[" in block or b"{" in block) and bool(_LATER_START.search(b"\n" + block))


class JsonValues:
    """Gathers the lines of one value at a time, and notes its puzzles in `findings`."""

    def __init__(
        self,
        findings: Findings,
        most_bytes: int,
        as_text: Callable[[int, bytes], None],
        end_text: Callable[[], None],
    ) -> None:
        self._findings = findings
        self._most_bytes = most_bytes
        self._as_text = as_text  # Takes a line that is not JSON after all, and its number.
        self._end_text = end_text  # Is called before anything is noted.
        self._text = bytearray()
        self._first_line = self._depth = 0
        self._ends_a_value = False

    @property
    def is_open(self) -> bool:
        return bool(self._text)

    def add(self, number: int, line: bytes) -> None:
        """Take a line that starts a value, or any line while one is open."""
        if self._ends_a_value and starts_json(line):  # No comma between: the last was cut short.
            self.close()
        self._first_line = self._first_line if self.is_open else number
        self.check_size(len(line))
        self._text += line + b"\n"
        marks = _STRINGS.sub(b"", line).rstrip()
        self._depth += sum(map(marks.count, b"[{")) - sum(map(marks.count, b"]}"))
        self._ends_a_value = marks.endswith((b"]", b"}"))
        if self._depth <= 0 or marks.translate(None, _OUTSIDE_STRINGS):
            self.close()

    def check_size(self, more: int) -> None:
        if len(self._text) + more > self._most_bytes:
            raise StreamError(
                f"the JSON value is longer than {self._most_bytes >> 20} MB;"
                " write one puzzle's object a line"
            )

    def close(self) -> None:
        """Read what has been gathered."""
        text, self._text = bytes(self._text), bytearray()
        self._depth, self._ends_a_value = 0, False
        try:
            if self._read(text.decode(errors="surrogateescape")):
                return
        except (ValueError, RecursionError) as error:
            if _KEY.search(text):  # As text, an object's solutions would pass for puzzles.
                self._refuse(error, text.count(b"\n") - 1)
                return
        for number, line in enumerate(text.split(b"\n")[:-1], self._first_line):
            self._as_text(number, line)

    def _read(self, text: str) -> bool:
        """Note the puzzles of the text, and say whether it had any, whole or damaged."""
        found = [puzzle for value in _values(text) for puzzle in puzzles_in(value)]
        line, place = self._first_line, 0
        if found:
            self._end_text()
        for puzzle in found:
            # `json` gives no positions, but a puzzle that is a string can be looked up.
            if puzzle.source and (at := text.find(puzzle.source, place)) >= 0:
                line, place = line + text.count("\n", place, at), at + 1
            if puzzle.fault:
                self._findings.refuse(line, puzzle.fault)
            else:
                self._findings.add(line, puzzle.cells, puzzle.tag)
        return bool(found)

    def _refuse(self, error: Exception, later_lines: int) -> None:
        line = self._first_line + min(getattr(error, "lineno", 1) - 1, later_lines)
        span = f" of lines {self._first_line} to {self._first_line + later_lines}" * bool(
            later_lines
        )
        reason = getattr(error, "msg", "it is nested too deeply, or a number is too long")
        self._end_text()
        self._findings.refuse(line, f"the JSON{span} is damaged or cut short ({reason}); mend it")


def _values(text: str) -> Iterator[Any]:
    """The values that follow each other in the text, with or without commas between them."""
    decoder, place = (
        json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else name),
        0,
    )
    if _TRAILING_COMMA.search(text):  # Editing by hand leaves them. Those in strings must stay.
        text = re.sub(f"({_STRINGS.pattern.decode()})|{_TRAILING_COMMA.pattern}", r"\1", text)
    while (gap := _BETWEEN_VALUES.match(text, place)) and gap.end() < len(text):
        value, place = decoder.raw_decode(text, gap.end())
        yield value
