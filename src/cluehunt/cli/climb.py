"""The `climb` command, with its progress display and its summary."""

from datetime import timedelta
from pathlib import Path

import click

from cluehunt.cli.command import command
from cluehunt.cli.options import Inputs, Resources, seed_option, with_resources, with_skip_bad
from cluehunt.cli.scheduler_options import scheduler_words, with_scheduler
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.core.wording import counted
from cluehunt.errors import CluehuntError
from cluehunt.formats.findings import Tags
from cluehunt.formats.skipping import accepted_parts
from cluehunt.ladder.climb import Climb, ClimbResult
from cluehunt.system.messages import say
from cluehunt.system.progress import Progress
from cluehunt.system.shell import join_words


@command()
@click.argument("directory", metavar="DIR")
@seed_option("Minimal puzzles to search from.")
@click.option(
    "--floor", type=int, metavar="F", help="Delete down to F clues. Default: as last time, or 35."
)
@click.option(
    "--passes",
    type=int,
    metavar="N",
    help="Stop after N passes. Default: when nothing new is found.",
)
@click.option("--no-twins", is_flag=True, help="Do not add the twins of seeds and finds.")
@click.option(
    "--compress",
    is_flag=True,
    help="Write new lists as .zst. Default: only if some list is a .zst already.",
)
@with_skip_bad
@with_resources
@with_scheduler
def climb(
    directory: str,
    seed: tuple[str, ...],
    floor: int | None,
    passes: int | None,
    no_twins: bool,
    compress: bool,
    skip_bad: bool,
    resources: Resources,
    scheduler: DaskScheduler | None,
) -> None:
    """Run or resume the ladder in DIR, over the lists N, N.new, N.doingup and N.doneup.

    The ladder is a directory of sorted puzzle lists, where N is a number of clues. A pass deletes
    clues from the seeds in N.new until --floor clues are left, and then adds clues one at a time.
    Its finds and their twins are the seeds of the next pass. Lists that you put in DIR by hand are
    used too. You can stop it in any way: the same command resumes after the last finished part.
    """
    run = Climb(Path(directory), floor, passes, resources.threads, resources.area, scheduler)
    seeds = Inputs(seed, skip_bad)
    for chunk in seeds.chunks(tags=Tags.NONE) if seed else ():
        accepted_parts(chunk, run.add_seeds, seeds.on_skip)
    try:
        with Progress() as progress:
            result = run.run(not no_twins, compress, _StepDisplay(progress).update, say)
    except KeyboardInterrupt:
        say("Interrupted. The same command goes on from here.")
        raise
    except MemoryError:
        cure = "lower `memory`. The same command goes on from here."
        raise CluehuntError(f"out of memory; {cure}") from None
    options = ["--no-twins"] if no_twins else []
    options += [*resources.words(), *scheduler_words(scheduler)]
    _sum_up(result, ["cluehunt", "climb", directory, *options])


def _sum_up(result: ClimbResult, again: list[str]) -> None:
    """Prints how the climb ended. `again` holds the words of the command that would resume it."""
    ending = "Closed" if result.closed else "Stopped"
    passes = counted(result.passes, "pass", "passes")
    say(f"{ending} after {passes}, at floor {result.floor}.")
    for title, counts in (("Used as seeds", result.counts), ("New", result.new)):
        if counts:
            say(f"{title}: " + "  ".join(f"{clues}s: {lines:,}" for clues, lines in counts.items()))
    if not result.closed:
        say(f"Go on: {join_words(again)}")
    elif not result.passes:
        say("No seed was waiting. To search from the puzzles in a file N, rename it to N.new.")


class _StepDisplay:
    """Shows a progress bar for each step of the ladder, or in a log, lines with the time left."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._step = ""
        self._seconds_at_start = 0.0
        self._done_at_start = 0  # A step that is resumed starts with some lines done.

    def update(self, step: str, done: int, total: int | None) -> None:
        now = self._progress.seconds
        if step != self._step or done < self._done_at_start:
            self._step, self._seconds_at_start, self._done_at_start = step, now, done
            self._progress.start_bar(
                step, total=total, done=done, unit=" lines", delay=0.5, smoothing=0
            )
        line = f"{timedelta(seconds=int(now))}  {step}: {self._how_far(now, done, total)}"
        self._progress.advance(done, line)

    def _how_far(self, now: float, done: int, total: int | None) -> str:
        if total is None or done == self._done_at_start:
            return counted(done, "line")
        seconds_each = (now - self._seconds_at_start) / (done - self._done_at_start)
        left = timedelta(seconds=int(seconds_each * (total - done)))
        return f"{done:,} of {counted(total, 'line')}, about {left} to go"
