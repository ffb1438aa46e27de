"""Hunts from scratch: this build beside an earlier one, and 32 threads beside two.

    python benchmarks/race.py ../old/.venv/bin/python curves

Every hunt has default settings and a process of its own, and is timed in CPU minutes. The whole
race takes five CPU hours. Each hunt leaves its campaign and its curve in the folder, and a
hunt whose curve is there does not run again.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import cluehunt
from timing import Targets, peak_megabytes

# A curve has a row for each report of a hunt's progress, with these columns.
MINUTES, NEW_38S, NEW_39S, MEGABYTES, COORDINATOR_MINUTES = range(5)
Curve = NDArray[np.float64]

RANDOM_SEEDS = 1, 2, 3
EARLIER_MINUTES, OUR_MINUTES, HOUR = 40, 30, 60
MANY_THREADS, THEIR_MEGABYTES = 32, 2048


class TimeIsUpError(Exception):
    """Ends a hunt by its CPU time, for which `run_hunt` has no option."""


def record(campaign: str, minutes: float, options: dict[str, int]) -> None:
    """Hunts in this process, and prints the rows of the curve."""

    def print_row(status: cluehunt.Status) -> None:
        spent, finds = time.process_time() / 60, [status.new.get(size, 0) for size in (38, 39)]
        peak = peak_megabytes()
        print(spent, *finds, peak, time.thread_time() / 60, flush=True)
        if spent >= minutes:
            raise TimeIsUpError

    with suppress(TimeIsUpError):
        cluehunt.run_hunt(campaign, from_scratch=True, on_progress=print_row, **options)


def curve_of(python: str, campaign: Path, minutes: float, **options: int) -> Curve:
    finished, growing = campaign.with_suffix(".txt"), campaign.with_suffix(".part")
    if not finished.exists():
        shutil.rmtree(campaign, ignore_errors=True)
        hunt = json.dumps([str(campaign), minutes, options])
        with growing.open("w") as file:
            subprocess.run([python, __file__, "--record", hunt], stdout=file, check=True)
        growing.rename(finished)
    return np.loadtxt(finished)


def mean_at(curves: list[Curve], column: int, minutes: float) -> float:
    return float(np.mean([np.interp(minutes, one[:, MINUTES], one[:, column]) for one in curves]))


def minutes_to_reach(curves: list[Curve], column: int, count: float) -> float:
    times = np.arange(0, OUR_MINUTES, 0.1)
    return next((at for at in times if mean_at(curves, column, at) >= count), np.inf)


def compare_threads(targets: Targets, on_two: Curve, on_many: Curve) -> None:
    share = mean_at([on_many], NEW_38S, HOUR) / mean_at([on_two], NEW_38S, HOUR)
    targets.at_least(f"38s in an hour on {MANY_THREADS} threads, of two", 100 * share, 80, "%")
    targets.at_most("the memory of that hunt", on_many[-1, MEGABYTES], THEIR_MEGABYTES, " MB")
    cores = on_two[-1, MINUTES] / on_two[-1, COORDINATOR_MINUTES]
    targets.at_least("cores that the coordinator can feed", cores, 256)


def compare_builds(targets: Targets, earlier: list[Curve], ours: list[Curve]) -> None:
    for name, column in (("38s", NEW_38S), ("39s", NEW_39S)):
        count = mean_at(earlier, column, EARLIER_MINUTES)
        label = f"time to the {count:,.0f} {name} of the earlier build's {EARLIER_MINUTES} minutes"
        targets.at_most(label, minutes_to_reach(ours, column, count), 20, " min")


def main() -> None:
    if sys.argv[1:2] == ["--record"]:
        return record(*json.loads(sys.argv[2]))
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("earlier", metavar="PYTHON", help="of an install of 5351d50")
    parser.add_argument("folder", type=Path, metavar="DIR")
    options, targets = parser.parse_args(), Targets()
    folder, earlier, ours = options.folder, [], []
    folder.mkdir(exist_ok=True)
    for seed in RANDOM_SEEDS:
        # The first hunt goes on for the whole hour, so that it serves both comparisons.
        minutes, usual = OUR_MINUTES if ours else HOUR, {"random_seed": seed, "threads": 2}
        ours.append(curve_of(sys.executable, folder / f"ours-{seed}", minutes, **usual))
        campaign = folder / f"earlier-{seed}"
        earlier.append(curve_of(options.earlier, campaign, EARLIER_MINUTES, **usual))
    compare_builds(targets, earlier, ours)
    many = {"random_seed": 1, "threads": MANY_THREADS, "memory": THEIR_MEGABYTES * 2**20}
    compare_threads(targets, ours[0], curve_of(sys.executable, folder / "many", HOUR, **many))
    return targets.exit()


if __name__ == "__main__":
    main()
