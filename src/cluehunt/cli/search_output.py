"""Runs a search and prints its results, or the results so far if it does not finish."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta

import click

from cluehunt.cli.options import Inputs, bundle
from cluehunt.cli.set_output import SetOutput
from cluehunt.core.batch import Keys
from cluehunt.core.wording import counted
from cluehunt.errors import CluehuntError
from cluehunt.formats.destinations import is_plain_file, unused_partial
from cluehunt.formats.findings import Tags
from cluehunt.formats.output import STANDARD_OUTPUT, open_output
from cluehunt.formats.skipping import accepted_parts
from cluehunt.moves.search import Collector
from cluehunt.sets.input_lines import InputLines
from cluehunt.system.messages import say
from cluehunt.system.progress import SHARE_BAR, Progress

_LONGEST_ESTIMATE = timedelta(days=1000).total_seconds()


@dataclass(frozen=True)
class SearchStyle:
    """The values of --stream and --in-place."""

    stream: bool
    in_place: bool


with_search_style = bundle(
    "style",
    SearchStyle,
    [
        click.option(
            "--stream", is_flag=True, help="Print each result once, as it is found, unsorted."
        ),
        click.option(
            "--in-place", is_flag=True, help="Print the results as they lie, not in canonical form."
        ),
    ],
)


def print_search(
    search: Collector,
    inputs: Inputs,
    out: SetOutput,
    style: SearchStyle,
    multi: str | None = None,
    *,
    marks: bool = False,
) -> None:
    """Runs `search` on `inputs`, and writes the results to `out`.

    If anything stops the search early, the results so far are saved, and a message says how far it
    got. `multi` names a file for the results that have several solutions. `marks` lets the inputs
    have `x` for a clue whose digit is open.
    """
    search.placed(style.in_place)
    places = InputLines(search.area)
    for chunk in inputs.chunks(tags=Tags.NONE, marks=marks):
        for part in accepted_parts(chunk, search.add, inputs.on_skip):
            places.add(part)
    printer = _SearchPrinter(search, out, multi)
    try:
        printer.search(style.stream and not out.count and not is_plain_file(out.output))
        if refusal := search.refusal():
            raise CluehuntError(f"{places.place(refusal[1][0])}: {refusal[0]}")
        printer.write_results()
    except BrokenPipeError as error:
        if error.filename == STANDARD_OUTPUT and not printer.owes_multis:
            raise
        cause = f"{error.filename} was closed before all was written"
        raise CluehuntError(f"{cause}\n{printer.save_partial_results()}") from None
    except CluehuntError as error:
        raise CluehuntError(f"{error}\n{printer.save_partial_results()}") from None
    except BaseException as error:
        event = "interrupted" if isinstance(error, KeyboardInterrupt) else "stopped"
        say(f"cluehunt: {event}. {printer.save_partial_results()}")
        raise


def _share_line(done: float, total: int, seconds: float) -> str:
    share = f"{done / max(total, 1):.1%} done"
    if not done:
        return share
    if (left := seconds * (total / done - 1)) > _LONGEST_ESTIMATE:
        return f"{share}, years left"
    return f"{share}, about {timedelta(seconds=round(left))} left"


class _SearchPrinter:
    """Runs a search and writes its results.

    `multi` names the file of `--multi`, which takes the puzzles with several solutions.
    """

    def __init__(self, search: Collector, out: SetOutput, multi: str | None) -> None:
        self._search = search
        self._out = out
        self._multi = None if multi is None else replace(out, output=multi, count=False)
        # The outputs that are not written yet, each with a function that gives its results. Files
        # come first, so that they are complete even if the reader of a pipe closes it early.
        self._unwritten: list[tuple[SetOutput, Callable[[], Iterable[Keys]]]] = [
            (out, search.results)
        ]
        if self._multi:
            self._unwritten.append((self._multi, lambda: search.multi))
        self._unwritten.sort(key=lambda owed: not is_plain_file(owed[0].output))

    @property
    def owes_multis(self) -> bool:
        """Returns whether the --multi output has yet to be written."""
        return any(out is self._multi for out, _ in self._unwritten)

    def search(self, streaming: bool) -> None:
        search = self._search
        with closing(search.run()) as steps, Progress() as progress:
            if search.reports_progress:
                progress.start_bar(total=search.total, layout=SHARE_BAR, delay=1, smoothing=0)
            else:
                progress.start_bar(total=search.total, unit=" puzzles", delay=1)
            for _ in self._streamed(steps) if streaming else steps:
                finished, _, begun = search.tally()
                line = _share_line(finished + begun, search.total, progress.seconds)
                progress.advance(finished + begun, line if search.reports_progress else None)

    def write_results(self) -> None:
        for out, blocks in self._unwritten.copy():
            if is_plain_file(out.output):
                out.print(blocks())
                del self._unwritten[0]
            else:
                # A pipe is taken off the list before it is written. Otherwise, after an
                # interruption, `save_partial_results` would send it the same results again.
                del self._unwritten[0]
                out.print(blocks())

    def save_partial_results(self) -> str:
        """Writes the results so far, and returns a message that says how far the search got.

        Results that were meant for FILE go to FILE.partial.
        """
        tally, total = self._search.tally(), self._search.total
        whole = "output" if tally.finished == total else "search"
        finished = f"{tally.finished:,} of {counted(total, 'input is', 'inputs are')} finished"
        facts = [f"The {whole} is not complete: {finished}"]
        if 0 < tally.leading < tally.finished:
            facts[0] += f", among them the first {tally.leading:,}"
        if tally.begun:
            facts[0] += f", and {(tally.finished + tally.begun) / total:.1%} of the whole"
        saved = []
        for out, blocks in self._unwritten:
            if not tally.finished and next(iter(blocks()), None) is None:
                continue
            partial = unused_partial(out.output) if is_plain_file(out.output) else None
            try:
                out.print(blocks(), partial)
                saved += [str(partial)] if partial else []
            except (OSError, MemoryError, CluehuntError):
                facts.append(f"they could not be saved in {partial or out.output or 'the output'}")
        facts[1:1] = [f"the results so far are in {' and '.join(saved)}"] if saved else []
        return "; ".join(facts)

    def _streamed(self, steps: Iterator[None]) -> Iterator[None]:
        """Yields each of the search's `steps`, and between them prints the results that are new.

        To tell which results are new, the search reads all that were printed before, which grows
        slow. So after each printing we wait four times the CPU time that it took. That keeps
        printing to a fifth of the run.
        """
        due = 0.0
        with open_output(self._out.output) as file:
            for step in steps:
                if time.monotonic() >= due:
                    started = time.thread_time()
                    self._out.write(file, self._search.take())
                    file.flush()
                    due = time.monotonic() + 4 * (time.thread_time() - started)
                yield step
            self._out.write(file, self._search.take())
        self._unwritten = [owed for owed in self._unwritten if owed[0] is not self._out]
