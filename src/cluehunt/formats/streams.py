"""From a file or a pipe to blocks of whole lines, whatever its packing, encoding and endings."""

import codecs
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from cluehunt.errors import InputError
from cluehunt.formats import compression
from cluehunt.formats.compression import Pieces, StreamError, peek, pieces_of, unpack

# The number of each block's first line, and the block. Every line ends with LF.
Blocks: TypeAlias = Iterator[tuple[int, bytes]]

LONGEST_LINE = 1 << 20
# A byte-order mark, or two characters that are ASCII in that encoding.
_WIDE_ENCODINGS = {
    rb"\xff\xfe\0\0": "utf-32-le",
    rb"\0\0\xfe\xff": "utf-32-be",
    rb"\xff\xfe|[\t-~]\0[\t-~]\0": "utf-16-le",
    rb"\xfe\xff|\0[\t-~]\0[\t-~]": "utf-16-be",
}


def display_name(path: str) -> str:
    return "standard input" if path == "-" else path


def line_blocks(path: str, *, longest_line: int = LONGEST_LINE) -> Blocks:
    """The lines of a file. In a zip archive, each member's are numbered from 1."""
    for _, blocks in texts(path, longest_line=longest_line):
        yield from blocks


def texts(path: str, *, longest_line: int = LONGEST_LINE) -> Iterator[tuple[str, Blocks]]:
    """The name and lines of the file, or of each member of a zip archive."""
    _keep_freed_memory()
    try:
        with _open(path) as file:
            _widen_pipe(file)
            whole = file if file.seekable() and file.tell() == 0 else None
            for name, pieces in unpack(display_name(path), pieces_of(file), whole):
                yield name, _blocks(name, pieces, longest_line)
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


def _blocks(name: str, pieces: Pieces, longest_line: int) -> Blocks:
    number, rest = 1, b""
    # No piece is longer than a line may be, so only a piece's first line can be too long.
    size = min(longest_line, compression.PIECE_BYTES)
    try:
        for piece in _unified_endings(_cut(_without_mark(_narrowed(pieces)), size)):
            end = piece.rfind(b"\n") + 1
            if len(rest) + (piece.find(b"\n") if end else len(piece)) > longest_line:
                limit = f"{longest_line / 2**20:.3g} MB"
                raise StreamError(f"the line is longer than {limit}; is this the right file?")
            if not end:
                rest += piece
                continue
            block, rest = rest + memoryview(piece)[:end], piece[end:]
            yield number, block
            number += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
    except (OSError, StreamError) as error:
        raise _unreadable(f"{name}, line {number}", error) from None
    if rest:
        yield number, rest + b"\n"


def _narrowed(pieces: Pieces) -> Pieces:
    """UTF-16 and UTF-32 become UTF-8. All other bytes stay, so that tags keep their encoding."""
    head, pieces = peek(pieces, 4)
    encoding = next((name for mark, name in _WIDE_ENCODINGS.items() if re.match(mark, head)), None)
    if encoding is None:
        yield from pieces
        return
    try:
        for text in codecs.iterdecode(pieces, encoding, "surrogatepass"):
            yield text.encode(errors="surrogatepass")
    except UnicodeDecodeError:
        kind = encoding[:6].upper()
        raise StreamError(f"the {kind} text is cut short or damaged; save it again") from None


def _without_mark(pieces: Pieces) -> Pieces:
    _, pieces = peek(pieces, len(codecs.BOM_UTF8))
    yield next(pieces).removeprefix(codecs.BOM_UTF8)
    yield from pieces


def _cut(pieces: Pieces, size: int) -> Pieces:
    for piece in pieces:
        for start in range(0, len(piece), size):
            yield piece[start : start + size]


def _unified_endings(pieces: Pieces) -> Pieces:
    after_return = False
    for piece in pieces:
        text = piece.removeprefix(b"\n") if after_return else piece
        after_return = piece.endswith(b"\r")
        yield _with_line_feeds(text) if b"\r" in text else text


def _with_line_feeds(text: bytes) -> bytes:
    data = np.frombuffer(text, np.uint8)
    if np.array_equal(data[:-1] == ord("\r"), data[1:] == ord("\n")):
        # CRLF throughout. Deleting one byte is several times faster than replacing two.
        return text.replace(b"\r", b"") + (b"\n" if text.endswith(b"\r") else b"")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
