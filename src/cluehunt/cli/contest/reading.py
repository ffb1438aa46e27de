"""Reads a contest's input, and says where a fault in it lies."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import lexists
from typing import TYPE_CHECKING

from cluehunt.cli.options import memory_option
from cluehunt.cli.typed_puzzle import TYPED_INPUT
from cluehunt.errors import InputError
from cluehunt.formats.streams import display_name, texts

if TYPE_CHECKING:
    from cluehunt.contest import ContestError

MOST_BYTES = 32 << 20
TYPED_CELLS = "the cells"  # Stands for a file's name where the input came as arguments.
# Matches an argument that looks like typed input: several lines, a hexadecimal packet, a row of a
# map, a snailfish number or a target area.
_TYPED = re.compile(r"\n|^[0-9A-Fa-f]{4,}$|^\s*\[.*,|\bx\s*=.*\.\.")
_FILE_LIKE = re.compile(r"[a-z./]")


def typed_or_read(arguments: tuple[str, ...]) -> tuple[str, str]:
    """Returns the name and the text of the input, which is either a file or typed `arguments`.

    Each typed argument is one line. A single argument is taken for a file's name if that file
    exists, or if it does not look like a contest's input, so that a mistyped name is reported as a
    missing file.
    """
    path = arguments[0]
    if len(arguments) == 1 and (lexists(path) or not _TYPED.search(path)):
        return display_name(path), read_text(path)
    if any(map(lexists, filter(_FILE_LIKE.search, arguments))):
        raise InputError("give one file, or type the input; not both, and not several files")
    text = "\n".join(arguments)
    return TYPED_INPUT, (" ".join(arguments) if text.startswith("target\n") else text) + "\n"


def read_text(path: str) -> str:
    """Returns the whole text of a file, which may be compressed, or of standard input for `-`."""
    data = bytearray()
    for index, (name, blocks) in enumerate(texts(path, memory_option())):
        if index:
            raise InputError(f"{name}: a second file in the archive; unpack the one to solve")
        for _, block in blocks:
            data += block
            if len(data) > MOST_BYTES:
                raise InputError(f"{name}: the input is over the limit of {MOST_BYTES >> 20} MB")
    return data.decode(errors="replace")


@contextmanager
def naming_source(name: str) -> Iterator[None]:
    """Turns a solver's `ContestError` into an `InputError` that starts with the input's `name`."""
    from cluehunt.contest import ContestError

    try:
        yield
    except ContestError as error:
        raise InputError(error_text(name, error)) from None


def error_text(name: str, error: "ContestError") -> str:
    """Returns a message with the input's `name`, the line number if there is one, and the cause."""
    has_line = error.line is not None and name != TYPED_CELLS
    return f"{name}, {error}" if has_line else f"{name}: {error.cause}"
