"""What a hunt shows while it runs: its finds and its progress."""

import sys
from datetime import timedelta
from pathlib import Path

import click

from cluehunt.campaign.schema import RECORDS
from cluehunt.core.outside_score import as_posted
from cluehunt.formats.output import open_output
from cluehunt.hunt.recorder import Find
from cluehunt.hunt.status import Status
from cluehunt.system.messages import say
from cluehunt.system.progress import Progress, above_progress

_SCORES_SHOWN = 2
# The keys are values of `Find.known`, which is None if no known list has any puzzle of that size.
_HOW_NEW = {
    None: "new to this campaign",
    False: "new: not in the known lists",
    True: "rediscovered: in a known list",
}


class HuntDisplay:
    """Prints a hunt's finds on standard output, and shows its counts and queues as progress."""

    def __init__(self, directory: str) -> None:
        self._records = Path(directory) / RECORDS
        self._progress = Progress()
        self._first: Status | None = None

    @property
    def has_started(self) -> bool:
        return self._first is not None

    def find(self, find: Find) -> None:
        note = ", ".join([*_scores(find), _HOW_NEW[find.known], f"by {find.move}"])
        line = f"{find.puzzle}\t{find.puzzle.clue_count}\t{note}"
        with above_progress():
            if find.is_record:
                say(_banner(find, self._records))
            with open_output(None) as file:
                file.write(f"{line}\n".encode())

    def progress(self, status: Status) -> None:
        self._first = self._first or status
        seconds = self._progress.seconds
        stored = sum(status.counts.values()) - sum(self._first.counts.values())
        clock = f"{timedelta(seconds=int(seconds))}  {counts_line(status)}"
        self._progress.show_rows(
            f"{clock}  {stored / seconds:,.0f} finds/s", f"queued: {_queues_line(status)}"
        )

    def close(self) -> None:
        self._progress.close()


def _scores(find: Find) -> list[str]:
    """Returns text such as ["depth 3, bxbb 2"], or ["score 9.1", "ED=9.1/1.5/1.2"]."""
    three_numbers = [as_posted(find.three_numbers)] if find.three_numbers else []
    return [str(find.score), *three_numbers] if find.score else []


def _banner(find: Find, records: Path) -> str:
    """Announces a record, so that it cannot be missed among the other lines."""
    feat = ", ".join(_scores(find)).upper() or f"{find.puzzle.clue_count} CLUES"
    title = f"A MINIMAL PUZZLE WITH {feat}, {_HOW_NEW[find.known]}"
    note = f"It passed the independent check, and is saved in {records}"
    if find.score and find.score.depth is None:
        note = f"Only its minimality was checked, and not the rater's score. It is in {records}"
    lines = "*" * 81, title, find.puzzle.show(), note, "*" * 81
    text, on_terminal = "\n".join(lines), sys.stderr and sys.stderr.isatty()
    return click.style(text, fg="green", bold=True) if on_terminal else text


def counts_line(status: Status) -> str:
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


def _queues_line(status: Status) -> str:
    return ", ".join(f"{move} {size:,}" for move, size in status.queues.items() if size) or "none"
