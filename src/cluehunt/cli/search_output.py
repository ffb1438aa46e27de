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
    places = InputLines(search.space)
    for chunk in inputs.chunks(tags=False):
        with located(chunk):
            search.add(chunk.puzzles)
        places.add(chunk)
    printer = _Printer(
        search, out, stream and not out.count and not is_plain_file(out.output), multi
    )
    try:
        printer.run(places)
    except KeyboardInterrupt:
        say(f"cluehunt: interrupted. {printer.salvage()}")
        raise
    except (_RefusedError, SchedulerError) as error:
        raise CluehuntError(f"{error}\n{printer.salvage()}") from None


class _RefusedError(Exception):
    """Leaves the output files unmade."""


class _Printer:
    def __init__(self, search: Search, out: SetOutput, streaming: bool, multi: str | None) -> None:
        self._search = search
        self._out = out
        self._streaming = streaming
        self._multi = None if multi is None else replace(out, output=multi, count=False)
        self._begun: list[SetOutput] = []  # What a pipe has had must not be printed again.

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

    def salvage(self) -> str:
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
            elif out and out not in self._begun:
                out.print(blocks)
        return f"{extent}; the results so far are in {' and '.join(files)}" if files else extent

    def _write(self, out: SetOutput, file: IO[bytes], blocks: Iterable[Keys]) -> None:
        self._begun.append(out)
        out.write(file, blocks)

    def _streamed(self, steps: Iterator[None], file: IO[bytes]) -> Iterator[None]:
        """Telling what is new reads all that was printed, so it gets a fifth of the time."""
        due = 0.0
        for step in steps:
            if time.monotonic() >= due:
                started = time.thread_time()
                self._out.write(file, self._search.take())
                file.flush()
                due = time.monotonic() + 4 * (time.thread_time() - started)
            yield step
