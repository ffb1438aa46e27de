"""Reads and writes gzip, zstd, xz and bzip2, with the standard library.

A file that is read is recognised by its first bytes, whatever its name. It may consist of several
frames, which are compressed streams joined end to end, and every frame is read. Each format's
module is imported only when a file needs it, so that commands start quickly.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from types import ModuleType
from typing import IO, Any, TypeAlias, cast

# The bytes of a stream, in pieces of any size.
Pieces: TypeAlias = Iterator[bytes]

PIECE_BYTES = 1 << 20
SIGNATURE_BYTES = 6
OTHER_DOCUMENT = "it is a document, or a workbook that is not .xlsx; save it as CSV or as text"
# For each suffix, the format's name and a pattern for its first bytes. The second pattern for zstd
# is a skippable frame, which pzstd puts first.
_FORMATS = {
    ".gz": ("gzip", rb"\x1f\x8b"),
    ".zst": ("zstd", rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    ".xz": ("xz", rb"\xfd7zXZ\0"),
    ".bz2": ("bzip2", rb"BZh[1-9](?:1A|\x17r)"),
}
# The window is the recent output that a decompressor must keep in memory. No preset of zstd or xz
# needs a window of more bytes than this, so this size is always allowed.
_USUAL_WINDOW = 128 << 20
# A decompressor copies all the input that follows its frame, so it is given short pieces.
_INPUT_BYTES = 1 << 16
_GZIP_LEVEL = 4  # Level 6 is several times slower, and saves only 3 to 10%.


class StreamError(Exception):
    """The rest of a file cannot be read. The code that catches this adds the file and the line."""


def damaged(kind: str, reason: object) -> StreamError:
    return StreamError(f"the {kind} data is damaged ({reason}); copy or download the file again")


def pieces_of(file: Any) -> Pieces:
    """Returns the bytes of a buffered binary file in pieces, without waiting for a pipe to fill."""
    return iter(lambda: file.read1(PIECE_BYTES), b"")


def cut(pieces: Pieces, size: int) -> Pieces:
    """Yields the same bytes in pieces that are neither empty nor longer than `size`."""
    for piece in pieces:
        for start in range(0, len(piece), size):
            yield piece[start : start + size]


def suffix_by_content(head: bytes) -> str:
    """Returns the suffix of the format whose data begins with `head`, or "" if there is none."""
    return next((suffix for suffix, (_, start) in _FORMATS.items() if re.match(start, head)), "")


def suffix_by_name(name: str) -> str:
    """Returns the compression suffix with which `name` ends, such as ".gz", or else ""."""
    return next(filter(name.lower().endswith, _FORMATS), "")


def without_suffix(name: str) -> str:
    """Removes a compression suffix: `links.graphml.gz` becomes `links.graphml`."""
    return name[: len(name) - len(suffix_by_name(name))]


def suffix_for_rewriting(path: Path) -> str:
    """Returns the compression suffix of the file's name, or else that of its present content."""
    if (suffix := suffix_by_name(path.name)) or not path.exists():
        return suffix
    with path.open("rb") as file:
        return suffix_by_content(file.read(SIGNATURE_BYTES))


def import_zstd() -> ModuleType:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd


def compressing(file: IO[bytes], suffix: str) -> AbstractContextManager[IO[bytes]]:
    """Opens a stream that compresses into `file`, in the format that `suffix` names.

    With any other suffix, such as "", the stream is `file` itself. Leaving the context leaves
    `file` open.
    """
    if suffix == ".gz":
        import gzip

        # With no name or time in the header, equal content gives equal files.
        return cast(IO[bytes], gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0))
    if suffix == ".xz":
        import lzma

        return lzma.LZMAFile(file, "wb")
    if suffix == ".bz2":
        import bz2

        return bz2.BZ2File(file, "wb")
    if suffix == ".zst":
        zstd = import_zstd()
        stream = zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: True})
        stream.write(b"")  # This starts a frame. The zstd program refuses a file that has none.
        return cast(IO[bytes], stream)
    return nullcontext(file)


def decompressed(suffix: str, pieces: Pieces, memory: int) -> Pieces:
    """Yields the decompressed bytes of `pieces`, which are in the format that `suffix` names.

    The window of zstd or xz may take a quarter of `memory` bytes, or 128 MB if that is more. So a
    file with a window of 2 GB may need a `memory` of 8 GB. Raises `StreamError` if the data is
    damaged, is cut short, or needs a larger window.
    """
    kind, window = _FORMATS[suffix][0], max(memory // 4, _USUAL_WINDOW)
    try:
        yield from _decompress_frames(pieces, lambda: _decompressor(kind, window))
    except EOFError:
        cause = f"the {kind} data is cut short; copy or download the file again"
        raise StreamError(cause) from None
    except (StreamError, MemoryError, ImportError):
        raise
    except Exception as error:  # Each format's module has its own error classes.
        if isinstance(error, OSError) and error.errno:
            raise  # The disk failed, and the data may be sound.
        if "memory" in str(error).lower():
            raise StreamError(
                f"the {kind} data was packed with a window of over {window >> 20:,} MB, which is"
                " too much memory; raise `memory` to four times the window, or unpack it first"
            ) from None
        raise damaged(kind, error) from None


def _decompress_frames(pieces: Pieces, new_decompressor: Callable[[], Any]) -> Pieces:
    """Yields the content of every frame as it arrives, at most `PIECE_BYTES` at a time.

    `LZMAFile` and `BZ2File` would silently take a damaged later frame for the end of the file.
    """
    frame = new_decompressor()
    for piece in pieces:
        # The parts are joined, because the parser is slower on many short pieces.
        parts, size, is_full = [], 0, False
        for data in cut(iter([piece]), _INPUT_BYTES):
            while data or is_full:
                if frame.eof:
                    if not (data := data.lstrip(b"\0")):  # Zeros may pad a frame.
                        break
                    frame = new_decompressor()
                parts.append(frame.decompress(data, PIECE_BYTES - size))
                size += len(parts[-1])
                # zlib returns the input that it has not used yet. The other modules keep it.
                data = frame.unused_data if frame.eof else getattr(frame, "unconsumed_tail", b"")
                if is_full := size == PIECE_BYTES:
                    yield b"".join(parts)
                    parts, size = [], 0
        yield b"".join(parts)
    if not frame.eof:
        raise EOFError


def _decompressor(kind: str, window: int) -> Any:
    """Returns a decompressor for one frame, whose window may take up to `window` bytes."""
    if kind == "gzip":
        import zlib

        return zlib.decompressobj(16 + zlib.MAX_WBITS)  # 16 selects gzip.
    if kind == "xz":
        import lzma

        return lzma.LZMADecompressor(lzma.FORMAT_XZ, window + PIECE_BYTES)
    if kind == "bzip2":
        import bz2

        return bz2.BZ2Decompressor()
    zstd = import_zstd()
    bits = zstd.DecompressionParameter.window_log_max
    return zstd.ZstdDecompressor(options={bits: min(window.bit_length() - 1, bits.bounds()[1])})
