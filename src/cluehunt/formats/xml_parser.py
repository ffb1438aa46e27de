"""Streams XML through expat, and passes each element to functions that look for a puzzle in it.

Fixed limits bound the memory that any file can take. A tag or comment of 1 MB is always read, and
one of over 3 MB never. Elements may nest 1,000 levels deep, and there may be 1,000 different names
of elements and attributes, of up to 1,000 characters each. XML that declares entities is refused.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from cluehunt.formats.compression import StreamError
from cluehunt.formats.findings import DamageError, Findings

_START = re.compile(rb"\s*<(?:\?xml|opensudoku|!DOCTYPE\s++(?!html))", re.IGNORECASE)
# The number of bytes that expat is fed at a time, however the file arrives. A file then meets the
# limits below at the same place, whether it comes from a disk or a pipe.
_FEED_BYTES = 1 << 16
# The most bytes that expat may have been fed without parsing them. From version 2.6 on, expat may
# wait until its unparsed input has doubled before it tries a long tag again. So to be sure of
# reading a tag of 1 MB, this is more than twice that.
_MOST_UNPARSED = 3 << 20
_MOST_NAMES = _DEEPEST = _LONGEST_TEXT = 1000


@dataclass
class Element:
    """An XML element, without its children. The root has depth 1."""

    name: str
    attributes: dict[str, str]
    # The attributes of the start tag before this one. For a first child, that is its parent's.
    previous_attributes: dict[str, str]
    depth: int
    line: int
    text: str = ""  # The start of the text before its first child.


# Returns the 81 cells that an element holds, or None.
XmlReader: TypeAlias = Callable[[Element], bytes | None]


def is_xml(block: bytes) -> bool:
    return bool(_START.match(block))


class XmlParser:
    """Takes the blocks of one XML text in order, and records in `findings` what `readers` find.

    If the parser cannot go on, it raises `StreamError`, and `line` has the number of the line at
    which it stopped.
    """

    def __init__(self, findings: Findings, readers: list[XmlReader]) -> None:
        from xml.parsers import expat

        self._findings = findings
        self._readers = readers
        # The latest element. It goes to the readers at the next tag, when its text is complete.
        self._element: Element | None = None
        self._last_attributes: dict[str, str] = {}
        self._expat_error = expat.ExpatError
        # Only ASCII matters here, and UTF-16 has been converted already. So the declared encoding
        # is overridden with Latin-1, in which expat accepts every byte.
        self._parser = expat.ParserCreate("ISO-8859-1")
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._add_text
        self._waiting = b""
        self._names: set[str] = set()
        self._first_line = self._bytes_fed = self._bytes_parsed = self._depth = self._games = 0

    @property
    def line(self) -> int:
        return self._first_line + self._parser.CurrentLineNumber - 1

    def feed(self, first: int, block: bytes) -> None:
        if not self._first_line:
            text = block.lstrip()
            self._first_line, block = first + block.count(b"\n", 0, len(block) - len(text)), text
        data = self._waiting + block
        whole = len(data) - len(data) % _FEED_BYTES
        for start in range(0, whole, _FEED_BYTES):
            self._parse(data[start : start + _FEED_BYTES], is_last=False)
        self._waiting = data[whole:]

    def finish(self) -> None:
        self._parse(self._waiting, is_last=True)
        if not self._games:
            self._findings.pass_over(self._first_line)

    def _parse(self, data: bytes, *, is_last: bool) -> None:
        try:
            self._parser.Parse(data, is_last)
        except self._expat_error as error:
            reason = str(error).partition(":")[0]
            cause = f"the XML is damaged or cut short ({reason}); export it again"
            raise StreamError(cause) from None
        self._bytes_fed += len(data)
        # While expat waits for more input, `CurrentByteIndex` may not be valid, so keep the highest
        # value seen.
        self._bytes_parsed = max(self._bytes_parsed, self._parser.CurrentByteIndex)
        if self._bytes_fed - self._bytes_parsed > _MOST_UNPARSED:
            raise StreamError("an XML tag or comment is longer than 1 MB; is this the right file?")

    def _doctype(self, _name: str, _system: object, _public: object, has_declarations: int) -> None:
        if has_declarations:
            raise StreamError("XML that declares entities is not read; delete its DOCTYPE")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._read_element()
        # expat keeps every name that it has met and every open element, so both are limited.
        self._depth += 1
        self._names.update([name], attributes)
        longest = max(map(len, [name, *attributes]))
        if self._depth > _DEEPEST or max(len(self._names), longest) > _MOST_NAMES:
            raise StreamError("the XML has too many levels or names; is this the right file?")
        self._element = Element(name, attributes, self._last_attributes, self._depth, self.line)
        self._last_attributes = attributes

    def _add_text(self, text: str) -> None:
        if self._element and len(self._element.text) < _LONGEST_TEXT:
            self._element.text += text

    def _end(self, _name: str) -> None:
        self._read_element()
        self._depth -= 1

    def _read_element(self) -> None:
        element, self._element = self._element, None
        if not element:
            return
        try:
            for cells in filter(None, [read(element) for read in self._readers]):
                self._games += 1
                self._findings.add(element.line, cells)
        except DamageError as error:
            self._games += 1
            self._findings.refuse(element.line, error)
