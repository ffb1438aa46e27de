"""Printing a set, and what is left of one when a search does not finish."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import IO

import click

from cluehunt.batch import Batch
from cluehunt.cli.options import bundle, say, with_output
from cluehunt.errors import CluehuntError, UnfinishedError
from cluehunt.formats.output import is_plain_file, open_output, write_lines
from cluehunt.formats.reader import Listing
from cluehunt.moves.search import Search


@dataclass(frozen=True)
class SetOutput:
    output: str | None
    count: bool
    bare: bool

    def print(self, batches: Iterable[Batch], suffix: str = "") -> None:
        with open_output(self.output, suffix=suffix) as file:
            self.write(file, batches)

    def write(self, file: IO[bytes], batches: Iterable[Batch]) -> None:
        if self.count:
            file.write(b"%d\n" % sum(map(len, batches)))
            return
        for batch in batches:
            write_lines(file, batch, bare=self.bare)
            file.flush()


with_set_output = bundle(
    "out",
    SetOutput,
    [
        click.option("--count", is_flag=True, help="Print only the number of lines."),
        click.option("--bare", is_flag=True, help="Leave out the number of clues."),
        with_output,
    ],
)

with_stream = click.option(
    "--stream", is_flag=True, help="Print each result once, as it is found, unsorted."
)


def print_search(search: Search, listing: Listing, out: SetOutput, stream: bool) -> None:
    """Run a search to its end. If it stops short, print what it has and say how far it got."""
    streaming = stream and not out.count and not is_plain_file(out.output)
    try:
        # The file is opened first, so that a bad name does not come to light after hours.
        with open_output(out.output) as file, _progress(search) as batches:
            if streaming:
                out.write(file, batches)
                return
            for _ in batches:
                pass
            results = search.results.sorted()
            # From here on, an interruption must not print the results a second time.
            streaming = not is_plain_file(out.output)
            out.write(file, [results])
    except KeyboardInterrupt:
        say(f"cluehunt: interrupted. {_salvage(search, out, streaming)}")
        raise
    except UnfinishedError as error:
        cause = f"{listing.place(error.indices[0])}: {error.cause}"
        raise CluehuntError(f"{cause}\n{_salvage(search, out, streaming)}") from None


def _salvage(search: Search, out: SetOutput, printed: bool) -> str:
    finished, total = int(search.finished.sum()), len(search.finished)
    extent = f"The search is not complete: {finished:,} of {total:,} inputs are finished"
    if not finished:
        return extent
    if 0 < (leading := int(search.finished.argmin())) < finished:
        extent += f", among them the first {leading:,}"
    suffix = ".partial" if is_plain_file(out.output) else ""
    if not printed:
        out.print([search.results.sorted()], suffix)
    return f"{extent}; their results are in {out.output}{suffix}" if suffix else extent


@contextmanager
def _progress(search: Search) -> Iterator[Iterator[Batch]]:
    with closing(search.run()) as batches:
        if not sys.stderr.isatty():
            yield batches
            return
        from tqdm import tqdm

        def watched() -> Iterator[Batch]:
            for batch in batches:
                bar.update(int(search.finished.sum()) - bar.n)
                yield batch
            bar.close()

        with tqdm(total=len(search.finished), unit=" puzzles", delay=1, leave=False) as bar:
            yield watched()
