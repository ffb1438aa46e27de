"""Printing the results of a search, or those found so far if it does not finish."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from typing import IO

import click

from cluehunt.cli.messages import say
from cluehunt.cli.options import Inputs
from cluehunt.cli.set_output import SetOutput
from cluehunt.core.batch import Keys
from cluehunt.errors import CluehuntError, SchedulerError
from cluehunt.formats.output import is_plain_file, open_output
from cluehunt.formats.reader import located
from cluehunt.moves.search import Search
from cluehunt.sets.input_lines import InputLines
from cluehunt.system.progress import Progress

with_stream = click.option(
    "--stream", is_flag=True, help="Print each result once, as it is found, unsorted."
)


def print_search(
    search: Search, inputs: Inputs, out: SetOutput, stream: bool, multi: str | None = None
) -> None:
    """Run a search to its end. If it stops short, print what it has and say how far it got."""
    places = InputLines(search.area)
    for chunk in inputs.chunks(tags=False):
        with located(chunk):
            search.add(chunk.puzzles)
        places.add(chunk)
    printer = _SearchPrinter(
        search, out, stream and not out.count and not is_plain_file(out.output), multi
    )
    try:
        printer.run(places)
    except KeyboardInterrupt:
        say(f"cluehunt: interrupted. {printer.save_partial_results()}")
        raise
    except (_RefusedError, SchedulerError) as error:
        raise CluehuntError(f"{error}\n{printer.save_partial_results()}") from None


class _RefusedError(Exception):
    """A move passed its limit on an input. Raising this keeps the output files from being made."""


class _SearchPrinter:
    """Runs a search and writes its results.

    `multi` names the file of `--multi`, which takes the puzzles with several solutions.
    """

    def __init__(self, search: Search, out: SetOutput, streaming: bool, multi: str | None) -> None:
        self._search = search
        self._out = out
        self._streaming = streaming
        self._multi = None if multi is None else replace(out, output=multi, count=False)
        self._written_to: list[SetOutput] = []  # A pipe must not get the same results twice.

    def run(self, places: InputLines) -> None:
        search, out, multi = self._search, self._out, self._multi
        # The files are opened first, so that a bad name does not come to light after hours.
        with (
            nullcontext() if multi is None else open_output(multi.output) as multi_file,
            open_output(out.output) as file,
        ):
            with closing(search.run()) as steps, Progress() as progress:
                progress.start_bar(total=search.total, unit=" puzzles", delay=1)
                for _ in self._streamed(steps, file) if self._streaming else steps:
                    progress.advance(search.sweep.finished)
            if refused := search.sweep.refused:
                raise _RefusedError(f"{places.place(min(refused))}: {search.move.limit}")
            self._write(out, file, search.results())
            if multi and multi_file:
                file.flush()
                self._write(multi, multi_file, search.multi)

    def save_partial_results(self) -> str:
        """Write out what was found, and return a message that says how far the search got.

        Results that were meant for a file go to FILE.partial, so that they cannot be taken for all.
        """
        search, sweep = self._search, self._search.sweep
        extent = (
            f"The search is not complete: {sweep.finished:,} of {search.total:,} inputs"
            " are finished"
        )
        if 0 < sweep.leading < sweep.finished:
            extent += f", among them the first {sweep.leading:,}"
        if not sweep.finished and next(search.results(), None) is None:
            return extent
        files = []
        for out, blocks in ((self._out, search.results()), (self._multi, search.multi)):
            if out and is_plain_file(out.output):
                out.print(blocks, ".partial")
                files.append(f"{out.output}.partial")
            elif out and out not in self._written_to:
                out.print(blocks)
        return f"{extent}; the results so far are in {' and '.join(files)}" if files else extent

    def _write(self, out: SetOutput, file: IO[bytes], blocks: Iterable[Keys]) -> None:
        self._written_to.append(out)
        out.write(file, blocks)

    def _streamed(self, steps: Iterator[None], file: IO[bytes]) -> Iterator[None]:
        """Pass the steps on, and between them print the results that are new.

        To tell which are new, the search reads all that was printed before. That grows slow, so
        each time we wait four times as long as it took, which keeps it to a fifth of the run.
        """
        due = 0.0
        for step in steps:
            if time.monotonic() >= due:
                started = time.thread_time()
                self._out.write(file, self._search.take())
                file.flush()
                due = time.monotonic() + 4 * (time.thread_time() - started)
            yield step
