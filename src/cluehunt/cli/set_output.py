"""Printing a set of puzzles, and the options that say how."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

import click

from cluehunt.cli.options import bundle, with_output
from cluehunt.core.batch import Keys
from cluehunt.formats.output import open_output, write_keys
from cluehunt.sets.merging import count


@dataclass(frozen=True)
class SetOutput:
    """Where and how a set is printed: the values of --output, --count and --bare."""

    output: str | None
    count: bool
    bare: bool

    def print(self, blocks: Iterable[Keys], suffix: str = "") -> None:
        """Open the output, with `suffix` added to its name, and write the set there."""
        with open_output(self.output, suffix=suffix) as file:
            self.write(file, blocks)

    def write(self, file: IO[bytes], blocks: Iterable[Keys]) -> None:
        if self.count:
            file.write(b"%d\n" % count(blocks))
        else:
            write_keys(file, blocks, bare=self.bare)


with_set_output = bundle(
    "out",
    SetOutput,
    [
        click.option("--count", is_flag=True, help="Print only the number of lines."),
        click.option("--bare", is_flag=True, help="Leave out the number of clues."),
        with_output,
    ],
)
