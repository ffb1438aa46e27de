"""The summary that the `hunt` command prints when it stops."""

from pathlib import Path

import click

from cluehunt.campaign.records import has_records
from cluehunt.campaign.schema import RECORDS
from cluehunt.cli.flags import with_flags
from cluehunt.hunt.runner import HuntResult
from cluehunt.hunt.status import Status
from cluehunt.hunt.strategies.table import optional_strategies
from cluehunt.objectives.table import objective_named
from cluehunt.system.messages import say
from cluehunt.system.shell import join_words

_SCORES_SHOWN = 2


def conclude(result: HuntResult, directory: str, resume: str) -> None:
    """Prints why the hunt ended and its summary. Exits with status 1 if it is unfinished."""
    status = result.status
    kept = objective_named(status.goal).describe_kept(status.min_clues, status.max_clues)
    strategies = " or ".join(name for name in optional_strategies() if name in status.queues)
    tier = "score" if status.has_scores else "size"
    endings = {
        "time": "Time is up.",
        "idle": f"The hunt is idle: it has had no new find of a top {tier} for the time given.",
        "until": "The campaign holds a new puzzle of the size asked for.",
        "closed": f"Closed under {','.join(status.queues)}, for {kept}."
        if status.queues
        else f"There is no move to run: the hunt keeps {kept}, and the campaign has none such.",
        "walked": f"The {strategies} has nowhere left to go. It is not an exhaustive search.",
        "shard": f"Share {status.shard} is done. What still waits is other shares' work.",
        "unfinished": "Nothing more can be run, but the campaign is not closed.",
    }
    if any(one.searched for one in status.lists):
        endings["closed"] += " The searches of others are taken on trust."
    sum_up(
        endings[result.ending],
        status,
        directory,
        None if result.ending in ("closed", "walked") else resume,
    )
    for cause in dict.fromkeys(result.refused.values()):
        moves = ",".join(move for move, reason in result.refused.items() if reason == cause)
        is_for_good = set(moves.split(",")) <= status.passed_over.keys()
        what = f"{moves} is incomplete" if is_for_good else f"a puzzle still waits for {moves}"
        say(f"cluehunt: {what}: {with_flags(cause)}")
    if result.ending == "unfinished":
        raise click.exceptions.Exit(1)


def sum_up(ending: str, status: Status, directory: str, resume: str | None) -> None:
    """Prints `ending`, what the campaign holds, and the commands that the user may want next."""
    say(f"{ending}\nStored: {_counts_line(status) or 'nothing yet'}")
    quoted = join_words([directory, *(["--in-place"] if status.symmetry or status.pattern else [])])
    if status.scores:
        say(f"List the new puzzles: cluehunt export {quoted} --new --scores")
    elif best := not status.unrated and next(
        (clues for clues, count in status.new.items() if count), None
    ):
        say(f"List the new {best}s: cluehunt export {quoted} --clues {best} --new")
    if has_records(Path(directory)):
        records = Path(directory) / RECORDS
        say(f"Finds {objective_named(status.goal).words.records} are in {records}")
    if any(status.new.values()) and not status.lists:
        _say_how_to_check(status, directory)
    if resume:
        say(f"Resume: {resume}")


def _say_how_to_check(status: Status, directory: str) -> None:
    export = join_words(["cluehunt", "export", directory, "--new"])
    by = " --by expansion" if status.has_scores else ""
    say(
        "The hunt has no known list, so its finds are new only to this campaign.\n"
        f"Check them against a published list: {export} | cluehunt diff - FILE{by}\n"
        "Or add --known FILE to the next hunt."
    )


def _counts_line(status: Status) -> str:
    """Returns text such as "39s: 180 (5 new)  38s: 412 (412 new)"."""
    if status.has_scores:
        return _scores_line(status)
    return "  ".join(
        f"{clues}s: {count:,} ({status.new[clues]:,} new)" for clues, count in status.counts.items()
    )


def _scores_line(status: Status) -> str:
    """Returns text such as "depth 3, bxbb 2: 900 in 40 expansions  in all: 1,200  grids: 12"."""
    best = [
        f"{one.score}: {one.stored:,}"
        + (f" in {one.expansions:,} expansions" if (one.expansions or 0) > 1 else "")
        for one in status.scores[:_SCORES_SHOWN]
    ]
    total = f"in all: {sum(status.counts.values()):,}  grids: {status.grids:,}"
    unrated = [f"unrated: {status.unrated:,}"] if status.unrated else []
    return "  ".join([*best, total, *unrated])
