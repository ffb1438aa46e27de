"""OpenSudoku's XML: each `game` element has a puzzle in its `data` or `cells_data` attribute."""

import re

from cluehunt.formats.compression import StreamError
from cluehunt.formats.damage import strange_character, wrong_length
from cluehunt.formats.findings import DamageError, Findings

_START = re.compile(rb"\s*<(?:\?xml|opensudoku|!DOCTYPE\s++(?!html))", re.IGNORECASE)
# expat is fed so many bytes at a time, however the file arrives. A file then meets the limits below
# at the same place, whether it comes from a disk or a pipe.
_FEED_BYTES = 1 << 16
# From 2.6 on, expat may wait for as much again before it parses a long tag. So to be sure of
# reading 1 MB, we allow more than twice that.
_MOST_UNPARSED = 3 << 20
_MOST_NAMES = _DEEPEST = 1000


def is_xml(block: bytes) -> bool:
    return bool(_START.match(block))


class XmlParser:
    """Takes the blocks of one XML text in order, and notes its games in `findings`.

    It raises `StreamError` where it cannot go on; `line` is then the place.
    """

    def __init__(self, findings: Findings) -> None:
        from xml.parsers import expat

        self._findings = findings
        self._expat_error = expat.ExpatError
        # Only ASCII matters here, and UTF-16 is already converted. So the declared encoding is
        # overruled, by the one in which expat accepts every byte.
        self._parser = expat.ParserCreate("ISO-8859-1")
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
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
        # While expat waits, it may not know its place.
        self._bytes_parsed = max(self._bytes_parsed, self._parser.CurrentByteIndex)
        if self._bytes_fed - self._bytes_parsed > _MOST_UNPARSED:
            raise StreamError("an XML tag or comment is longer than 1 MB; is this the right file?")

    def _doctype(self, _name: str, _system: object, _public: object, has_declarations: int) -> None:
        if has_declarations:
            raise StreamError("XML that declares entities is not read; delete its DOCTYPE")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        # expat keeps every name that it has met and every open element, so both are limited.
        self._depth += 1
        self._names.update([name], attributes)
        longest = max(map(len, [name, *attributes]))
        if self._depth > _DEEPEST or max(len(self._names), longest) > _MOST_NAMES:
            raise StreamError("the XML has too many levels or names; is this the right file?")
        if name.lower() == "game":
            self._games += 1
            try:
                data = attributes.get("data") or attributes.get("cells_data", "")
                self._findings.add(self.line, _cells_of(data))
            except DamageError as error:
                self._findings.refuse(self.line, error)

    def _end(self, _name: str) -> None:
        self._depth -= 1


def _cells_of(data: str) -> bytes:
    cells = _clues_of_saved_game(data) if "|" in data else "".join(data.split())
    if strange := re.search(r"[^0-9.*_xX-]", cells):
        raise DamageError(strange_character(strange[0]))
    if len(cells) != 81:
        raise DamageError(wrong_length(len(cells)))
    return cells.encode()


def _clues_of_saved_game(data: str) -> str:
    """Each cell has three to five fields: its digit first, and last whether the player may edit it.

    Version 2 writes two bars after some notes, whereas in version 1 a note may be empty.
    """
    fields = re.sub(r"\s*(?:version:\s*\d+)?\s*", "", data, count=1).split("|")[:-1]
    for each in (list(filter(None, fields)), fields):
        width = len(each) // 81
        if len(each) in (243, 324, 405) and set(each[width - 1 :: width]) <= {"0", "1"}:
            cells = zip(each[::width], each[width - 1 :: width], strict=True)
            return "".join(digit if editable == "0" else "0" for digit, editable in cells)
    raise DamageError("the saved game is damaged, or of a version above 5; export it again")
