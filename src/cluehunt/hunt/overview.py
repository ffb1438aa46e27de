"""Formats the figures at the top of a status, for both the terminal and the HTML report."""

from typing import NamedTuple

from cluehunt.formats.durations import age, duration, rate
from cluehunt.hunt.activity import TopFinds
from cluehunt.hunt.forecast import LEAST_FINDS, Range
from cluehunt.hunt.status import Status

NO_VALUE = "-"
HEADINGS = "", "new", "last find", "recent rate", "listed", "next hour", "next day"


class OverviewRow(NamedTuple):
    """The row for one of the best sizes or scores, with a text for each of the `HEADINGS`."""

    name: str
    new: str
    last_find: str
    rate: str
    listed: str
    hour: str
    day: str


def headline(status: Status) -> str:
    """Returns text such as "A hunt is running. Time so far: 5.0 min (CPU: 9.9 min)."."""
    state = "A hunt is running." if status.running else "No hunt is running."
    if status.seconds is None:
        return f"{state} CPU time so far: {duration(status.cpu_seconds)}."
    return f"{state} Time so far: {duration(status.seconds)} (CPU: {duration(status.cpu_seconds)})."


def overview_rows(status: Status, now: float) -> list[OverviewRow]:
    return [_row(status, one, now) for one in status.top]


def explanation(status: Status) -> str:
    """Returns a note on the period that the rates cover, and on why any forecast is missing."""
    if not status.recent_seconds:
        return "Rates and forecasts will come once a hunt has run here."
    recent = f"Rates are over the last {duration(status.recent_seconds)} of hunting."
    untold = [one for one in status.top if not status.forecast[one.key]]
    if status.is_spent:
        return f"{recent} The latest hunt's moves have nothing left to run on."
    if not untold:
        return recent
    which = "" if untold == status.top else " the rest"
    cause = ", with so few new finds" if all(one.new < LEAST_FINDS for one in untold) else ""
    return f"{recent} It is too early to forecast{which}{cause}."


def best_find_title(status: Status, now: float) -> str | None:
    """Returns text such as "Best find: 39 clues, 12 s ago"."""
    if (best := status.best_find) is None:
        return None
    facts = best.score, f"{best.clues} clues", age(now - best.found)
    return f"Best find: {', '.join(filter(None, facts))}"


def _row(status: Status, finds: TopFinds, now: float) -> OverviewRow:
    found, forecast = status.last_find.get(finds.key), status.forecast[finds.key]
    recent = finds.recent_new + finds.recent_listed
    return OverviewRow(
        name=f"{finds.key}s" if isinstance(finds.key, int) else finds.key,
        new=f"{finds.new:,}",
        last_find=NO_VALUE if found is None else age(now - found),
        rate=rate(finds.recent_new, status.recent_seconds) or NO_VALUE,
        listed=_share(finds.recent_listed, recent) if recent and finds.has_list else NO_VALUE,
        hour=_range(forecast.hour) if forecast else NO_VALUE,
        day=_range(forecast.day) if forecast else NO_VALUE,
    )


def _share(part: int, whole: int) -> str:
    """Formats `part` of `whole` as a percentage, which is 0% or 100% only if that is exact.

    Otherwise one new 39 among a thousand known ones would be rounded away.
    """
    percent = round(100 * part / whole)
    return f"{min(max(percent, 1), 99) if 0 < part < whole else percent}%"


def _range(finds: Range) -> str:
    return f"{finds.least:,} to {finds.most:,}" if finds.most else "0"
