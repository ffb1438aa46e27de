"""What a hunt shows while it runs: its finds and its progress."""

import sys
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from cluehunt.cli.messages import say
from cluehunt.hunt.records import RECORD_CLUES, RECORDS
from cluehunt.hunt.runner import Find
from cluehunt.hunt.status import Status
from cluehunt.system.progress import LineTimer

_NOVELTY = {
    None: "new to this campaign",
    False: "new: not in the known lists",
    True: "rediscovered: in a known list",
}


class HuntDisplay:
    """Finds go to standard output. Progress is live on a terminal, else a line now and then."""

    def __init__(self, directory: str) -> None:
        self._records = Path(directory) / RECORDS
        self._timer = LineTimer()
        self._first: Status | None = None
        self._bars: list[Any] = []

    @property
    def has_started(self) -> bool:
        return self._first is not None

    def find(self, find: Find) -> None:
        line = f"{find.puzzle}\t{find.puzzle.clue_count}\t{_NOVELTY[find.known]}, by {find.move}"
        with self._bars[0].external_write_mode() if self._bars else nullcontext():
            click.echo(line)
            if find.puzzle.clue_count >= RECORD_CLUES:
                say(_banner(find, self._records))

    def progress(self, status: Status) -> None:
        self._first = self._first or status
        seconds = self._timer.seconds
        stored = sum(status.counts.values()) - sum(self._first.counts.values())
        clock = f"{timedelta(seconds=int(seconds))}  {counts_line(status)}"
        lines = f"{clock}  {stored / seconds:,.0f} finds/s", f"queued: {_queues_line(status)}"
        if sys.stderr.isatty():
            self._redraw(lines)
        elif self._timer.take_turn():
            say("  ".join(lines))

    def close(self) -> None:
        while self._bars:
            self._bars.pop().close()

    def _redraw(self, lines: tuple[str, ...]) -> None:
        from tqdm import tqdm

        self._bars = self._bars or [
            tqdm(bar_format="{desc}", position=row, leave=False, dynamic_ncols=True)
            for row in range(len(lines))
        ]
        for bar, line in zip(self._bars, lines, strict=True):
            bar.set_description_str(line)


def _banner(find: Find, records: Path) -> str:
    title = f"A MINIMAL PUZZLE WITH {find.puzzle.clue_count} CLUES, {_NOVELTY[find.known]}"
    note = f"It passed the independent check, and is saved in {records}"
    lines = "*" * 81, title, find.puzzle.show(), note, "*" * 81
    return click.style("\n".join(lines), fg="green", bold=True)


def counts_line(status: Status) -> str:
    return "  ".join(
        f"{clues}s: {count:,}"
        + (f" ({status.new[clues]:,} new)" if status.new[clues] != count else "")
        for clues, count in status.counts.items()
    )


def _queues_line(status: Status) -> str:
    return ", ".join(f"{move} {size:,}" for move, size in status.queues.items() if size) or "none"
