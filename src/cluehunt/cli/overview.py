"""Lays out the overview of a campaign: the live display of a hunt, and the top of `status`."""

import textwrap
import time
from collections.abc import Sequence
from datetime import timedelta

from cluehunt.formats.lines import aligned
from cluehunt.hunt.overview import (
    HEADINGS,
    NO_VALUE,
    best_find_title,
    explanation,
    headline,
    overview_rows,
)
from cluehunt.hunt.status import Status

# How many columns at the right hold the forecast. On a narrow terminal they get their own table.
_FORECAST_COLUMNS = 2


def overview_lines(status: Status, width: int | None) -> list[str]:
    """Returns the overview as lines of at most `width` characters, or of any length for None."""
    now = time.time()
    lines = [headline(status)]
    if rows := overview_rows(status, now):
        lines += [*_tables([HEADINGS, *rows], any(status.forecast.values()), width)]
        lines.append(explanation(status))
    if status.best_find and (title := best_find_title(status, now)):
        lines += [title, status.best_find.puzzle]
    return wrapped(lines, width)


def wrapped(lines: list[str], width: int | None) -> list[str]:
    """Wraps lines that are longer than `width`. Cutting them off could leave part of a number."""
    if width is None:
        return lines
    return [part for line in lines for part in textwrap.wrap(line, width) or [""]]


def overview_line(status: Status) -> str:
    """Returns the overview as one line for a log, such as "0:05:00  39s: 12 new, ..."."""
    parts = []
    for name, new, *figures in overview_rows(status, time.time()):
        pairs = zip(HEADINGS[2:], figures, strict=True)
        named = (f"{heading} {text}" for heading, text in pairs if text != NO_VALUE)
        parts.append(", ".join([f"{name}: {new} new", *named]))
    return f"{timedelta(seconds=int(status.seconds or 0))}  {'; '.join(parts) or 'no finds yet'}"


def _tables(rows: list[Sequence[str]], has_forecast: bool, width: int | None) -> list[str]:
    """Returns `rows` as one table, or as two if the forecast's columns do not fit in `width`."""
    past = aligned([row[:-_FORECAST_COLUMNS] for row in rows])
    if not has_forecast:
        return past
    if len((whole := aligned(rows))[0]) <= (width or len(whole[0])):
        return whole
    return past + aligned([(row[0], *row[-_FORECAST_COLUMNS:]) for row in rows])
