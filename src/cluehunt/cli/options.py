"""The options that commands share, and what they stand for."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import click

from cluehunt.cli.messages import say
from cluehunt.core.unavoidable import USUAL_SIZE
from cluehunt.formats.reader import Chunk, Listing, read_chunks
from cluehunt.sets.spill import SpillArea
from cluehunt.system.resources import MOST_THREADS

Command = Callable[..., None]

_NUMBER = r"(\d{1,20}(?:\.\d+)?)"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def parse_size(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    """A click callback that turns a size such as 500M or 1.5GiB into bytes."""
    if text is None:
        return None
    match = re.fullmatch(rf"{_NUMBER} ?(?:([KMGT])I?)?B?", text.upper(), re.ASCII)
    size = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else 0
    if size < 1:
        raise click.BadParameter(f"{text!r} is not a size; write one like 500M or 8G.")
    return size


def parse_time(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    """A click callback that turns a time such as 90, 10m or 1h30m into seconds."""
    if text is None:
        return None
    if re.fullmatch(_NUMBER, text, re.ASCII):
        return float(text)
    parts, part = text.lower().replace(" ", ""), rf"{_NUMBER}([smhdw])(?:ec|in|r)?"
    if not re.fullmatch(f"(?:{part})+", parts, re.ASCII):
        raise click.BadParameter(f"{text!r} is not a time; write one like 90s, 10m, 1h30m or 2d.")
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(part, parts))


@dataclass(frozen=True)
class Resources:
    """The values of --threads, --memory and --tmp. None stands for the default."""

    threads: int | None
    memory: int | None
    tmp: str | None

    @property
    def area(self) -> SpillArea:
        return SpillArea.of(self.memory, self.tmp)


@dataclass(frozen=True)
class Inputs:
    """The files that a command reads. With none, it reads standard input."""

    files: tuple[str, ...]
    skip_bad: bool = False

    def chunks(self, *, allow_clashes: bool = False, tags: bool = True) -> Iterator[Chunk]:
        """Stream the puzzles, in bounded memory."""
        files = self.files or ("-",)
        return read_chunks(
            files, allow_clashes=allow_clashes, note=say, skip_bad=self.skip_bad, tags=tags
        )

    def listing(self) -> Listing:
        """Read all the puzzles into memory, without their tags."""
        return Listing(self.chunks(tags=False))


def bundle(
    name: str, kind: type, options: Sequence[Callable[[Command], Command]]
) -> Callable[[Command], Command]:
    """A decorator that adds `options`, and passes their values as one dataclass called `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def bundled(**values: Any) -> None:
            fields = {field: values.pop(field) for field in kind.__annotations__}
            command(**values, **{name: kind(**fields)})

        decorated: Command = bundled
        for add in reversed(options):
            decorated = add(decorated)
        return decorated

    return decorate


with_directory = click.argument("directory", metavar="DIR")

with_skip_bad = click.option(
    "--skip-bad", is_flag=True, help="Report each damaged puzzle and go on, instead of stopping."
)

with_inputs = bundle(
    "inputs", Inputs, [click.argument("files", nargs=-1, metavar="[FILE]..."), with_skip_bad]
)

with_resources = bundle(
    "resources",
    Resources,
    [
        click.option(
            "--threads",
            type=click.IntRange(1, MOST_THREADS),
            metavar="N",
            help="Default: every core that this process may use.",
        ),
        click.option(
            "--memory",
            callback=parse_size,
            metavar="SIZE",
            help="Bound on tables and sets, such as 500M or 8G. Default: half of the memory.",
        ),
        click.option("--tmp", metavar="DIR", help="Where sets spill that pass --memory."),
    ],
)

with_output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write here, whole or not at all; compressed if named .gz, .zst, .xz or .bz2.",
)

with_max_size = click.option(
    "--max-size",
    type=int,
    default=USUAL_SIZE,
    show_default=True,
    metavar="N",
    help="Unavoidable sets of up to N cells.",
)

with_random_seed = click.option(
    "--random-seed", type=click.IntRange(0), metavar="N", help="Make the same random choices again."
)
