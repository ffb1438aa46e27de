"""The ladder's command, and what it shows."""

import shlex
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from cluehunt.cli.messages import say
from cluehunt.cli.options import Inputs, Resources, with_resources
from cluehunt.cli.scheduler_options import scheduler_words, with_scheduler
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.formats.reader import located
from cluehunt.ladder.climb import Climb, ClimbResult
from cluehunt.system.progress import LineTimer


@click.command()
@click.argument("directory", metavar="DIR")
@click.option("--seed", multiple=True, metavar="FILE", help="Minimal puzzles to search from.")
@click.option(
    "--floor", type=int, metavar="F", help="Delete down to F clues. Default: as last time, or 35."
)
@click.option("--passes", type=int, metavar="N", help="Stop after N passes. Default: when closed.")
@click.option("--no-twins", is_flag=True, help="Do not add the twins of seeds and finds.")
@click.option("--compress", is_flag=True, help="Write new lists as .zst, as happens if any is one.")
@with_resources
@with_scheduler
def climb(
    directory: str,
    seed: tuple[str, ...],
    floor: int | None,
    passes: int | None,
    no_twins: bool,
    compress: bool,
    resources: Resources,
    scheduler: DaskScheduler | None,
) -> None:
    """Run or resume the ladder in DIR, over the lists N, N.new, N.doingup and N.doneup.

    A pass deletes clues from the seeds in N.new down to the floor, and adds them again one at a
    time. Its finds and their twins seed the next pass. Lists made by hand are taken in. Stop it in
    any way: the same command goes on from the last finished part.
    """
    run = Climb(Path(directory), floor, passes, resources.threads, resources.space, scheduler)
    for chunk in Inputs(seed).chunks(tags=False) if seed else ():
        with located(chunk):
            run.add_seeds(chunk.puzzles)
    try:
        with closing(_Display()) as display:
            result = run.run(not no_twins, compress, display.progress, say)
    except KeyboardInterrupt:
        say("Interrupted. The same command goes on from here.")
        raise
    options = ["--no-twins"] * no_twins + scheduler_words(scheduler)
    _sum_up(result, ["cluehunt", "climb", directory, *options])


def _sum_up(result: ClimbResult, again: list[str]) -> None:
    ending = "Closed" if result.closed else "Stopped"
    passes = "1 pass" if result.passes == 1 else f"{result.passes:,} passes"
    say(f"{ending} after {passes}, at floor {result.floor}.")
    for title, counts in (("Used as seeds", result.counts), ("New", result.new)):
        if counts:
            say(f"{title}: " + "  ".join(f"{clues}s: {lines:,}" for clues, lines in counts.items()))
    if not result.closed:
        say(f"Go on: {shlex.join(again)}")
    elif not result.passes:
        say("No seed was waiting. To search from the puzzles in a file N, rename it to N.new.")


class _Display:
    """A bar for each step on a terminal; else a line now and then."""

    def __init__(self) -> None:
        self._timer = LineTimer()
        self._step = ""
        self._first = (0.0, 0)  # When the step was first heard of, and its lines then.
        self._bar: Any = None

    def progress(self, step: str, done: int, total: int | None) -> None:
        now = self._timer.seconds
        if step != self._step or done < self._first[1]:
            self._begin(step, done, total)
            self._first = now, done
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._timer.take_turn():
            say(f"{timedelta(seconds=int(now))}  {step}: {self._extent(now, done, total)}")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _begin(self, step: str, done: int, total: int | None) -> None:
        self.close()
        self._step = step
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(
                desc=step,
                total=total,
                initial=done,
                unit=" lines",
                delay=0.5,
                leave=False,
                smoothing=0,
            )

    def _extent(self, now: float, done: int, total: int | None) -> str:
        since, before = self._first
        if total is None or done == before:
            return f"{done:,} lines"
        left = timedelta(seconds=int((now - since) * (total - done) / (done - before)))
        return f"{done:,} of {total:,} lines, about {left} to go"
