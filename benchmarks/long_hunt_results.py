"""Prints the table of a long hunt for 39s, and plots its finds against the hours hunted.

DIR and RECORD are those of long_hunt.py. The campaign's known list must be the published 39s.

    python benchmarks/long_hunt_results.py mine mine.jsonl plot.png
"""

from __future__ import annotations

import argparse
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from cluehunt.campaign.schema import Standing, ids_of_size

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


def hours_of_finds(campaign: sqlite3.Connection, standing: Standing) -> list[float]:
    """Returns the hours hunted at the start, at each 39 with that standing, and at the end."""
    began, active = np.array(campaign.execute("SELECT began, active FROM runs").fetchall()).T
    query = "SELECT found FROM puzzles WHERE id BETWEEN ? AND ? AND standing = ? ORDER BY found"
    ids = ids_of_size(39)
    times = [time for (time,) in campaign.execute(query, (ids[0], ids[-1], standing.value))]
    moments = [began.min(), *times, active.max()]
    return [np.clip(time - began, 0, active - began).sum() / 3600 for time in moments]


def plot(campaign: sqlite3.Connection, path: Path) -> None:
    [(published,)] = campaign.execute("SELECT count(*) FROM known")
    panels = [
        (f"Share of the {published:,} published 39s (%)", Standing.KNOWN, 100 / published),
        ("39s outside the published list", Standing.NEW, 1),
    ]
    figure = Figure((9, 3), layout="constrained")
    for axes, (title, standing, scale) in zip(figure.subplots(1, 2), panels, strict=True):
        hours = hours_of_finds(campaign, standing)
        counts = np.arange(len(hours)).clip(max=len(hours) - 2)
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
    address = f"{(args.directory / 'campaign.sqlite').resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as campaign:
        plot(campaign, args.picture)


if __name__ == "__main__":
    main()
