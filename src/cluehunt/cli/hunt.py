"""The `hunt` command, and the summary that it prints when it stops."""

from contextlib import closing
from pathlib import Path

import click

from cluehunt.arguments import checked_value
from cluehunt.cli.command import command
from cluehunt.cli.file_options import InputFile
from cluehunt.cli.flags import with_flags
from cluehunt.cli.hunt_display import HuntDisplay, counts_line
from cluehunt.cli.options import (
    Inputs,
    Resources,
    with_directory,
    with_random_seed,
    with_resources,
    with_seeds,
    with_skip_bad,
)
from cluehunt.cli.rater_options import rater_words, with_rater
from cluehunt.cli.scheduler_options import scheduler_words, with_scheduler
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.rater import Rater
from cluehunt.errors import CluehuntError, SchedulerError
from cluehunt.formats.reader import located
from cluehunt.formats.streams import display_name
from cluehunt.hunt.given_lists import GivenLists
from cluehunt.hunt.launch import HuntLaunch, HuntResources, PlanOptions
from cluehunt.hunt.records import RECORD_CLUES, RECORDS
from cluehunt.hunt.runner import HuntResult
from cluehunt.hunt.shard import Shard
from cluehunt.hunt.status import Status, campaign_status
from cluehunt.moves.table import parse_moves
from cluehunt.objectives.table import OBJECTIVES, objective_named
from cluehunt.system.messages import say
from cluehunt.system.shell import join_words


@command()
@with_directory
@with_seeds
@click.option(
    "--known",
    type=InputFile(),
    multiple=True,
    metavar="FILE",
    help="Puzzles that do not count as new.",
)
@click.option(
    "--searched",
    type=(InputFile(), str),
    multiple=True,
    metavar="FILE MOVES",
    help="Known puzzles on which someone has run MOVES.",
)
@click.option(
    "--focus",
    type=InputFile(),
    multiple=True,
    metavar="FILE",
    help="Work on these and their descendants first.",
)
@click.option("--shard", metavar="K/N", help="Run moves only on the K-th of N shares.")
@click.option(
    "--goal",
    type=click.Choice([objective.name for objective in OBJECTIVES]),
    help="Many clues (the default), few, or hard to solve.",
)
@click.option("--from-scratch", is_flag=True, help="Start from random puzzles, not from seeds.")
@click.option("--same-pattern", is_flag=True, help="Only moves that keep the seeds' patterns.")
@click.option("--time", "seconds", metavar="TIME", help="Stop after TIME, such as 90s, 10m or 2d.")
@click.option("--until", type=int, metavar="CLUES", help="Stop at a new puzzle of CLUES or better.")
@click.option(
    "--moves",
    multiple=True,
    metavar="LIST",
    help="Run these until closed, such as 39:5,twins or walk.",
)
@click.option(
    "--min-clues",
    type=int,
    metavar="N",
    help="The smallest size kept. Default: two below the best.",
)
@click.option("--max-clues", type=int, metavar="N", help="The largest size that a low hunt keeps.")
@click.option(
    "--disk",
    metavar="SIZE",
    help="Bound on what the walk stores. Default: 20G.",
)
@with_rater
@with_random_seed
@with_skip_bad
@with_resources
@with_scheduler
def hunt(
    directory: str,
    seed: tuple[str, ...],
    known: tuple[str, ...],
    searched: tuple[tuple[str, str], ...],
    focus: tuple[str, ...],
    shard: str | None,
    goal: str | None,
    from_scratch: bool,
    same_pattern: bool,
    seconds: float | None,
    until: int | None,
    moves: tuple[str, ...],
    min_clues: int | None,
    max_clues: int | None,
    disk: int | None,
    rater: Rater | None,
    random_seed: int | None,
    skip_bad: bool,
    resources: Resources,
    scheduler: DaskScheduler | None,
) -> None:
    """Start or resume the campaign in DIR.

    A new campaign without --seed starts from the 175 bundled 39s, with --goal hard from 20 puzzles
    of depth 3, and with --from-scratch or --goal low from random minimal puzzles. The goal, seeds
    and known lists stay in the campaign, and more lists can be added at any time; the other options
    hold for this run. The best finds are printed as they come. Stop it in any way: only the batches
    in flight are lost.
    """
    listed_moves = ",".join(moves) if moves else None
    share = None if shard is None else Shard(*checked_value("shard", shard))
    launch = HuntLaunch(
        Path(directory),
        PlanOptions(
            goal, from_scratch, listed_moves, min_clues, max_clues, rater, same_pattern, share
        ),
        HuntResources(resources.threads, resources.area, disk, scheduler),
        seconds,
        has_seeds=bool(seed),
    )
    _add_lists(launch.lists, seed, focus, [*((file, None) for file in known), *searched], skip_bad)
    options = {
        "--moves": listed_moves,
        "--min-clues": min_clues,
        "--max-clues": max_clues,
        "--disk": disk,
        "--shard": shard,
    }
    focusing = [word for file in focus if file != "-" for word in ("--focus", file)]
    more = [
        *focusing,
        *["--same-pattern"] * same_pattern,
        *rater_words(rater),
        *scheduler_words(scheduler),
    ]
    display, resume = HuntDisplay(directory), _resume_command(directory, options, more)
    try:
        with closing(display):
            result = launch.run(until, random_seed, display.find, display.progress)
    except (KeyboardInterrupt, MemoryError, SchedulerError, OSError) as error:
        if display.has_started:
            _sum_up("Interrupted.", campaign_status(directory), directory, resume)
        if isinstance(error, BrokenPipeError):
            raise CluehuntError("standard output was closed, so the hunt stopped") from None
        raise
    _conclude(result, directory, resume)


def _add_lists(
    lists: GivenLists,
    seeds: tuple[str, ...],
    focus: tuple[str, ...],
    known: list[tuple[str, str | None]],
    skip_bad: bool,
) -> None:
    """Each known file comes with the moves that have been run on it, if any."""
    for files, add in ((seeds, lists.add_seeds), (focus, lists.add_focus)):
        for chunk in Inputs(files, skip_bad).chunks(links=True) if files else ():
            with located(chunk):
                add(chunk.puzzles, chunk.tags)
    for file, moves in known:
        if moves is not None:
            parse_moves(moves)
        for batch in Inputs((file,), skip_bad).batches():
            lists.add_known(batch, Path(display_name(file)).name, moves)


def _resume_command(directory: str, options: dict[str, str | int | None], more: list[str]) -> str:
    given = [str(word) for pair in options.items() if pair[1] is not None for word in pair]
    return join_words(["cluehunt", "hunt", directory, *given, *more])


def _conclude(result: HuntResult, directory: str, resume: str) -> None:
    status = result.status
    kept = objective_named(status.goal).describe_kept(status.min_clues, status.max_clues)
    endings = {
        "time": "Time is up.",
        "until": "The campaign holds a new puzzle of the size asked for.",
        "closed": f"Closed under {','.join(status.queues)}, for {kept}."
        if status.queues
        else f"There is no move to run: the hunt keeps {kept}, and the campaign has none such.",
        "walked": "The walk has nowhere left to go. It claims no closure.",
        "shard": f"Share {status.shard} is done. What still waits is other shares' work.",
        "unfinished": "Nothing more can be run, but the campaign is not closed.",
    }
    if any(one.searched for one in status.lists):
        endings["closed"] += " The searches of others are taken on trust."
    _sum_up(
        endings[result.ending],
        status,
        directory,
        None if result.ending in ("closed", "walked") else resume,
    )
    for cause in dict.fromkeys(result.refused.values()):
        moves = ",".join(move for move, reason in result.refused.items() if reason == cause)
        say(f"cluehunt: a puzzle still waits for {moves}: {with_flags(cause)}")
    if result.ending == "unfinished":
        raise click.exceptions.Exit(1)


def _sum_up(ending: str, status: Status, directory: str, resume: str | None) -> None:
    say(f"{ending}\nStored: {counts_line(status) or 'nothing yet'}")
    quoted = join_words([directory])
    if status.scores:
        say(f"List the new puzzles: cluehunt export {quoted} --new --scores")
    elif best := not status.unrated and next(
        (clues for clues, count in status.new.items() if count), None
    ):
        say(f"List the new {best}s: cluehunt export {quoted} --clues {best} --new")
    if (records := Path(directory) / RECORDS).exists():
        kind = "beyond the public records" if status.scores else f"of {RECORD_CLUES} clues or more"
        say(f"Finds {kind} are in {records}")
    if resume:
        say(f"Resume: {resume}")
