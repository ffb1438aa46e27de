"""Reads and writes gzip, zstd, xz and bzip2.

xopen writes them, but for zstd. `compressing` and `_unpack_frames` say why it cannot do the rest.
Each library is imported only when a file needs it: xopen alone would add a tenth to the time of a
short command.
"""

import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

# The bytes of a stream, in pieces of any size.
Pieces: TypeAlias = Iterator[bytes]

PIECE_BYTES = 1 << 20
SIGNATURE_BYTES = 6
# Each format's suffix, its name in messages, and how its data begins. The second pattern for zstd
# is a skippable frame, which pzstd puts first.
_FORMATS = {
    ".gz": ("gzip", rb"\x1f\x8b"),
    ".zst": ("zstd", rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    ".xz": ("xz", rb"\xfd7zXZ\0"),
    ".bz2": ("bzip2", rb"BZh[1-9](?:1A|\x17r)"),
}
_USUAL_WINDOW = 128 << 20  # No preset of zstd or xz needs more, so this much is always allowed.
# A decompressor copies the input that follows its frame, so it is given little at a time.
_INPUT_BYTES = 1 << 16


class StreamError(Exception):
    """The bytes cannot be turned into text. Whoever catches this knows the file and the line."""


def damaged(kind: str, reason: object) -> StreamError:
    return StreamError(f"the {kind} data is damaged ({reason}); copy or download the file again")


def pieces_of(file: Any) -> Pieces:
    """The content of a buffered binary file. A pipe gives what it has, however little that is."""
    return iter(lambda: file.read1(PIECE_BYTES), b"")


def cut(pieces: Pieces, size: int) -> Pieces:
    """The same bytes, in pieces that are neither empty nor longer than `size`."""
    for piece in pieces:
        for start in range(0, len(piece), size):
            yield piece[start : start + size]


def suffix_by_content(head: bytes) -> str:
    """The suffix of the format whose data begins with `head`, or "" if there is none."""
    return next((suffix for suffix, (_, start) in _FORMATS.items() if re.match(start, head)), "")


def suffix_by_name(name: str) -> str:
    """The suffix of the format that a file's name asks for, or "" if there is none."""
    return next(filter(name.lower().endswith, _FORMATS), "")


def without_suffix(name: str) -> str:
    """The name of what a compressed file holds: `links.graphml` for `links.graphml.gz`."""
    return name[: len(name) - len(suffix_by_name(name))]


def suffix_for_rewriting(path: Path) -> str:
    """The format that the name asks for, or else the one in which the file is now."""
    if (suffix := suffix_by_name(path.name)) or not path.exists():
        return suffix
    with path.open("rb") as file:
        return suffix_by_content(file.read(SIGNATURE_BYTES))


def compressing(file: IO[bytes], suffix: str) -> AbstractContextManager[IO[bytes]]:
    """A stream that writes to `file` in the format of `suffix`. Closing it leaves `file` open."""
    if not suffix:
        return nullcontext(file)
    if suffix == ".zst":
        # xopen writes zstd without a checksum, and a changed digit would then go unnoticed.
        import zstandard

        compressor = zstandard.ZstdCompressor(write_checksum=True)
        return cast(IO[bytes], compressor.stream_writer(file, closefd=False))
    from xopen import xopen

    # With no threads, xopen starts no outside program. It puts no name or time in a gzip header.
    if suffix == ".gz":
        return cast(IO[bytes], _EvenWriter(xopen(file, "wb", 6, threads=0, format="gz")))
    return xopen(file, "wb", threads=0, format=suffix[1:])


class _EvenWriter(io.RawIOBase):
    """Hands its bytes on in writes of one size, so that equal results give equal gzip files.

    xopen compresses with zlib-ng, whose output depends on where each write ends.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._waiting = bytearray()

    def write(self, data: Any) -> int:
        self._waiting.extend(data)
        while len(self._waiting) >= PIECE_BYTES:
            self._stream.write(self._waiting[:PIECE_BYTES])
            del self._waiting[:PIECE_BYTES]
        return len(data)

    def close(self) -> None:
        if not self.closed:
            super().close()
            with self._stream:
                self._stream.write(self._waiting)


def decompressed(suffix: str, pieces: Pieces, memory: int) -> Pieces:
    """What `pieces` holds in the format of `suffix`. Its window may take a quarter of `memory`."""
    kind, window = _FORMATS[suffix][0], max(memory // 4, _USUAL_WINDOW)
    try:
        yield from _unpack_frames(pieces, lambda: _decompressor(kind, window))
    except EOFError:
        cause = f"the {kind} data is cut short; copy or download the file again"
        raise StreamError(cause) from None
    except (StreamError, MemoryError, ImportError):
        raise
    except Exception as error:  # Each library has an error class of its own, or several.
        if isinstance(error, OSError) and error.errno:
            raise  # It is the disk that failed, not the data.
        if "memory" in str(error).lower():
            raise StreamError(
                f"the {kind} data was packed with a window of over {window >> 20:,} MB, which is"
                " too much memory; raise `memory` to four times the window, or unpack it first"
            ) from None
        raise damaged(kind, error) from None


def _unpack_frames(pieces: Pieces, new_frame: Callable[[], Any]) -> Pieces:
    """Every frame of the data, a bounded piece at a time, and each piece as soon as it can be.

    xopen cannot do this. In xz and bzip2, it takes a damaged later frame, or the zeros that may
    pad a frame, for the end of the file, and says nothing. In xz and zstd, it lets the file ask for
    gigabytes of memory. In gzip and zstd, it waits for a pipe until it has a full buffer.
    """
    frame = new_frame()
    for piece in pieces:
        # The parts are joined, since the reader is slower on many short pieces.
        parts, size, is_full = [], 0, False
        for data in cut(iter([piece]), _INPUT_BYTES):
            while data or is_full:
                if frame.eof:
                    if not (data := data.lstrip(b"\0")):
                        break
                    frame = new_frame()
                parts.append(frame.decompress(data, PIECE_BYTES - size))
                size += len(parts[-1])
                # zlib hands back the input that it had no room to unpack. The others keep it.
                data = frame.unused_data if frame.eof else getattr(frame, "unconsumed_tail", b"")
                if is_full := size == PIECE_BYTES:
                    yield b"".join(parts)
                    parts, size = [], 0
        yield b"".join(parts)
    if not frame.eof:
        raise EOFError


def _decompressor(kind: str, window: int) -> Any:
    """A decompressor for one frame. It refuses one that needs a larger window."""
    if kind == "gzip":
        from zlib_ng import zlib_ng

        return zlib_ng.decompressobj(16 + zlib_ng.MAX_WBITS)
    if kind == "xz":
        import lzma

        return lzma.LZMADecompressor(lzma.FORMAT_XZ, window + PIECE_BYTES)
    if kind == "bzip2":
        import bz2

        return bz2.BZ2Decompressor()
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    bits = zstd.DecompressionParameter.window_log_max
    return zstd.ZstdDecompressor(options={bits: min(window.bit_length() - 1, bits.bounds()[1])})
