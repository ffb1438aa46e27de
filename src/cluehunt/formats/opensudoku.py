"""OpenSudoku's XML: each `game` element has a puzzle in its `data` attribute."""

import re

from cluehunt.formats.compression import StreamError
from cluehunt.formats.damage import strange_character, wrong_length
from cluehunt.formats.findings import Findings

_START = re.compile(rb"\s*<(?:\?xml|opensudoku|!DOCTYPE\s++(?!html))", re.IGNORECASE)
# A saved game has `value|notes|editable|` for each cell; its clues are those not editable.
_SAVED_GAME = re.compile(r"(?:version:\s*\d+\s*)?((?:\d\|[^|]*\|[01]\|){81})")
# expat is fed so many bytes at a time, however the file arrives. A file then meets the limits below
# at the same place, whether it comes from a disk or a pipe.
_FEED_BYTES = 1 << 16
_LONGEST_MARKUP = 1 << 20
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
        self._first_line = self._bytes_fed = self._depth = self._games = 0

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
        if self._bytes_fed - self._parser.CurrentByteIndex > _LONGEST_MARKUP:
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
            self._read_game(attributes.get("data", "").strip())

    def _end(self, _name: str) -> None:
        self._depth -= 1

    def _read_game(self, data: str) -> None:
        if saved := _SAVED_GAME.fullmatch(data):
            fields = saved[1].split("|")
            cells = zip(fields[:-1:3], fields[2::3], strict=True)
            data = "".join(value if editable == "0" else "0" for value, editable in cells)
        data = "".join(data.split())
        if strange := re.search(r"[^0-9.*_-]", data):
            self._findings.refuse(self.line, strange_character(strange[0]))
        elif len(data) != 81:
            self._findings.refuse(self.line, wrong_length(len(data)))
        else:
            self._findings.add(self.line, data.encode())
