"""Printing a set of puzzles, and the options that say how."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import click

from cluehunt.cli.file_options import OutputFile
from cluehunt.cli.options import Callback, bundle, output_option
from cluehunt.core.batch import Keys
from cluehunt.formats.output import open_output, write_keys
from cluehunt.sets.merging import count


@dataclass(frozen=True)
class SetOutput:
    """Where and how a set is printed: the values of --output, --count and --bare."""

    output: str | None
    count: bool
    bare: bool

    def print(self, blocks: Iterable[Keys], instead: Path | None = None) -> None:
        """Writes the puzzles in `blocks` to the output, or to the file `instead` if given."""
        with open_output(self.output, instead=instead) as file:
            self.write(file, blocks)

    def write(self, file: IO[bytes], blocks: Iterable[Keys]) -> None:
        if self.count:
            file.write(b"%d\n" % count(blocks))
        else:
            write_keys(file, blocks, bare=self.bare)


def set_output_options(kind: OutputFile) -> Callable[[Callback], Callback]:
    """Returns a decorator that adds --count, --bare and an --output of the type `kind`.

    The command gets their values as its argument `out`, a `SetOutput`.
    """
    return bundle(
        "out",
        SetOutput,
        [
            click.option("--count", is_flag=True, help="Print only the number of lines."),
            click.option("--bare", is_flag=True, help="Leave out the number of clues."),
            output_option(kind),
        ],
    )


with_set_output = set_output_options(OutputFile())
