"""The types of the options that name files, and the check that no output harms another file.

Files are told apart as the system does, so a link or a second spelling hides nothing. What the
shell has opened for standard input and standard output counts too.
"""

import os
import stat
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import IO, Any, TypeAlias

import click

from cluehunt.errors import InputError
from cluehunt.formats.destinations import check_destination, is_plain_file
from cluehunt.system.messages import say

# A test of the values of a command's options, by their names.
OptionTest: TypeAlias = Callable[[Mapping[str, Any]], bool]


class InputFile(click.Path):
    """A file that the command reads. The reader words any error, so nothing is checked here."""

    def __init__(self) -> None:
        super().__init__(readable=False)


def unless(*names: str) -> OptionTest:
    """The test that none of these options is given."""
    return lambda options: not any(options[name] for name in names)


class OutputFile(click.Path):
    """A file that the command writes.

    It may replace an input, as in `union a b -o a`, only if the command's options pass the test
    `keeps_puzzles`. That is so when the output has every puzzle of the input, or a morph of it,
    whatever the input holds. An output that `streams` is written while the input is being read.
    """

    def __init__(
        self, *, keeps_puzzles: OptionTest = lambda _: False, streams: bool = False
    ) -> None:
        super().__init__(readable=False)
        self.keeps_puzzles, self.streams = keeps_puzzles, streams


def check_files(context: click.Context) -> None:
    """Refuse an output that cannot be written, or that would replace an input or an output."""
    inputs = {_of_stream(sys.stdin), *map(_of_input, _input_names(context))} - {None}
    taken: dict[Hashable, str] = {}
    for name, path, kind in _outputs(context):
        if path == "-":
            name, file = "standard output", _of_stream(sys.stdout)
            if file in inputs and (kind.streams or not os.fstat(sys.stdout.fileno()).st_size):
                raise InputError("standard output is one of the inputs; send it to another file")
        else:
            check_destination(path)
            file = _of_path(path) if is_plain_file(path) else None
            may_lose = context.params.get("skip_bad") or not kind.keeps_puzzles(context.params)
            if file in inputs and may_lose:
                cause = f"{name} would replace this input, and could lose what it holds"
                raise InputError(f"{path}: {cause}; name another file")
        if file and taken.setdefault(file, name) != name:
            raise InputError(f"{taken[file]} and {name} are the same file; name two")


def replaces(output: str | None, inputs: Iterable[str]) -> bool:
    """Whether writing to `output` would replace one of the files that are named in `inputs`."""
    return is_plain_file(output) and _of_path(output) in map(_of_input, inputs)


def note_for_input(name: str) -> Callable[[str], None]:
    """The function to tell of any lines that the reader leaves out of the input `name`.

    Such lines may hold puzzles in a form that we do not know. So if the running command is to
    replace that file, the function stops the command, before the file is touched.
    """

    def refuse(note: str) -> None:
        raise InputError(f"{note}; --output would replace this input, so name another file")

    return refuse if replaces(click.get_current_context().params.get("output"), [name]) else say


def _outputs(context: click.Context) -> Iterator[tuple[str, str, OutputFile]]:
    """The flag, the path and the type of each output. The path of standard output is `-`."""
    for option in context.command.params:
        path = context.params.get(str(option.name))
        if isinstance(option.type, OutputFile) and (path is not None or option.name == "output"):
            yield option.opts[-1], "-" if path is None else path, option.type
    if "output" not in context.params:  # As `hunt` has no -o, it always prints its finds.
        yield "", "-", OutputFile()


def _input_names(context: click.Context) -> Iterator[str]:
    for option in context.command.params:
        if value := context.params.get(str(option.name)):
            yield from _files_in(value, option.type, option.multiple or option.nargs < 0)


def _files_in(value: Any, kind: object, repeats: bool = False) -> Iterator[str]:
    """The input files in an option's value, which is a tuple of values if the option `repeats`."""
    if repeats:
        for one in value:
            yield from _files_in(one, kind)
    elif isinstance(kind, click.Tuple):  # Such as `--searched FILE MOVES`.
        for word, kind_of_word in zip(value, kind.types, strict=True):
            yield from _files_in(word, kind_of_word)
    elif isinstance(kind, InputFile):
        yield value


def _of_input(name: str) -> Hashable:
    return _of_stream(sys.stdin) if name == "-" else _of_path(name)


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
