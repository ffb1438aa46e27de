"""Unpacks gzip, zstd, xz and zip, known by their first bytes, a bounded piece at a time."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any, TypeAlias

Pieces: TypeAlias = Iterator[bytes]

PIECE_BYTES = 1 << 20
_DEEPEST = 4
_WINDOW_BYTES = 1 << 27
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_LITTER = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$)")
_OFFICE_FILES = {"[Content_Types].xml", "META-INF/manifest.xml"}
_OFFICE = "it is a workbook or a document; save it as CSV or as text"
_UNREAD = {
    rb"BZh[1-9]1A": "it is packed with bzip2; pipe it through bzcat",
    rb"7z\xbc\xaf": "it is a 7z archive; unpack it first",
    rb"Rar!\x1a": "it is a RAR archive; unpack it first",
    rb"\xd0\xcf\x11\xe0": _OFFICE,
    rb"%PDF-": "it is a PDF file; copy its text into a text file",
}


class StreamError(Exception):
    """The bytes cannot be turned into text. Whoever catches this knows the file and the line."""


@dataclass(frozen=True)
class _Codec:
    name: str
    magic: bytes
    # zstandard's decompressor cannot bound its output, so the input is bounded: this many bytes
    # unpack to 16 MB at most. (Its stream_reader can, but takes a cut-off file for a whole one.)
    bite: int

    def decompressor(self) -> tuple[Any, type[Exception]]:
        """One for a single frame, and what it raises."""
        if self.name == "gzip":
            import zlib

            return zlib.decompressobj(16 + zlib.MAX_WBITS), zlib.error
        if self.name == "xz":
            import lzma

            return lzma.LZMADecompressor(lzma.FORMAT_XZ, 2 * _WINDOW_BYTES), lzma.LZMAError
        import zstandard

        context = zstandard.ZstdDecompressor(max_window_size=_WINDOW_BYTES)
        return context.decompressobj(), zstandard.ZstdError


_CODECS = [
    _Codec("gzip", rb"\x1f\x8b", 8192),
    _Codec("xz", rb"\xfd7zXZ\0", 1024),
    _Codec("zstd", rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", 512),
]


def pieces_of(file: Any) -> Pieces:
    """What is there to be read, without waiting for a pipe to fill a piece."""
    return iter(lambda: file.read1(PIECE_BYTES), b"")


def peek(pieces: Pieces, size: int) -> tuple[bytes, Pieces]:
    """The first `size` bytes, and the whole stream again."""
    head = b""
    while len(head) < size and (piece := next(pieces, None)) is not None:
        head += piece
    return head[:size], chain([head], pieces)


def unpack(
    name: str, pieces: Pieces, file: IO[bytes] | None = None, depth: int = 0
) -> Iterator[tuple[str, Pieces]]:
    """The name and content of each file inside. `file` is the same bytes, if it can seek."""
    if depth > _DEEPEST:
        raise StreamError(f"it is packed more than {_DEEPEST} times over; unpack it first")
    head, pieces = peek(pieces, 6)
    for magic, cause in _UNREAD.items():
        if re.match(magic, head):
            raise StreamError(cause)
    if codec := next((codec for codec in _CODECS if re.match(codec.magic, head)), None):
        yield from unpack(name, _decompressed(codec, pieces), None, depth + 1)
    elif head.startswith(_ZIP):
        with ExitStack() as stack:
            for member, content in _members(file or _spooled(pieces, stack)):
                yield from unpack(f"{name}:{member}", content, None, depth + 1)
    else:
        yield name, pieces


def _decompressed(codec: _Codec, pieces: Pieces) -> Pieces:
    """Every frame. Unlike `lzma.open`, this does not take a damaged frame for the end."""
    frame, failure = codec.decompressor()
    for piece in pieces:
        parts, size = [], 0
        for start in range(0, len(piece), codec.bite):
            data = piece[start : start + codec.bite]
            while data := data.lstrip(b"\0") if frame.eof else data:  # Zeros may pad a frame.
                if frame.eof:
                    frame, _ = codec.decompressor()
                try:
                    parts.append(frame.decompress(data))
                except failure as error:
                    raise _damaged(codec.name, error) from None
                size += len(parts[-1])
                data = frame.unused_data if frame.eof else b""
                if size >= PIECE_BYTES:
                    yield b"".join(parts)
                    parts, size = [], 0
        yield b"".join(parts)
    if not frame.eof:
        raise StreamError(f"the {codec.name} data is cut short; copy or download the file again")


def _damaged(kind: str, reason: object) -> StreamError:
    return StreamError(f"the {kind} data is damaged ({reason}); copy or download the file again")


def _spooled(pieces: Pieces, stack: ExitStack) -> IO[bytes]:
    """A zip archive's index is at its end, so one from a pipe goes to disk first."""
    import tempfile

    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    file.writelines(pieces)
    return file


def _members(file: IO[bytes]) -> Iterator[tuple[str, Pieces]]:
    import zipfile
    import zlib

    failures = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)

    def content(member: IO[bytes]) -> Pieces:
        try:
            yield from pieces_of(member)
        except failures as error:
            raise _damaged("zip", str(error) or "cut short") from None

    try:
        with zipfile.ZipFile(file) as archive:
            _check_index(archive.infolist())
            for info in archive.infolist():
                with archive.open(info) as member:
                    if not _ZIP_LITTER.search(info.filename):
                        yield info.filename, content(member)
    except failures as error:
        raise _damaged("zip", str(error).replace("File is not a zip file", "cut short")) from None


def _check_index(entries: list[Any]) -> None:
    # zipfile passes over both without a word: an archive before this one, and swallowed entries.
    if min((entry.header_offset for entry in entries), default=0) or any(
        b"PK\x01\x02" in entry.comment + entry.extra for entry in entries
    ):
        raise _damaged("zip", "its index is not complete")
    for entry in entries:
        if entry.filename in _OFFICE_FILES:
            raise StreamError(_OFFICE)
        if entry.flag_bits & 1:
            raise StreamError(f"{entry.filename} has a password; unpack it first")
        if entry.compress_type not in (0, 8):  # For the others, zipfile's memory has no bound.
            raise StreamError(f"{entry.filename} is neither stored nor deflated; unpack it first")
