"""From a file or a pipe to blocks of whole lines, whatever their line endings."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, cast

from cluehunt.errors import InputError

LONGEST_LINE = 1 << 20
_BLOCK_BYTES = 1 << 20


def display_name(path: str) -> str:
    return "standard input" if path == "-" else path


def line_blocks(path: str) -> Iterator[tuple[int, bytes]]:
    """Yield the number of each block's first line, and the block. Every line ends with LF."""
    number, rest = 1, b""
    for piece in _unified_endings(_pieces(path)):
        first_end = piece.find(b"\n")
        if len(rest) + (len(piece) if first_end < 0 else first_end) > LONGEST_LINE:
            cause = "the line is longer than 1 MB; is this a list of puzzles?"
            raise InputError(f"{display_name(path)}, line {number}: {cause}")
        block, end, rest = (rest + piece).rpartition(b"\n")
        if end:
            yield number, (block.removeprefix(codecs.BOM_UTF8) if number == 1 else block) + end
            number += block.count(b"\n") + 1
    if rest:
        yield number, (rest.removeprefix(codecs.BOM_UTF8) if number == 1 else rest) + b"\n"


def _pieces(path: str) -> Iterator[bytes]:
    try:
        with _open(path) as file:
            while piece := cast(io.BufferedReader, file).read1(_BLOCK_BYTES):
                yield piece
    except OSError as error:
        raise InputError(f"{display_name(path)}: cannot be read: {error.strerror}") from None


def _open(path: str) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb")


def _unified_endings(pieces: Iterator[bytes]) -> Iterator[bytes]:
    after_return = False
    for piece in pieces:
        text = piece.removeprefix(b"\n") if after_return else piece
        after_return = piece.endswith(b"\r")
        yield text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
