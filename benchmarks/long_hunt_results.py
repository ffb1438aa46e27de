"""Prints the table of a long hunt for 39s, tests the forecast on it, and plots its finds.

DIR and RECORD are those of long_hunt.py. The campaign's known list must be the published 39s.

    python benchmarks/long_hunt_results.py mine mine.jsonl plot.png
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from cluehunt.campaign.clock import Clock
from cluehunt.campaign.directory import read
from cluehunt.campaign.schema import Standing, ids_of_size
from cluehunt.campaign.store import Store
from cluehunt.hunt.forecast import Trend, interval_edges

HOUR = 3600
HEADER = """\
| Hours | Published 39s | Other 39s | 38s | Peak memory | Files | Resumed in | Ended by |
|---|---|---|---|---|---|---|---|"""


def table_rows(record: Path) -> Iterator[str]:
    hours = 0.0
    for run in map(json.loads, record.read_text().splitlines()):
        hours += run["seconds"] / HOUR
        known, new = run["status"]["known"], run["status"]["new"]
        counts = f"{known['39']:,} | {new['39']:,} | {new['38']:,}"
        sizes = f"{run['peak_megabytes']:,.0f} MB | {run['file_megabytes']:,.0f} MB"
        resumed = f"{run['seconds_to_resume']:.1f} s"
        yield f"| {hours:.1f} | {counts} | {sizes} | {resumed} | SIG{run['signal']} |"


def found_by(store: Store, clues: int, standing: Standing, moments: Iterable[float]) -> np.ndarray:
    """Returns how many puzzles of that size and `standing` were found by each Unix time."""
    query = "SELECT found FROM puzzles WHERE id BETWEEN ? AND ? AND standing = ? ORDER BY found"
    ids = ids_of_size(clues)
    times = [time for (time,) in store.sql(query, (ids[0], ids[-1], standing.value))]
    return np.searchsorted(times, list(moments), side="right")


def replayed_forecast(store: Store, clues: int, start: float, stop: float) -> str:
    """Compares the new finds between two times hunted, in seconds, with the forecast at `start`."""
    clock = Clock(store, None)
    work, final_work = clock.work_at_hunted(start), clock.work_at_hunted(stop)
    edges = interval_edges(0, work)
    moments = map(clock.unix_time_at_work, [*edges, final_work])
    *totals, final = found_by(store, clues, Standing.NEW, moments).tolist()
    pace, came = (final_work - work) / (stop - start), final - totals[-1]
    if not (trend := Trend.fit(edges, np.diff(totals).tolist(), totals[-1], pace)):
        return f"no forecast, and {came:,} came"
    least, likely, most = trend.finds_in(stop - start)
    verdict = "holds" if least <= came <= most else "misses"
    return f"{least:,} to {most:,}, likely {likely:,}, and {came:,} came: {verdict}"


def forecast_lines(store: Store) -> Iterator[str]:
    """Replays the forecast after each hour, for the next hour and for the rest of the hunt."""
    hunted = Clock(store, None).hunted
    # A run of an hour records a little less, since its start and its last batches are not counted.
    for clues, hour in product((39, 38), range(1, int(hunted / HOUR + 0.01))):
        for span, stop in ("next hour", (hour + 1) * HOUR), ("rest", hunted):
            outcome = replayed_forecast(store, clues, hour * HOUR, stop)
            yield f"New {clues}s after {hour} h, in the {span}: {outcome}"


def times_of_40s(store: Store) -> Iterator[str]:
    """Says in which minute of hunting each minimal 40 was found."""
    clock = Clock(store, None)
    minutes = np.arange(clock.hunted // 60 + 2)
    counts = found_by(store, 40, Standing.NEW, map(clock.unix_time_at_hunted, minutes * 60))
    for minute in np.repeat(minutes[1:], np.diff(counts)):
        yield f"A 40 came within {minute // 60:.0f} h {minute % 60:.0f} min"


def plot(path: Path, store: Store) -> None:
    published = store.sizes()[39].listed
    panels = [
        (f"Share of the {published:,} published 39s (%)", Standing.KNOWN, 100 / published),
        ("39s outside the published list", Standing.NEW, 1),
    ]
    clock = Clock(store, None)
    seconds = np.linspace(0, clock.hunted, 1000)
    figure = Figure((9, 3), layout="constrained")
    for axes, (title, standing, scale) in zip(figure.subplots(1, 2), panels, strict=True):
        counts = found_by(store, 39, standing, map(clock.unix_time_at_hunted, seconds))
        axes.step(seconds / HOUR, counts * scale, where="post")
        axes.set(title=title, xlabel="Hours hunted", xlim=(0, None), ylim=(0, None))
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, metavar="DIR")
    parser.add_argument("record", type=Path, metavar="RECORD")
    parser.add_argument("picture", type=Path, metavar="PLOT")
    args = parser.parse_args()
    print(HEADER, *table_rows(args.record), sep="\n")
    lines = read(args.directory, lambda store: [*forecast_lines(store), *times_of_40s(store)])
    print("", *lines, sep="\n")
    read(args.directory, partial(plot, args.picture))


if __name__ == "__main__":
    main()
