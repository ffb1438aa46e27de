"""The curves of real hunts, and what the forecast makes of their first quarter.

`python tests/curves.py` prints the figures of docs/how-it-works/figures.md. `python tests/curves.py
DIR...` first stores the curves of those campaigns, each of which must have had one run of 20
minutes.
"""

import json
import lzma
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from cluehunt.campaign.directory import read
from cluehunt.hunt.activity import Activity
from cluehunt.hunt.forecast import Range, Trend, interval_edges
from cluehunt.objectives.table import objective_of
from helpers import DATA

CURVES = DATA / "curves.json.xz"
SECONDS = 1200
QUARTER = SECONDS // 4


class Replay(NamedTuple):
    tier: str
    before: int  # The finds of the first quarter.
    forecast: Range | None  # For the other three.
    after: int

    @property
    def holds(self):
        return bool(self.forecast) and self.forecast.least <= self.after <= self.forecast.most

    @property
    def width(self):
        """The most finds that the whole hunt is forecast, over the least."""
        return (self.before + self.forecast.most) / (self.before + self.forecast.least)


def hunt_of(store):
    """The work and the new finds up to each second, for the rows of the overview at the quarter."""
    objective = objective_of(store)
    activity, curves = Activity(store, objective, running=False), {}
    clock, seconds = activity.clock, range(SECONDS + 1)
    assert clock.end - clock.start == pytest.approx(clock.hunted)
    assert clock.hunted >= SECONDS
    for tier in objective.tiers(store):
        finds = dict(activity.timeline(tier).new_finds())
        totals = np.cumsum([finds.get(int(clock.start) + one - 1, 0) for one in seconds]).tolist()
        if totals[QUARTER] and len(curves) <= objective.lesser_tiers_shown:
            curves[str(tier.shown)] = totals
    return {"work": [round(clock.work_at_hunted(one), 1) for one in seconds], "finds": curves}


def replayed(tier, totals, work):
    """The hunts shared their cores, so the forecast is given the pace that the rest really had."""
    edges, rest = interval_edges(0, work[QUARTER]), SECONDS - QUARTER
    seconds = [*np.interp(edges[:-1], work, range(SECONDS + 1)).astype(int), QUARTER]
    finds = np.diff([totals[second] for second in seconds]).tolist()
    trend = Trend.fit(edges, finds, totals[QUARTER], (work[-1] - work[QUARTER]) / rest)
    return Replay(
        tier, totals[QUARTER], trend and trend.finds_in(rest), totals[-1] - totals[QUARTER]
    )


def replays():
    """For each hunt, the replay of each of its rows, the best first."""
    return {
        name: [replayed(*curve, hunt["work"]) for curve in hunt["finds"].items()]
        for name, hunt in json.loads(lzma.decompress(CURVES.read_bytes())).items()
    }


def best_with_forecast(replays):
    return next((one for one in replays if one.forecast), replays[0])


if __name__ == "__main__":
    if directories := list(map(Path, sys.argv[1:])):
        hunts = {directory.name: read(directory, hunt_of) for directory in directories}
        CURVES.write_bytes(lzma.compress(json.dumps(hunts).encode()))
    for name, tiers in replays().items():
        for one in tiers:
            mark = "*" if one is best_with_forecast(tiers) else ""
            print(name, *one, "holds" if one.holds else "misses", mark, sep="\t")
