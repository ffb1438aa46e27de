"""Turns a file or a pipe into blocks of whole lines, whatever its packing, encoding and endings.

A file is a chain of generators: its pieces are unpacked, decoded, and cut at the ends of lines.
None waits for more than it needs, so a line from a pipe is handed on as soon as it has come.
"""

import codecs
import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from cluehunt.errors import InputError
from cluehunt.formats import compression
from cluehunt.formats.compression import Pieces, StreamError
from cluehunt.system.resources import memory_limit

# The number of each block's first line, and the block. Every line ends with LF. One that is longer
# than `LONGEST_LINE` comes in several blocks, and so only the last of those ends with LF.
Blocks: TypeAlias = Iterator[tuple[int, bytes]]

LONGEST_LINE = 1 << 20
_MOST_LAYERS = 4
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# How the files begin that people may bring and that are not read, and what to do instead.
_REFUSED = {
    b"7z\xbc\xaf": "it is a 7z archive; unpack it first",
    b"Rar!\x1a": "it is a RAR archive; unpack it first",
    b"\xd0\xcf\x11\xe0": "it is a workbook or a document; save it as CSV or as text",
    b"%PDF-": "it is a PDF file; copy its text into a text file",
}


def display_name(path: str) -> str:
    return "standard input" if path == "-" else path


def texts(path: str, memory: int | None = None) -> Iterator[tuple[str, Blocks]]:
    """The name and lines of the file, or of each member of a zip archive."""
    _keep_freed_memory()
    try:
        with _open(path) as file:
            _widen_pipe(file)
            seekable = file if file.seekable() and file.tell() == 0 else None
            whole = compression.pieces_of(file)
            for name, pieces in _unpack(display_name(path), whole, memory_limit(memory), seekable):
                yield name, _blocks(name, _in_utf8(pieces))
    except (OSError, StreamError) as error:
        raise _unreadable(display_name(path), error) from None


def _keep_freed_memory() -> None:
    """Spare the reader a page fault for every few lines.

    glibc returns each block's arrays to the system, until it has once freed something larger
    (see M_MMAP_THRESHOLD in mallopt(3)). These pages are never touched, so they cost nothing.
    """
    np.empty(16 << 20, np.uint8)


def _widen_pipe(file: IO[bytes]) -> None:
    """Let a pipe hold a whole piece, where it can: small blocks cost more for each line."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError, ValueError):
            fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, compression.PIECE_BYTES)


def _open(path: str) -> AbstractContextManager[IO[bytes]]:
    if path != "-":
        return Path(path).open("rb")
    if sys.stdin is None:
        raise StreamError("it is closed; name a file")
    return nullcontext(sys.stdin.buffer)


def _unreadable(place: str, error: Exception) -> InputError:
    if isinstance(error, OSError):
        return InputError(f"{place}: cannot be read: {error.strerror or error}")
    return InputError(f"{place}: {error}")


def _peek(pieces: Pieces, size: int) -> tuple[bytes, Pieces]:
    """The first `size` bytes, and the whole stream again."""
    head = b""
    while len(head) < size and (piece := next(pieces, None)) is not None:
        head += piece
    return head[:size], chain([head], pieces)


def _unpack(
    name: str, pieces: Pieces, memory: int, file: IO[bytes] | None = None, layers: int = 0
) -> Iterator[tuple[str, Pieces]]:
    """The name and content of each file inside. `file` has the same bytes, if it can seek."""
    if layers > _MOST_LAYERS:
        raise StreamError(f"it is packed more than {_MOST_LAYERS} times over; unpack it first")
    head, pieces = _peek(pieces, compression.SIGNATURE_BYTES)
    for signature, cause in _REFUSED.items():
        if head.startswith(signature):
            raise StreamError(cause)
    if suffix := compression.suffix_by_content(head):
        content = compression.decompressed(suffix, pieces, memory)
        yield from _unpack(name, content, memory, None, layers + 1)
    elif head.startswith(_ZIP_SIGNATURES):
        from cluehunt.formats.archives import members

        for member, content in members(pieces, file):
            yield from _unpack(f"{name}:{member}", content, memory, None, layers + 1)
    else:
        yield name, pieces


def _in_utf8(pieces: Pieces) -> Pieces:
    """The text in UTF-8. Bytes that are not UTF-8 stay as they are, so tags keep their encoding.

    `io.TextIOWrapper` would do this and `_with_line_feeds` in one. But its `read` waits until a
    pipe has filled a block, and its decoding adds up to a fifth to the time of `convert`.
    """
    head, pieces = _peek(pieces, 4)
    encoding = json.detect_encoding(head)  # UTF-8, UTF-16 or UTF-32, with a mark or without.
    if encoding == "utf-8":
        yield from pieces
        return
    try:
        for text in codecs.iterdecode(pieces, encoding, "surrogateescape"):
            yield text.encode(errors="surrogateescape")
    except UnicodeDecodeError:
        kind = encoding[:6].upper()
        raise StreamError(f"the {kind} text is cut short or damaged; save it again") from None


def _with_line_feeds(pieces: Pieces) -> Pieces:
    """Turn CRLF and CR into LF. A CRLF may be split between two pieces, none of which is empty."""
    after_return = False
    for piece in pieces:
        text = piece.removeprefix(b"\n") if after_return else piece
        after_return = piece.endswith(b"\r")
        if b"\r" not in text:
            yield text
        elif _has_only_crlf(text):  # Deleting one byte is several times faster than replacing two.
            yield text.replace(b"\r", b"") + (b"\n" if after_return else b"")
        else:
            yield text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _has_only_crlf(text: bytes) -> bool:
    data = np.frombuffer(text, np.uint8)
    return np.array_equal(data[:-1] == ord("\r"), data[1:] == ord("\n"))


def _blocks(name: str, pieces: Pieces) -> Blocks:
    """Cut the text after the last LF of each piece, and number the lines."""
    number, rest, is_line_open = 1, b"", False
    try:
        # No piece is longer than a line may be, so only a piece's first line can be too long.
        for piece in _with_line_feeds(compression.cut(pieces, LONGEST_LINE)):
            end = piece.rfind(b"\n") + 1
            head = piece.find(b"\n") if end else len(piece)
            if len(rest) + head > LONGEST_LINE:
                yield number, rest + piece[:head]
                rest, piece, end, is_line_open = b"", piece[head:], end and end - head, True
            if not end:
                rest += piece
                continue
            block, rest, is_line_open = rest + memoryview(piece)[:end], piece[end:], False
            yield number, block
            number += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
    except (OSError, StreamError) as error:
        raise _unreadable(f"{name}, line {number}", error) from None
    if rest or is_line_open:
        yield number, rest + b"\n"
