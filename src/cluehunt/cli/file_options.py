"""The types of the options that name files, and the check that no output harms another file.

Files are told apart as the system does, so a link or a second spelling hides nothing. What the
shell has opened for standard input and standard output counts too.
"""

import os
import stat
import sys
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import IO, Any

import click

from cluehunt.errors import InputError
from cluehunt.formats.destinations import check_destination, is_plain_file


class InputFile(click.Path):
    """A file that the command reads. The reader words any error, so nothing is checked here."""

    def __init__(self) -> None:
        super().__init__(readable=False)


class OutputFile(click.Path):
    """A file that the command writes.

    With `in_place` it may take an input's place, as in `union a b -o a`, unless one of the options
    in `unless` is given: a count must not replace a list. One that `streams` is written while the
    input is still being read.
    """

    def __init__(
        self, *, in_place: bool = False, unless: tuple[str, ...] = (), streams: bool = False
    ) -> None:
        super().__init__(readable=False)
        self.in_place, self.unless, self.streams = in_place, unless, streams


def check_files(context: click.Context) -> None:
    """Refuse an output that cannot be written, or that would replace an input or an output."""
    inputs = {_of_stream(sys.stdin), *map(_of_path, _input_names(context))} - {None}
    taken: dict[Hashable, str] = {}
    for option in context.command.params:
        path, kind = context.params.get(str(option.name)), option.type
        if not isinstance(kind, OutputFile):
            continue
        if path == "-" or (path is None and option.name == "output"):
            name, file = "standard output", _of_stream(sys.stdout)
            if file in inputs and (kind.streams or not os.fstat(sys.stdout.fileno()).st_size):
                raise InputError("standard output is one of the inputs; send it to another file")
        elif path is None:
            continue
        else:
            check_destination(path)
            name, file = option.opts[-1], _of_path(path) if is_plain_file(path) else None
            if file in inputs and not (
                kind.in_place and not any(map(context.params.get, kind.unless))
            ):
                raise InputError(f"{path}: {name} would replace this input; name another file")
        if file and taken.setdefault(file, name) != name:
            raise InputError(f"{taken[file]} and {name} are the same file; name two")


def _input_names(context: click.Context) -> Iterator[str]:
    for option in context.command.params:
        if isinstance(option.type, InputFile) and (value := context.params[str(option.name)]):
            yield from (
                name for name in ([value] if isinstance(value, str) else value) if name != "-"
            )


def _of_path(path: str) -> Hashable:
    """What is the same for all the names of a file, even of one that is yet to be made."""
    try:
        return _identity(os.stat(path))  # noqa: PTH116
    except OSError:
        return os.path.realpath(path)


def _of_stream(stream: IO[Any] | None) -> Hashable:
    with suppress(OSError, ValueError):
        return _identity(os.fstat(stream.fileno())) if stream else None
    return None


def _identity(status: os.stat_result) -> Hashable:
    """None for a pipe or a device, which can be shared without harm."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
