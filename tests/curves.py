"""The curves of real hunts, and what the forecast makes of their first quarter.

`python tests/curves.py` prints the table of docs/watching.md. `python tests/curves.py DIR...` first
stores the curves of those campaigns, each of which must have had one run of 20 minutes or more.
"""

import json
import lzma
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cluehunt.campaign.directory import read
from cluehunt.hunt.activity import Activity
from cluehunt.hunt.forecast import Range, Trend, stretch_edges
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


def curves_of(store):
    """The new finds in each second, for the tiers that a status showed after the first quarter."""
    objective = objective_of(store)
    activity, curves = Activity(store, objective, running=False), {}
    assert activity.clock.end - activity.clock.start == activity.clock.hunted >= SECONDS
    for tier in objective.tiers(store):
        finds = dict(activity.timeline(tier).new_finds())
        curve = [finds.get(int(activity.clock.start) + second, 0) for second in range(SECONDS)]
        if any(curve[:QUARTER]) and len(curves) <= objective.lesser_tiers_shown:
            curves[str(tier.shown)] = curve
    return curves


def replayed(tier, curve):
    """Each hunt had one thread, so its seconds stand for its work."""
    totals, edges = np.cumsum([0, *curve]).tolist(), stretch_edges(0, QUARTER)
    finds = np.diff([totals[int(edge)] for edge in edges]).tolist()
    trend = Trend.fit(edges, finds, totals[QUARTER], pace=1)
    forecast = trend and trend.finds_in(SECONDS - QUARTER)
    return Replay(tier, totals[QUARTER], forecast, totals[-1] - totals[QUARTER])


def replays():
    """For each hunt, the replay of each of its tiers, the best first."""
    hunts = json.loads(lzma.decompress(CURVES.read_bytes()))
    return {name: [replayed(*one) for one in curves.items()] for name, curves in hunts.items()}


def best_with_forecast(replays):
    return next((one for one in replays if one.forecast), replays[0])


if __name__ == "__main__":
    if directories := list(map(Path, sys.argv[1:])):
        hunts = {directory.name: read(directory, curves_of) for directory in directories}
        CURVES.write_bytes(lzma.compress(json.dumps(hunts).encode()))
    for name, tiers in replays().items():
        for one in tiers:
            mark = "*" if one is best_with_forecast(tiers) else ""
            print(name, *one, "holds" if one.holds else "misses", mark, sep="\t")
