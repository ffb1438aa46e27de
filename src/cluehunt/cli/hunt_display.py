"""What a hunt shows while it runs: its finds and its progress."""

import sys
from pathlib import Path

import click

from cluehunt.campaign.schema import RECORDS
from cluehunt.cli.overview import overview_line, overview_lines
from cluehunt.core.outside_score import as_posted
from cluehunt.formats.output import open_output
from cluehunt.hunt.recorder import Find
from cluehunt.hunt.status import Status
from cluehunt.system.messages import say
from cluehunt.system.progress import Progress, above_progress, usable_width

# The keys are values of `Find.known`, which is None if no known list has any puzzle of that size.
_HOW_NEW = {
    None: "new to this campaign",
    False: "new: not in the known lists",
    True: "rediscovered: in a known list",
}


class HuntDisplay:
    """Prints a hunt's finds on standard output, and shows a live overview below them."""

    def __init__(self, directory: str) -> None:
        self._records = Path(directory) / RECORDS
        self._progress = Progress()
        self.has_started = False

    def find(self, find: Find) -> None:
        note = ", ".join([*_scores(find), _HOW_NEW[find.known], f"by {find.move}"])
        line = f"{find.puzzle}\t{find.puzzle.clue_count}\t{note}"
        with above_progress():
            if find.is_record:
                say(_banner(find, self._records))
            with open_output(None) as file:
                file.write(f"{line}\n".encode())

    def progress(self, status: Status) -> None:
        self.has_started = True
        rows = overview_lines(status, usable_width(sys.stderr))
        self._progress.show_rows(rows, overview_line(status))

    def close(self) -> None:
        self._progress.close()


def _scores(find: Find) -> list[str]:
    """Returns text such as ["depth 3, bxbb 2"], or ["score 9.1", "ED=9.1/1.5/1.2"]."""
    three_numbers = [as_posted(find.three_numbers)] if find.three_numbers else []
    return [str(find.score), *three_numbers] if find.score else []


def _banner(find: Find, records: Path) -> str:
    """Returns a banner that announces a record, so that it stands out from the other lines."""
    feat = ", ".join(_scores(find)).upper() or f"{find.puzzle.clue_count} CLUES"
    title = f"A MINIMAL PUZZLE WITH {feat}, {_HOW_NEW[find.known]}"
    note = f"It passed the independent check, and is saved in {records}"
    if find.score and find.score.depth is None:
        note = f"Only its minimality was checked, and not the rater's score. It is in {records}"
    lines = "*" * 81, title, find.puzzle.show(), note, "*" * 81
    text, on_terminal = "\n".join(lines), sys.stderr and sys.stderr.isatty()
    return click.style(text, fg="green", bold=True) if on_terminal else text
