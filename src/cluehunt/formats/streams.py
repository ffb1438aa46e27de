"""Turns a file or a pipe into blocks of whole lines, with LF endings.

A chain of generators decompresses the bytes, decodes them, and cuts them at line ends. No step
waits to fill a buffer, so a line from a pipe is passed on as soon as it arrives.

A file may be packed with gzip, zstd, xz, bzip2 or zip, whatever its name, in up to four layers. 7z,
RAR, PDF and `.xls` files are refused, with advice on what to do instead. Lines may end in LF, CRLF
or CR. UTF-16 and UTF-32 are converted to UTF-8, tags included. UTF-8, and any other encoding that
extends ASCII, is passed on unchanged.
"""

import codecs
import io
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

# Each block comes with the number of its first line, and ends with LF. The exception is a line
# longer than `LONGEST_LINE`, which is split over several blocks.
Blocks: TypeAlias = Iterator[tuple[int, bytes]]

LONGEST_LINE = 1 << 20  # In bytes, after unpacking. Only JSON and XML may have longer lines.
_MOST_LAYERS = 4
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# The first bytes of formats that are not read, each with its error message.
_UNSUPPORTED = {
    b"7z\xbc\xaf": "it is a 7z archive; unpack it first",
    b"Rar!\x1a": "it is a RAR archive; unpack it first",
    b"\xd0\xcf\x11\xe0": compression.OTHER_DOCUMENT,
    b"%PDF-": "it is a PDF file; copy its text into a text file",
}


def display_name(path: str) -> str:
    return "standard input" if path == "-" else path


def texts(path: str, memory: int | None = None) -> Iterator[tuple[str, Blocks]]:
    """Yields the name and the blocks of the file `path`, or of each file in a zip archive.

    `-` is standard input. `memory`, in bytes, limits the window of a compressed file. Raises
    `InputError` if the file cannot be opened, unpacked or decoded.
    """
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
    """Makes glibc reuse the memory of each block's arrays, which avoids many page faults.

    Freeing one large array raises glibc's threshold for returning memory to the system (see
    M_MMAP_THRESHOLD in mallopt(3)). The array is never touched, so it costs nothing.
    """
    np.empty(16 << 20, np.uint8)


def _widen_pipe(file: IO[bytes]) -> None:
    """Enlarges a pipe's buffer on Linux, because large blocks are parsed faster."""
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
    """Returns the first `size` bytes, and a stream that still has all the bytes of `pieces`."""
    head = b""
    while len(head) < size and (piece := next(pieces, None)) is not None:
        head += piece
    return head[:size], chain([head], pieces)


def _unpack(
    name: str, pieces: Pieces, memory: int, file: IO[bytes] | None = None, layers: int = 0
) -> Iterator[tuple[str, Pieces]]:
    """Yields the name and the unpacked content of each file in `pieces`.

    `file`, if given, has the same bytes in seekable form. `layers` counts the layers of packing
    that have been removed already.
    """
    if layers > _MOST_LAYERS:
        raise StreamError(f"it is packed more than {_MOST_LAYERS} times over; unpack it first")
    head, pieces = _peek(pieces, compression.SIGNATURE_BYTES)
    for signature, cause in _UNSUPPORTED.items():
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
    """Converts UTF-16 and UTF-32 to UTF-8. Other text is unchanged, so tags keep their encoding."""
    head, pieces = _peek(pieces, 4)
    encoding = json.detect_encoding(head)  # UTF-8, UTF-16 or UTF-32, with or without a BOM.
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
    """Turns CRLF and CR into LF. `io.TextIOWrapper` would too, but it stalls on a slow pipe.

    A CR that ends a piece ends its line at once, so an LF that starts the next piece is dropped.
    """
    decoder, after_cr = io.IncrementalNewlineDecoder(None, translate=True), False
    for piece in pieces:
        text = piece.removeprefix(b"\n") if after_cr else piece
        after_cr = piece.endswith(b"\r")
        if b"\r" not in text:
            yield text
        elif _has_only_crlf(text):  # The decoder would slow a Windows list down by a quarter.
            yield text.replace(b"\r", b"") + (b"\n" if after_cr else b"")
        else:  # Latin-1 gives each byte one character, so no other byte changes.
            yield decoder.decode(text.decode("latin-1"), final=True).encode("latin-1")


def _has_only_crlf(text: bytes) -> bool:
    data = np.frombuffer(text, np.uint8)
    return np.array_equal(data[:-1] == ord("\r"), data[1:] == ord("\n"))


def _blocks(name: str, pieces: Pieces) -> Blocks:
    """Cuts the text after the last LF of each piece, and numbers the lines."""
    number, rest, is_line_open = 1, b"", False
    try:
        # No piece is longer than `LONGEST_LINE`, so only its first line can be too long.
        for piece in _with_line_feeds(compression.cut(pieces, LONGEST_LINE)):
            end = piece.rfind(b"\n") + 1
            first_end = piece.find(b"\n") if end else len(piece)
            if len(rest) + first_end > LONGEST_LINE:
                yield number, rest + piece[:first_end]
                rest, piece, is_line_open = b"", piece[first_end:], True
                end = piece.rfind(b"\n") + 1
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
