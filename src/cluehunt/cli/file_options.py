"""The types of the options that name files, and the check that no output harms another file.

Files are compared by device and inode, so a link or another spelling of a path is recognised as the
same file. A file that the shell has redirected to standard input or standard output counts too.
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

# A predicate on a command's options, which it gets as a mapping from their names to their values.
OptionTest: TypeAlias = Callable[[Mapping[str, Any]], bool]


class InputFile(click.Path):
    """A file that the command reads. click checks nothing, since the reader reports any error."""

    def __init__(self) -> None:
        super().__init__(readable=False)


def unless(*names: str) -> OptionTest:
    """Returns a predicate that is true if none of the options `names` is given."""
    return lambda options: not any(options[name] for name in names)


class OutputFile(click.Path):
    """A file that the command writes.

    The file may also be an input, as in `union a b -o a`, only if `keeps_puzzles` is true of the
    command's options. That predicate should be true when the output is sure to hold every puzzle of
    the input, or a morph of it. `streams` says that the output is written while the input is still
    being read.
    """

    def __init__(
        self, *, keeps_puzzles: OptionTest = lambda _: False, streams: bool = False
    ) -> None:
        super().__init__(readable=False)
        self.keeps_puzzles, self.streams = keeps_puzzles, streams


def check_files(context: click.Context) -> None:
    """Refuses an output that is unwritable, could destroy an input, or is also another output."""
    inputs = {_of_stream(sys.stdin), *map(_of_input, _input_names(context))} - {None}
    taken: dict[Hashable, str] = {}
    for name, path, kind in _outputs(context):
        if path == "-":
            name, file = "standard output", _of_stream(sys.stdout)
            # A command that streams would read its own output. If the file is empty, the shell's
            # `>` may already have wiped the input.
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
    """Returns whether writing to `output` would replace one of the files named in `inputs`."""
    return is_plain_file(output) and _of_path(output) in map(_of_input, inputs)


def note_for_input(name: str) -> Callable[[str], None]:
    """Returns the callback that the reader calls about lines of the file `name` that it skips.

    Usually the callback prints the reader's note. But a skipped line may hold a puzzle in an
    unknown format. So if the running command's --output is to replace this file, the callback
    raises `InputError` instead, before the file is touched.
    """

    def refuse(note: str) -> None:
        raise InputError(f"{note}; --output would replace this input, so name another file")

    return refuse if replaces(click.get_current_context().params.get("output"), [name]) else say


def _outputs(context: click.Context) -> Iterator[tuple[str, str, OutputFile]]:
    """Yields the flag, the path and the type of each output. Standard output has the path `-`."""
    for option in context.command.params:
        path = context.params.get(str(option.name))
        if isinstance(option.type, OutputFile) and (path is not None or option.name == "output"):
            yield option.opts[-1], "-" if path is None else path, option.type
    # A command without -o, such as `hunt`, may still print to standard output.
    if "output" not in context.params:
        yield "", "-", OutputFile()


def _input_names(context: click.Context) -> Iterator[str]:
    for option in context.command.params:
        if value := context.params.get(str(option.name)):
            yield from _files_in(value, option.type, option.multiple or option.nargs < 0)


def _files_in(value: Any, kind: object, repeats: bool = False) -> Iterator[str]:
    """Yields the input files in an option's `value`, which is a tuple if the option `repeats`."""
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
    """Returns a key that is equal for all the names of one file, even if it does not exist yet."""
    try:
        return _identity(os.stat(path))  # noqa: PTH116
    except OSError:
        return os.path.realpath(path)


def _of_stream(stream: IO[Any] | None) -> Hashable:
    with suppress(OSError, ValueError):
        return _identity(os.fstat(stream.fileno())) if stream else None
    return None


def _identity(status: os.stat_result) -> Hashable:
    """Returns the device and inode that identify a regular file.

    Returns None for a pipe or a device, which inputs and outputs can share without harm.
    """
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
