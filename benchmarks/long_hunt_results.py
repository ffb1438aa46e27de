"""Prints the table of a long hunt for 39s, and plots its finds against the hours hunted.

DIR and RECORD are those of long_hunt.py. The campaign's known list must be the published 39s.

    python benchmarks/long_hunt_results.py mine mine.jsonl plot.png
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from cluehunt.campaign.clock import Clock
from cluehunt.campaign.directory import read
from cluehunt.campaign.schema import Standing, ids_of_size
from cluehunt.campaign.store import Store

HEADER = """\
| Hours | Published 39s | Other 39s | 38s | Peak memory | Files | Resumed in | Ended by |
|---|---|---|---|---|---|---|---|"""


def table_rows(record: Path) -> Iterator[str]:
    hours = 0.0
    for run in map(json.loads, record.read_text().splitlines()):
        hours += run["seconds"] / 3600
        known, new = run["status"]["known"], run["status"]["new"]
        counts = f"{known['39']:,} | {new['39']:,} | {new['38']:,}"
        sizes = f"{run['peak_megabytes']:,.0f} MB | {run['file_megabytes']:,.0f} MB"
        resumed = f"{run['seconds_to_resume']:.1f} s"
        yield f"| {hours:.1f} | {counts} | {sizes} | {resumed} | SIG{run['signal']} |"


def counts_over_time(store: Store, standing: Standing) -> tuple[np.ndarray, np.ndarray]:
    """Returns evenly spaced hours of hunting, and the 39s of that `standing` found by each."""
    query = "SELECT found FROM puzzles WHERE id BETWEEN ? AND ? AND standing = ? ORDER BY found"
    ids, clock = ids_of_size(39), Clock(store, None)
    times = [time for (time,) in store.sql(query, (ids[0], ids[-1], standing.value))]
    seconds = np.linspace(0, clock.hunted, 1000)
    moments = list(map(clock.unix_time_at_hunted, seconds))
    return seconds / 3600, np.searchsorted(times, moments, side="right")


def plot(path: Path, store: Store) -> None:
    published = store.sizes()[39].listed
    panels = [
        (f"Share of the {published:,} published 39s (%)", Standing.KNOWN, 100 / published),
        ("39s outside the published list", Standing.NEW, 1),
    ]
    figure = Figure((9, 3), layout="constrained")
    for axes, (title, standing, scale) in zip(figure.subplots(1, 2), panels, strict=True):
        hours, counts = counts_over_time(store, standing)
        axes.step(hours, counts * scale, where="post")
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
    read(args.directory, partial(plot, args.picture))


if __name__ == "__main__":
    main()
