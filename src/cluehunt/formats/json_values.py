"""Finds the JSON values in a text, and reads the puzzles in them.

A value starts at the beginning of a line, and may take one line or many. A file may have several
values, with other text between them. Counting brackets finds the line on which a value ends, and
the `json` module parses the value.

The only error that is forgiven is a trailing comma. Text that has keys and does not parse is
refused as JSON that is damaged or cut short. Other lines that turn out not to be JSON, such as a
grid that NumPy printed, go back to the text parser.

A value is held in memory whole, so `text` limits its size. A file with one value a line may be of
any length.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from cluehunt.formats.compression import StreamError
from cluehunt.formats.findings import Findings
from cluehunt.formats.json_puzzles import puzzles_in

# Matches the start of an object, or of a list that begins with a list, an object, a string, null or
# a line break. A list that begins with a number is left to the text parser.
_OPENING = rb'[ \t]*(?:\{[ \t]*(?:"|$)|\[[ \t]*(?:[\[{"]|null|$))'
_START = re.compile(_OPENING)
_LATER_START = re.compile(b"\n" + _OPENING, re.MULTILINE)
_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
# The characters that JSON can have outside strings. The letters spell true, false, null, NaN and
# Infinity.
_OUTSIDE_STRINGS = b"[]{},: \t0123456789.+-eEtruefalsnNIiy"
_KEY = re.compile(rb'[{,]\s*"[^"]*+"\s*:')
_TRAILING_COMMA = re.compile(r",(?=\s*[\]}])")
_AFTER_VALUE = re.compile(r"\s*,?\s*")


def starts_json(line: bytes | bytearray) -> bool:
    return bool(_START.match(line))


def may_hold_json(block: bytes) -> bool:
    """Returns whether any line of `block` looks like the start of a JSON value."""
    return (b"[" in block or b"{" in block) and bool(_LATER_START.search(b"\n" + block))


class JsonValues:
    """Gathers the lines of one value at a time, and records its puzzles in `findings`.

    A value that is longer than `most_bytes` raises `StreamError`.
    """

    def __init__(
        self,
        findings: Findings,
        most_bytes: int,
        read_as_text: Callable[[int, bytes], None],
        end_game: Callable[[], None],
    ) -> None:
        self._findings = findings
        self._most_bytes = most_bytes
        self._read_as_text = read_as_text  # Takes each line that is not JSON after all.
        self._end_game = end_game  # Finishes any drawn grid or log above the value.
        self._text = bytearray()
        self._first_line = self._depth = 0
        self._ends_a_value = False

    @property
    def is_open(self) -> bool:
        return bool(self._text)

    def add(self, number: int, line: bytes) -> None:
        """Takes a line that starts a value, or any line while one is open."""
        # If a new value starts with no comma before it, the open value was cut short.
        if self._ends_a_value and starts_json(line):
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
        """Raises `StreamError` if `more` further bytes would make the open value too long."""
        if len(self._text) + more > self._most_bytes:
            raise StreamError(
                f"the JSON value is longer than {self._most_bytes >> 20} MB;"
                " write one puzzle's object a line"
            )

    def close(self) -> None:
        """Parses the gathered lines, and hands them to `read_as_text` if they give no puzzle."""
        text, self._text = bytes(self._text), bytearray()
        self._depth, self._ends_a_value = 0, False
        try:
            if self._read(text.decode(errors="surrogateescape")):
                return
        except (ValueError, RecursionError) as error:
            if _KEY.search(text):  # Read as text, an object's solutions would be taken for puzzles.
                self._refuse(error, text.count(b"\n") - 1)
                return
        for number, line in enumerate(text.split(b"\n")[:-1], self._first_line):
            self._read_as_text(number, line)

    def _read(self, text: str) -> bool:
        """Records the puzzles in `text`, and returns whether it had any, whole or damaged."""
        found = [puzzle for value in _values(text) for puzzle in puzzles_in(value)]
        line, place = self._first_line, 0
        if found:
            self._end_game()
        for puzzle in found:
            # `json` gives no positions, so a puzzle's line is found by searching for its string.
            if puzzle.source and (at := text.find(puzzle.source, place)) >= 0:
                line, place = line + text.count("\n", place, at), at + 1
            if puzzle.fault:
                self._findings.refuse(line, puzzle.fault)
            else:
                self._findings.add(line, puzzle.cells, puzzle.tag)
        return bool(found)

    def _refuse(self, error: Exception, later_lines: int) -> None:
        line = self._first_line + min(getattr(error, "lineno", 1) - 1, later_lines)
        last_line = self._first_line + later_lines
        span = f" of lines {self._first_line} to {last_line}" if later_lines else ""
        reason = getattr(error, "msg", "it is nested too deeply, or a number is too long")
        self._end_game()
        self._findings.refuse(line, f"the JSON{span} is damaged or cut short ({reason}); mend it")


def _values(text: str) -> Iterator[Any]:
    """Yields each value in the text. A value may have one trailing comma, at any depth."""
    decoder = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else name)
    if _TRAILING_COMMA.search(text):  # The pattern matches strings too, to keep their commas.
        text = re.sub(f"({_STRINGS.pattern.decode()})|{_TRAILING_COMMA.pattern}", r"\1", text)
    place = len(text) - len(text.lstrip())
    while place < len(text):
        value, end = decoder.raw_decode(text, place)
        yield value
        place = gap.end() if (gap := _AFTER_VALUE.match(text, end)) else end
