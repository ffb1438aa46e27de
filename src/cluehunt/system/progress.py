"""Shows on standard error how far a long job has come.

A terminal gets bars or rows of text, which tqdm redraws in place and erases at the end. A log file
or a pipe gets a plain line now and then. Callers supply both forms, and `Progress` shows the one
that suits standard error. tqdm is imported only when something is drawn, because importing it slows
the start of a command.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from time import perf_counter
from typing import Any, Self, TextIO

from cluehunt.system.messages import say

# A `layout` for `start_bar` that shows the percentage and the times, but no counts.
SHARE_BAR = "{percentage:5.1f}%|{bar}| [{elapsed}<{remaining}]"
# For a log or a pipe: the seconds before the first line, and the bounds on those between lines.
_FIRST_LINE_SECONDS = 5
_SHORTEST_SILENCE = 10
_LONGEST_SILENCE = 600
_LEAST_WIDTH = 20  # A smaller width is ignored. A terminal that does not know its size reports 0.


class Progress:
    """The progress display of one job: either a bar or some rows of text.

    Leaving the `with` block erases the display.
    """

    def __init__(self) -> None:
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._started = perf_counter()
        self._line_due: float = _FIRST_LINE_SECONDS
        self._bar: Any = None
        self._rows: list[Any] = []  # A tqdm for each row, which shows nothing but its text.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def seconds(self) -> float:
        """Returns the time since the job began. Rates divide by it, so it uses the finest clock."""
        return perf_counter() - self._started

    def start_bar(
        self,
        title: str = "",
        *,
        total: int | None,
        done: int = 0,
        unit: str = "",
        layout: str | None = None,
        delay: float = 0,
        smoothing: float = 0.3,
    ) -> None:
        """Replaces the display with a bar, which stays hidden for its first `delay` seconds.

        `layout` is tqdm's `bar_format`. With a `smoothing` of 0, the rate and the time left come
        from the average since the start, and with 1 from the last step alone.
        """
        self.close()
        if self._on_terminal:
            self._bar = _new_tqdm(
                desc=title,
                total=total,
                initial=done,
                unit=unit,
                bar_format=layout,
                delay=delay,
                smoothing=smoothing,
            )

    def advance(self, done: float, line: str | None = None) -> None:
        """Moves the bar to `done`. Without a terminal, prints `line` instead, if a line is due."""
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif line and not self._on_terminal:
            self._print_if_due(line)

    def show_rows(self, rows: Sequence[str], line: str) -> None:
        """Replaces the display with `rows`. Without a terminal, prints `line` if a line is due.

        A row is cut off at the `usable_width` of standard error.
        """
        if not self._on_terminal:
            self._print_if_due(line)
            return
        if len(rows) != len(self._rows):
            self.close()
            self._rows = [
                _new_tqdm(bar_format="{desc}", position=position, dynamic_ncols=True)
                for position in range(len(rows))
            ]
        for drawn, text in zip(self._rows, rows, strict=True):
            drawn.set_description_str(text)

    def close(self) -> None:
        """Erases the bar or the rows."""
        if self._bar is not None:
            self._bar.close()
            self._bar = None
        while self._rows:
            self._rows.pop().close()

    def _print_if_due(self, line: str) -> None:
        """Prints `line` if enough time has passed since the previous line.

        The interval is a quarter of the job's age, within fixed bounds, so that the log of a long
        run stays short.
        """
        if (seconds := self.seconds) >= self._line_due:
            self._line_due = seconds + min(max(_SHORTEST_SILENCE, seconds / 4), _LONGEST_SILENCE)
            say(line)


def above_progress() -> AbstractContextManager[None]:
    """Returns a context in which text on either stream is printed above the bars, not over them."""
    if "tqdm" not in sys.modules:  # Then nothing has been drawn.
        return nullcontext()
    from tqdm import tqdm

    return tqdm.external_write_mode(sys.stderr)


def each_above_progress(texts: Iterable[bytes]) -> Iterator[bytes]:
    """Yields each of `texts`, and keeps the bars erased while the caller prints it."""
    for text in texts:
        with above_progress():
            yield text


def usable_width(stream: TextIO | None) -> int | None:
    """Returns how long a row of the terminal `stream` may be, or None if there is no such bound."""
    try:
        width = os.get_terminal_size(stream.fileno()).columns - 1 if stream else 0
    # The stream is not a terminal, or it is Windows's NUL device, which claims to be one.
    except (OSError, ValueError):
        return None
    return width if width >= _LEAST_WIDTH else None


def _new_tqdm(**options: Any) -> Any:
    from tqdm import tqdm

    return tqdm(leave=False, **options)
