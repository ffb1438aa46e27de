"""The options that several commands share, and the objects that hold their values."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import click

from cluehunt.cli.file_options import InputFile, OutputFile, note_for_input, unless
from cluehunt.cli.typed_puzzle import is_typed, typed_chunk
from cluehunt.core.batch import Batch
from cluehunt.core.unavoidable import USUAL_SIZE
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import Chunk, read_chunks
from cluehunt.formats.skipping import OnSkip
from cluehunt.sets.spill import SpillArea
from cluehunt.system.messages import say

Callback = Callable[..., None]


@dataclass(frozen=True)
class Resources:
    """The values of --threads, --memory and --tmp. None stands for the default."""

    threads: int | None
    memory: int | None
    tmp: str | None

    @property
    def area(self) -> SpillArea:
        return SpillArea.of(self.memory, self.tmp)

    def words(self) -> list[str]:
        """Returns the options that give these values again, for a command that resumes a run."""
        memory = self.memory and size_text(self.memory)
        values = {"--threads": self.threads, "--memory": memory, "--tmp": self.tmp}
        return [str(word) for pair in values.items() if pair[1] is not None for word in pair]


def size_text(size: int) -> str:
    """Formats a number of bytes in the largest unit that divides it exactly, such as 300M."""
    power = max(power for power in range(5) if size % 1024**power == 0)
    return f"{size // 1024**power}{' KMGT'[power]}".strip()


def memory_option() -> int | None:
    """Returns the running command's --memory in bytes, or None. It also limits the reader."""
    return click.get_current_context().params.get("memory")


@dataclass(frozen=True)
class Inputs:
    """A command's inputs: names of files, or typed puzzles. With none, standard input is read."""

    files: tuple[str, ...]
    skip_bad: bool = False

    @property
    def on_skip(self) -> OnSkip:
        """Returns the callback for a puzzle that is well formed, but that the command cannot use.

        With --skip-bad the callback prints a note. Otherwise it is None, which makes such a puzzle
        an error.
        """
        return say if self.skip_bad else None

    def chunks(
        self, *, allow_clashes: bool = False, tags: Tags = Tags.REST, marks: bool = False
    ) -> Iterator[Chunk]:
        """Yields the puzzles in chunks, so that the memory used is bounded.

        `allow_clashes` accepts clues that break the rules, and `marks` accepts patterns, with `x`
        for a clue. `tags` says how much of each puzzle's line to keep.
        """
        for line, name in enumerate(self.files or ("-",), 1):
            if is_typed(name):
                yield typed_chunk(name, line, allow_clashes=allow_clashes, tags=tags, marks=marks)
                continue
            yield from read_chunks(
                [name],
                allow_clashes=allow_clashes,
                note=note_for_input(name),
                skip_bad=self.skip_bad,
                tags=tags,
                marks=marks,
                memory=memory_option(),
            )

    def batches(self) -> Iterator[Batch]:
        """Yields the puzzles in batches, without their tags or line numbers."""
        return (chunk.puzzles for chunk in self.chunks(tags=Tags.NONE))


def bundle(
    name: str, kind: Callable[..., object], options: Sequence[Callable[[Callback], Callback]]
) -> Callable[[Callback], Callback]:
    """Returns a decorator that adds `options` to a command, and bundles their values.

    The values are passed to `kind`, whose parameters are named after the options, and the command
    gets the result as its argument `name`. For example, `with_resources` turns --threads, --memory
    and --tmp into the one argument `resources`.
    """

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        def bundled(**values: Any) -> None:
            fields = {field: values.pop(field) for field in inspect.signature(kind).parameters}
            command(**values, **{name: kind(**fields)})

        decorated: Callback = bundled
        for add in reversed(options):
            decorated = add(decorated)
        return decorated

    return decorate


with_directory = click.argument("directory", metavar="DIR")

with_skip_bad = click.option(
    "--skip-bad",
    is_flag=True,
    help="Report each puzzle that is damaged or cannot be used, and go on instead of stopping.",
)

with_inputs = bundle(
    "inputs",
    Inputs,
    [click.argument("files", type=InputFile(), nargs=-1, metavar="[FILE]..."), with_skip_bad],
)

with_resources = bundle(
    "resources",
    Resources,
    [
        click.option(
            "--threads",
            type=int,
            metavar="N",
            help="Default: every core that this process may use.",
        ),
        click.option(
            "--memory",
            metavar="SIZE",
            help="Bound on tables and sets, such as 500M or 8G. Default: half of the memory.",
        ),
        click.option("--tmp", metavar="DIR", help="Where to keep sets that pass --memory."),
    ],
)


def output_option(kind: OutputFile) -> Callable[[Callback], Callback]:
    text = "Write here, whole or not at all; compressed if named .gz, .zst, .xz or .bz2."
    return click.option("-o", "--output", type=kind, metavar="FILE", help=text)


with_output = output_option(OutputFile())
# These are for commands that print as they read. The first is for those that print every input
# puzzle again, whose output may therefore replace an input. The second is for all the others.
with_line_output = output_option(OutputFile(keeps_puzzles=unless(), streams=True))
with_lossy_line_output = output_option(OutputFile(streams=True))

with_as_given = click.option(
    "--as-given", is_flag=True, help="Print the list's own lines, not canonical forms."
)

with_max_size = click.option(
    "--max-size",
    type=int,
    default=USUAL_SIZE,
    show_default=True,
    metavar="N",
    help="Unavoidable sets of up to N cells.",
)


def seed_option(text: str) -> Callable[[Callback], Callback]:
    return click.option("--seed", type=InputFile(), multiple=True, metavar="FILE", help=text)


with_random_seed = click.option(
    "--random-seed", type=click.IntRange(0), metavar="N", help="Make the same random choices again."
)
