"""The `hunt` command."""

import os
from contextlib import closing
from typing import Any

import click

from cluehunt.cli.command import command
from cluehunt.cli.file_options import InputFile
from cluehunt.cli.flags import flag_of
from cluehunt.cli.hunt_display import HuntDisplay
from cluehunt.cli.hunt_summary import conclude, sum_up
from cluehunt.cli.options import (
    Resources,
    seed_option,
    size_text,
    with_directory,
    with_random_seed,
    with_resources,
    with_skip_bad,
)
from cluehunt.cli.pattern_options import pattern_option, read_pattern
from cluehunt.cli.rater_options import rater_words, with_rater
from cluehunt.cli.scheduler_options import scheduler_words, with_scheduler
from cluehunt.compute.raters.command import CommandRater
from cluehunt.core.outside_score import OUTSIDE_FIELDS
from cluehunt.core.patterns import ALL_KINDS
from cluehunt.errors import CluehuntError, SchedulerError
from cluehunt.hunt.launch import run_hunt
from cluehunt.hunt.status import campaign_status
from cluehunt.objectives.table import OBJECTIVES
from cluehunt.system.shell import join_words

_OPTION_GROUPS = {
    "What to hunt": "--goal --min-clues --max-clues --symmetry --pattern --same-pattern",
    "Where to start": "--seed --from-scratch --focus",
    "What counts as new": "--known --searched",
    "When to stop": "--time --idle --until",
    "How to search": "--moves --shard --random-seed",
    "An outside rater, for --goal hard": "--rater --rank-by --rater-timeout",
    "This machine": "--threads --memory --disk --tmp",
    "Many machines": "--scheduler --tls-ca-file --tls-cert --tls-key --insecure",
}


@command(option_groups=_OPTION_GROUPS)
@with_directory
@click.option(
    "--name", metavar="NAME", help="The name to record as the finder. Default: the name of DIR."
)
@seed_option("Minimal puzzles to search from, or multis to walk from.")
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
    help="Work on these puzzles and their descendants first.",
)
@click.option("--shard", metavar="K/N", help="Run moves only on the K-th of N shares.")
@click.option(
    "--goal",
    type=click.Choice([objective.name for objective in OBJECTIVES]),
    help="Many clues (the default), few, or hard to solve.",
)
@click.option("--from-scratch", is_flag=True, help="Start from random puzzles, not from seeds.")
@click.option("--same-pattern", is_flag=True, help="Only moves that keep the seeds' patterns.")
@pattern_option("--pattern", "Keep to this pattern, with no need of a seed")
@click.option(
    "--symmetry", type=click.Choice(ALL_KINDS), help="Keep to patterns with this symmetry."
)
@click.option("--time", "seconds", metavar="TIME", help="Stop after TIME, such as 90s, 10m or 2d.")
@click.option(
    "--idle", metavar="TIME", help="Stop after TIME with no new find of a top size or score."
)
@click.option("--until", type=int, metavar="CLUES", help="Stop at a new puzzle of CLUES or better.")
@click.option(
    "--moves",
    multiple=True,
    metavar="LIST",
    help="Run only these moves, such as 39:5,twins or walk, until nothing waits.",
)
@click.option(
    "--min-clues",
    type=int,
    metavar="N",
    help="The smallest size kept. Default in a high hunt: two below the best.",
)
@click.option(
    "--max-clues", type=int, metavar="N", help="The largest size that a low or hard hunt keeps."
)
@click.option(
    "--disk",
    metavar="SIZE",
    help="Bound on what the walk stores. Default: 20G.",
)
@with_rater
@click.option(
    "--rank-by",
    type=click.Choice(OUTSIDE_FIELDS),
    help="Which of the rater's numbers to seek. At first: er.",
)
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
    moves: tuple[str, ...],
    pattern: str | None,
    rater: CommandRater | None,
    resources: Resources,
    **options: Any,
) -> None:
    """Start or resume the campaign in DIR.

    A new campaign without --seed starts from the 175 bundled puzzles of 39 clues. With --goal hard
    it starts from 20 puzzles of depth 3 instead, and with --from-scratch, --goal low, --pattern or
    --symmetry from random minimal puzzles.

    The campaign remembers its name, goal, pattern, symmetry, seeds, lists and --rank-by, and
    whether it began with --from-scratch or --same-pattern. More lists can be added at any time. The
    other options apply to this run only.

    The best finds are printed as they come. A hard hunt prints only those that beat its best score,
    and `export` gives the rest. You can stop the hunt in any way: no find that it has printed is
    lost, and the next run repeats little work.
    """
    options["moves"] = ",".join(moves) if moves else None
    display, resume = (
        HuntDisplay(directory),
        _resume_command(directory, options, focus, rater, resources),
    )
    try:
        with closing(display):
            result = run_hunt(
                directory,
                seeds=_files(seed),
                known=_files(known),
                searched=_by_moves(searched),
                focus=_files(focus),
                pattern=read_pattern(pattern, "--pattern"),
                rater=rater.words if rater else None,
                rater_timeout=rater.timeout if rater else None,
                on_find=display.find,
                on_progress=display.progress,
                **vars(resources),
                **options,
            )
    except (KeyboardInterrupt, MemoryError, SchedulerError, OSError) as error:
        if display.has_started:
            sum_up("Interrupted.", campaign_status(directory), directory, resume)
        if isinstance(error, BrokenPipeError):
            raise CluehuntError("standard output was closed, so the hunt stopped") from None
        raise
    conclude(result, directory, resume)


class _File(os.PathLike[str]):
    """A file's name as it was typed. A `Path` would turn `./-` into `-`, the standard input."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __fspath__(self) -> str:
        return self._name


def _files(names: tuple[str, ...]) -> list[_File] | None:
    return list(map(_File, names)) or None


def _by_moves(searched: tuple[tuple[str, str], ...]) -> dict[str, list[_File]]:
    """Groups the (file, moves) pairs of --searched into a mapping from moves to files."""
    return {done: [_File(name) for name, its in searched if its == done] for _, done in searched}


def _resume_command(
    directory: str,
    options: dict[str, Any],
    focus: tuple[str, ...],
    rater: CommandRater | None,
    resources: Resources,
) -> str:
    """Returns the command line that resumes this hunt.

    It repeats the options that say what to search and with which resources. It leaves out those
    that end a run, such as --time, and most of those that the campaign remembers.
    """
    words = ["cluehunt", "hunt", directory]
    for name in ("moves", "min_clues", "max_clues", "disk", "shard"):
        if (value := options[name]) is not None:
            words += [flag_of(name), size_text(value) if name == "disk" else str(value)]
    words += resources.words()
    words += [word for file in focus if file != "-" for word in ("--focus", file)]
    if options["same_pattern"]:
        words.append("--same-pattern")
    return join_words([*words, *rater_words(rater), *scheduler_words(options["scheduler"])])
